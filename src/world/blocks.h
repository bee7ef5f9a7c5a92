/* A table of equal blocks of bytes, copied on write in two steps: first the row, then the block.
 * A block that was never written is absent, and stands for zeroes. */
#ifndef ISOBAKE_WORLD_BLOCKS_H
#define ISOBAKE_WORLD_BLOCKS_H

#include <stddef.h>

#include <glib.h>

struct block {
    gatomicrefcount refs;
    _Alignas(8) unsigned char data[];
};

struct block_row {
    gatomicrefcount refs;
    struct block *blocks[];
};

struct blocks {
    int columns, row_count;
    size_t block_size;
    struct block_row **rows;
};

struct blocks blocks_new(int columns, int rows, size_t block_size);
struct blocks blocks_copy(const struct blocks *blocks);
void blocks_clear(struct blocks *blocks);

/* NULL if absent. */
static inline const void *blocks_read(const struct blocks *blocks, int column, int row)
{
    const struct block *block = blocks->rows[row] ? blocks->rows[row]->blocks[column] : NULL;
    return block ? block->data : NULL;
}

/* The block, no longer shared with any copy. */
void *blocks_write(struct blocks *blocks, int column, int row);

#endif
