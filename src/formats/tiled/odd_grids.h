/* Grids whose tiles fall on half pixels: isometric ones of odd size, and columns of hexagons whose
 * width and side add up to an odd number. Tiled rounds these by the tile at which it starts to
 * draw, which depends on how large a layer's art is. */
#ifndef ISOBAKE_FORMATS_TILED_ODD_GRIDS_H
#define ISOBAKE_FORMATS_TILED_ODD_GRIDS_H

#include "formats/tiled/tileset.h"

/* Sets the frame's phase and corner so that every layer is rounded as tmxrasterizer rounds one that
 * has this tileset, which may be NULL. Other grids stay as they are. */
void round_odd_grid(struct map_frame *frame, const struct tileset *tileset);

#endif
