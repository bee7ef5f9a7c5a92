/* Compositing rows of pixels, several at a time. */
#ifndef ISOBAKE_RENDER_BLEND_H
#define ISOBAKE_RENDER_BLEND_H

#include "world/image.h"

/* Counts that are multiples of this are the quickest. */
enum { BLEND_STEP = 8 };

/* Draws `source` over `target`. */
void blend(struct pixel *target, const struct pixel *source, int count);
/* The same, with each channel of `source` first multiplied by the tint's. A tint that is more
 * than an opacity also pales translucent pixels, as it does in Tiled. */
void blend_tinted(struct pixel *target, const struct pixel *source, int count, struct pixel tint);
/* Copies the indices that are not 0, in a rectangle. */
void blend_indices(uint8_t *target, size_t target_stride, const uint8_t *source,
                   size_t source_stride, int width, int height);

#endif
