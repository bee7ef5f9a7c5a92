/* PNG stores colours as they are, and the renderer keeps them multiplied by alpha. Dividing and
 * then multiplying gives back the same pixels. */
#ifndef ISOBAKE_FORMATS_PNG_ALPHA_H
#define ISOBAKE_FORMATS_PNG_ALPHA_H

#include "world/image.h"

void alpha_multiply(struct pixel *pixels, size_t count);
void alpha_divide(struct pixel *pixels, size_t count);

#endif
