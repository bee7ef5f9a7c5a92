/* Colours for pixels that cannot be seen. A lossy codec mixes each pixel's colour with those around
 * it, whatever their alpha, so sprites on plain transparency get fringes, which show as a grid on
 * flat ground. */
#ifndef ISOBAKE_FORMATS_BLEED_H
#define ISOBAKE_FORMATS_BLEED_H

#include "world/image.h"

/* Gives clear and faint pixels the colours near them, in a way that costs few bytes. The pixels are
 * not premultiplied, and keep their alpha. */
void bleed_colours(struct pixel *pixels, int width, int height);

#endif
