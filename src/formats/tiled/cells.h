/* The cells of a tile layer, in each of Tiled's encodings. */
#ifndef ISOBAKE_FORMATS_TILED_CELLS_H
#define ISOBAKE_FORMATS_TILED_CELLS_H

#include "formats/tiled/element.h"
#include "world/zone.h"

/* The cell that a global tile id with its flags stands for. */
uint32_t cell_of_gid(uint32_t gid);

/* Widens `area`, in the map's tiles, to hold the cells that a <layer> has. 0x0 holds nothing. */
bool cells_measure(const struct element *layer, bool infinite, struct tile_rect *area,
                   struct error *err);
/* Into a measured grid, whose (0, 0) is the map's `origin`. `budget` counts the cells that may
 * still be decoded. */
bool cells_read(const struct element *layer, bool infinite, struct tile_pos origin,
                struct grid *grid, size_t *budget, struct error *err);
/* Replaces a <layer>'s cells by those of the zone's layer `index`, in the encoding that it had. */
void cells_write(struct element *layer, bool infinite, const struct zone *zone, int index);

#endif
