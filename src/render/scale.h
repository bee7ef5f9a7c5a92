/* The scene at another scale. Each pixel is the mean of the area that it covers, taken from a
 * drawing of pre-scaled sprites that is at least twice as fine. */
#ifndef ISOBAKE_RENDER_SCALE_H
#define ISOBAKE_RENDER_SCALE_H

#include "render/picture.h"

/* How far outside a picture's rectangle a sprite can lie and still colour its edge. */
enum { SCALE_MARGIN = 2 << MAX_SPRITE_LEVEL };

/* Fills `pixels` with those rows of the picture. Its own memory follows the picture's width. */
void scale_draw(const struct zone *zone, const struct picture *picture, struct span rows,
                struct pixel *pixels);

#endif
