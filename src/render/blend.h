/* Compositing rows of pixels. */
#ifndef ISOBAKE_RENDER_BLEND_H
#define ISOBAKE_RENDER_BLEND_H

#include "world/image.h"

/* Draws `source` over `target`. */
void blend(struct pixel *target, const struct pixel *source, int count);
/* The same, with each channel of `source` first multiplied by the tint's. */
void blend_tinted(struct pixel *target, const struct pixel *source, int count, struct pixel tint);

#endif
