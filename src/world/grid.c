#include "world/grid.h"

#include <glib.h>
#include <string.h>

#include "world/blocks.h"
#include "world/limits.h"

enum { SIDE = STRIP_CELLS, BLOCK_CELLS = SIDE * SIDE };

struct grid {
    struct blocks blocks;
};

static const uint32_t void_block[BLOCK_CELLS];

static const uint32_t *block_at(const struct grid *grid, int column, int row)
{
    const uint32_t *cells = blocks_read(&grid->blocks, column, row);
    return cells ? cells : void_block;
}

static unsigned place_in_block(struct tile_pos at)
{
    return (unsigned)at.y % SIDE * SIDE + (unsigned)at.x % SIDE;
}

static const uint32_t *cell_at(const struct grid *grid, struct tile_pos at)
{
    return block_at(grid, at.x / SIDE, at.y / SIDE) + place_in_block(at);
}

struct grid *grid_new(int width, int height)
{
    struct grid *grid = g_new(struct grid, 1);
    grid->blocks = blocks_new(ceil_div(width, SIDE), ceil_div(height, SIDE), sizeof void_block);
    return grid;
}

struct grid *grid_copy(const struct grid *grid)
{
    struct grid *copy = g_new(struct grid, 1);
    copy->blocks = blocks_copy(&grid->blocks);
    return copy;
}

void grid_free(struct grid *grid)
{
    if (grid)
        blocks_clear(&grid->blocks);
    g_free(grid);
}

uint32_t grid_get(const struct grid *grid, struct tile_pos at)
{
    return *cell_at(grid, at);
}

void grid_set(struct grid *grid, struct tile_pos at, uint32_t cell)
{
    grid_write_row(grid, at, 1, &cell);
}

void grid_read_row(const struct grid *grid, struct tile_pos at, int count, uint32_t *cells)
{
    for (int end = at.x + count, step; at.x < end; at.x += step, cells += step) {
        step = MIN(end - at.x, SIDE - at.x % SIDE);
        memcpy(cells, cell_at(grid, at), sizeof *cells * step);
    }
}

void grid_write_row(struct grid *grid, struct tile_pos at, int count, const uint32_t *cells)
{
    for (int end = at.x + count, step; at.x < end; at.x += step, cells += step) {
        step = MIN(end - at.x, SIDE - at.x % SIDE);
        /* Writing what is there would unshare the block for nothing. */
        if (memcmp(cell_at(grid, at), cells, sizeof *cells * step) == 0)
            continue;
        uint32_t *block = blocks_write(&grid->blocks, at.x / SIDE, at.y / SIDE);
        memcpy(block + place_in_block(at), cells, sizeof *cells * step);
    }
}

static unsigned strip_mask(const uint32_t *was, const uint32_t *is)
{
    unsigned mask = 0;
    for (int i = 0; i < SIDE; i++)
        mask |= (unsigned)(was[i] != is[i]) << i;
    return mask;
}

static void compare_block_row(const struct grid *before, const struct grid *after, int row,
                              strip_visitor *visit, void *context)
{
    int columns[MAX_ZONE_SIDE / SIDE];
    int count = 0;
    for (int column = 0; column < after->blocks.columns; column++) {
        const uint32_t *was = block_at(before, column, row);
        const uint32_t *is = block_at(after, column, row);
        if (was != is && memcmp(was, is, sizeof void_block) != 0)
            columns[count++] = column;
    }
    for (int y = row * SIDE; y < (row + 1) * SIDE; y++) {
        for (int i = 0; i < count; i++) {
            struct tile_pos at = {columns[i] * SIDE, y};
            unsigned mask = strip_mask(cell_at(before, at), cell_at(after, at));
            if (mask)
                visit(context, at, mask);
        }
    }
}

void grid_compare(const struct grid *before, const struct grid *after, strip_visitor *visit,
                  void *context)
{
    for (int row = 0; row < after->blocks.row_count; row++)
        if (before->blocks.rows[row] != after->blocks.rows[row])
            compare_block_row(before, after, row, visit, context);
}

size_t grid_full_bytes(int width, int height)
{
    return sizeof void_block * ceil_div(width, SIDE) * ceil_div(height, SIDE);
}
