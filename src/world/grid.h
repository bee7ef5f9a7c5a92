/* A layer's cells. Copies share their blocks until one is written, so a copy costs next to nothing
 * and an edit costs what it touches. One thread writes a grid; any may read a finished one. */
#ifndef ISOBAKE_WORLD_GRID_H
#define ISOBAKE_WORLD_GRID_H

#include <stddef.h>
#include <stdint.h>

#include "world/geometry.h"

/* All void. Positions given to the other functions must lie inside. */
struct grid *grid_new(int width, int height);
struct grid *grid_copy(const struct grid *grid);
/* Accepts NULL. */
void grid_free(struct grid *grid);

uint32_t grid_get(const struct grid *grid, struct tile_pos at);
void grid_set(struct grid *grid, struct tile_pos at, uint32_t cell);
/* `count` cells rightwards from `at`. */
void grid_read_row(const struct grid *grid, struct tile_pos at, int count, uint32_t *cells);
void grid_write_row(struct grid *grid, struct tile_pos at, int count, const uint32_t *cells);

enum { STRIP_CELLS = 16 };

/* Bit N of `mask` is set if the cell N to the right of `at` differs. */
typedef void strip_visitor(void *context, struct tile_pos at, unsigned mask);
/* Visits, row by row, the strips in which two grids of one size differ. Shared blocks are passed
 * over unread. */
void grid_compare(const struct grid *before, const struct grid *after, strip_visitor *visit,
                  void *context);

/* Its memory when no cell is void. */
size_t grid_full_bytes(int width, int height);

#endif
