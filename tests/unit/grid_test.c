/* Grids and the copy-on-write blocks under them. */
#include <glib.h>

#include "runner.h"
#include "world/blocks.h"
#include "world/grid.h"

START_TEST(block_is_absent_until_written_and_then_starts_as_zeroes)
{
    struct blocks blocks = blocks_new(3, 2, 8);
    ck_assert_ptr_null(blocks_read(&blocks, 2, 1));
    void *block = blocks_write(&blocks, 2, 1);
    ck_assert_mem_eq(block, (char[8]){0}, 8);
    ck_assert_ptr_eq(blocks_write(&blocks, 2, 1), block);
    ck_assert_ptr_null(blocks_read(&blocks, 1, 1));
    blocks_clear(&blocks);
}
END_TEST

START_TEST(write_to_a_copy_unshares_one_block_and_one_row)
{
    struct blocks original = blocks_new(2, 2, 4);
    for (int i = 0; i < 4; i++)
        g_strlcpy(blocks_write(&original, i % 2, i / 2), "old", 4);
    struct blocks copy = blocks_copy(&original);
    *(char *)blocks_write(&copy, 1, 0) = 'O';

    ck_assert_str_eq(blocks_read(&original, 1, 0), "old");
    ck_assert_ptr_eq(blocks_read(&copy, 0, 0), blocks_read(&original, 0, 0));
    ck_assert_ptr_eq(copy.rows[1], original.rows[1]);
    blocks_clear(&original);
    ck_assert_str_eq(blocks_read(&copy, 1, 0), "Old");
    ck_assert_str_eq(blocks_read(&copy, 1, 1), "old");
    blocks_clear(&copy);
}
END_TEST

enum { MAX_SIDE = 50, GENERATIONS = 30 };

/* A grid beside a plain array of what it should hold. */
struct twin {
    struct grid *grid;
    uint32_t cells[MAX_SIDE][MAX_SIDE];
};

static const struct tile_pos sizes[] = {{1, 1}, {16, 16}, {17, 33}, {MAX_SIDE, 3}};

static void scribble(struct twin *twin, struct tile_pos size, GRand *random)
{
    struct tile_pos at = {g_rand_int_range(random, 0, size.x), g_rand_int_range(random, 0, size.y)};
    int count = g_rand_int_range(random, 1, size.x - at.x + 1);
    uint32_t *cells = &twin->cells[at.y][at.x];
    for (int i = 0; i < count; i++)
        cells[i] = g_rand_boolean(random) ? g_rand_int(random) : 0;
    grid_set(twin->grid, at, cells[0]);
    grid_write_row(twin->grid, (struct tile_pos){at.x + 1, at.y}, count - 1, cells + 1);
}

struct replay {
    struct twin *before;
    const struct twin *after;
    int last; /* the place of the last strip, counted row by row */
};

static void replay_strip(void *context, struct tile_pos at, unsigned mask)
{
    struct replay *replay = context;
    if (at.y * MAX_SIDE + at.x <= replay->last)
        ck_abort_msg("the strip at (%d, %d) is out of order", at.x, at.y);
    replay->last = at.y * MAX_SIDE + at.x;
    for (; mask; mask >>= 1, at.x++) {
        if (!(mask & 1))
            continue;
        if (replay->before->cells[at.y][at.x] == replay->after->cells[at.y][at.x])
            ck_abort_msg("a false difference at (%d, %d)", at.x, at.y);
        replay->before->cells[at.y][at.x] = replay->after->cells[at.y][at.x];
    }
}

START_TEST(each_copy_keeps_its_own_cells_and_knows_its_differences)
{
    struct tile_pos size = sizes[_i];
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    g_autofree struct twin *twins = g_new0(struct twin, GENERATIONS);
    twins[0].grid = grid_new(size.x, size.y);
    for (int i = 1; i < GENERATIONS; i++) {
        twins[i] = twins[g_rand_int_range(random, i / 2, i)];
        twins[i].grid = grid_copy(twins[i].grid);
        for (int stroke = 0; stroke < 3; stroke++)
            scribble(&twins[i], size, random);
    }

    for (int i = 0; i < GENERATIONS; i++) {
        struct twin other = twins[g_rand_int_range(random, i, GENERATIONS)];
        grid_compare(other.grid, twins[i].grid, replay_strip,
                     &(struct replay){&other, &twins[i], -1});
        ck_assert(memcmp(other.cells, twins[i].cells, sizeof other.cells) == 0);

        struct twin read = {0};
        for (int y = 0; y < size.y; y++) {
            read.cells[y][0] = grid_get(twins[i].grid, (struct tile_pos){0, y});
            grid_read_row(twins[i].grid, (struct tile_pos){1, y}, size.x - 1, &read.cells[y][1]);
        }
        ck_assert(memcmp(read.cells, twins[i].cells, sizeof read.cells) == 0);
        grid_free(twins[i].grid);
    }
}
END_TEST

START_TEST(memory_is_counted_in_whole_blocks)
{
    ck_assert_uint_eq(grid_full_bytes(1, 1), 1024);
    ck_assert_uint_eq(grid_full_bytes(120, 90), (size_t)48 * 1024);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, block_is_absent_until_written_and_then_starts_as_zeroes);
    tcase_add_test(tests, write_to_a_copy_unshares_one_block_and_one_row);
    tcase_add_loop_test(tests, each_copy_keeps_its_own_cells_and_knows_its_differences, 0,
                        G_N_ELEMENTS(sizes));
    tcase_add_test(tests, memory_is_counted_in_whole_blocks);
}
