#include "world/blocks.h"

#include <glib.h>
#include <string.h>

struct blocks blocks_new(int columns, int rows, size_t block_size)
{
    return (struct blocks){columns, rows, block_size, g_new0(struct block_row *, rows)};
}

struct blocks blocks_copy(const struct blocks *blocks)
{
    struct blocks copy = blocks_new(blocks->columns, blocks->row_count, blocks->block_size);
    for (int i = 0; i < copy.row_count; i++) {
        copy.rows[i] = blocks->rows[i];
        if (copy.rows[i])
            g_atomic_ref_count_inc(&copy.rows[i]->refs);
    }
    return copy;
}

static void release_block(struct block *block)
{
    if (block && g_atomic_ref_count_dec(&block->refs))
        g_free(block);
}

static void release_row(struct block_row *row, int columns)
{
    if (!row || !g_atomic_ref_count_dec(&row->refs))
        return;
    for (int i = 0; i < columns; i++)
        release_block(row->blocks[i]);
    g_free(row);
}

void blocks_clear(struct blocks *blocks)
{
    for (int i = 0; i < blocks->row_count; i++)
        release_row(blocks->rows[i], blocks->columns);
    g_free(blocks->rows);
}

static struct block_row *own_row(struct block_row *shared, int columns)
{
    if (shared && g_atomic_ref_count_compare(&shared->refs, 1))
        return shared;
    struct block_row *row = g_malloc0(sizeof *row + sizeof(struct block *) * columns);
    g_atomic_ref_count_init(&row->refs);
    for (int i = 0; shared && i < columns; i++) {
        row->blocks[i] = shared->blocks[i];
        if (row->blocks[i])
            g_atomic_ref_count_inc(&row->blocks[i]->refs);
    }
    release_row(shared, columns);
    return row;
}

static struct block *own_block(struct block *shared, size_t size)
{
    if (shared && g_atomic_ref_count_compare(&shared->refs, 1))
        return shared;
    struct block *block = g_malloc(sizeof *block + size);
    g_atomic_ref_count_init(&block->refs);
    if (shared)
        memcpy(block->data, shared->data, size);
    else
        memset(block->data, 0, size);
    release_block(shared);
    return block;
}

void *blocks_write(struct blocks *blocks, int column, int row)
{
    blocks->rows[row] = own_row(blocks->rows[row], blocks->columns);
    struct block **slot = &blocks->rows[row]->blocks[column];
    *slot = own_block(*slot, blocks->block_size);
    return (*slot)->data;
}
