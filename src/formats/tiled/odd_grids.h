/* Grids whose tiles fall on half pixels: isometric ones of odd size, and columns of hexagons whose
 * width and side add up to an odd number. Tiled rounds these by the tile at which it starts to
 * draw, which depends on how large a layer's art is. */
#ifndef ISOBAKE_FORMATS_TILED_ODD_GRIDS_H
#define ISOBAKE_FORMATS_TILED_ODD_GRIDS_H

#include "formats/tiled/catalogue.h"

/* Sets the frame's phase and corner as tmxrasterizer rounds the lowest of `layers` that has tiles,
 * and nudges each of the others to where it rounds that one. Other grids stay as they are. */
void round_odd_grid(struct map_frame *frame, GArray *layers, const struct catalogue *catalogue);

#endif
