/* The cells of a tile layer, in each of Tiled's encodings. */
#ifndef ISOBAKE_FORMATS_TILED_CELLS_H
#define ISOBAKE_FORMATS_TILED_CELLS_H

#include "formats/tiled/element.h"
#include "world/zone.h"

/* Widens `area`, in the map's tiles, to hold the cells that a <layer> has. 0x0 holds nothing. */
bool cells_measure(const struct element *layer, bool infinite, struct tile_rect *area,
                   struct error *err);

/* What reading a map's layers shares. */
struct cell_reading {
    bool infinite;
    struct tile_rect area; /* the grids', in the map's tiles. Cells outside it are dropped */
    uint32_t flips;        /* the flags that cells keep */
    size_t cells_left;
    size_t cells_lacking; /* from the last layer's list of <tile> elements, which may end early */
    struct tile_rect filled; /* around Tiled's blocks of 16x16 that hold any tile; 0x0 for none */
};

bool cells_read(const struct element *layer, struct cell_reading *reading, struct grid *grid,
                struct error *err);
/* The cell that a global tile id stands for, with those of its flags that are in `flips`. */
uint32_t cell_of_gid(uint32_t gid, uint32_t flips);

/* Replaces a <layer>'s cells by those of the zone's layer `index`, in the encoding that it had. The
 * zone's tile (0, 0) is to be the map's `origin`. */
void cells_write(struct element *layer, bool infinite, struct tile_pos origin,
                 const struct zone *zone, int index);

#endif
