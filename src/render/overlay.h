/* The lines that a picture may have over the scene, one pixel thick at any scale. */
#ifndef ISOBAKE_RENDER_OVERLAY_H
#define ISOBAKE_RENDER_OVERLAY_H

#include "render/picture.h"

bool picture_has_overlay(const struct picture *picture);
/* Over those rows of the picture. */
void overlay_draw(const struct zone *zone, const struct picture *picture, struct span rows,
                  struct pixel *pixels);

#endif
