/* The lines between chunks, one pixel thick at any scale. */
#ifndef ISOBAKE_RENDER_BORDERS_H
#define ISOBAKE_RENDER_BORDERS_H

#include "render/picture.h"

/* Draws them over one row of the picture. */
void borders_draw(const struct zone *zone, const struct picture *picture, int row,
                  struct pixel *pixels);

#endif
