/* Where Tiled draws a tile's image. `shown` is the tile whose image it is: an animation's frame
 * takes the place and the size of the animated tile. */
#ifndef ISOBAKE_FORMATS_TILED_PLACING_H
#define ISOBAKE_FORMATS_TILED_PLACING_H

#include "formats/tiled/stamp.h"
#include "formats/tiled/tileset.h"
#include "world/art.h"

/* From the image's pixels to a box of that size on the screen, with its top left corner at (0, 0),
 * with the tileset's offset and the flips of `cell`. */
struct affine tile_in_box(const struct map_frame *frame, const struct tileset_tile *shown,
                          uint32_t cell, struct point box);
/* From the image's pixels to the scene's, from the centre of the tile that it stands on. */
struct affine tile_on_grid(const struct map_frame *frame, const struct tileset_tile *tile,
                           const struct tileset_tile *shown, uint32_t cell);
/* The same as a stamp. Fails on art past MAX_TILE_ART_SIDE. */
bool stamp_of_cell(const struct map_frame *frame, const struct tileset_tile *tile,
                   const struct tileset_tile *shown, uint32_t cell, struct stamp *stamp,
                   struct error *err);

/* The bits beside its id that a cell of this map may have. */
uint32_t flips_of(const struct map_frame *frame);

#endif
