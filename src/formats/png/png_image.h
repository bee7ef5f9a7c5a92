/* Whole PNG files, read into images. */
#ifndef ISOBAKE_FORMATS_PNG_PNG_IMAGE_H
#define ISOBAKE_FORMATS_PNG_PNG_IMAGE_H

#include "base/bytes.h"
#include "world/image.h"

/* Any colour type and depth; gamma and profiles are ignored, as Tiled ignores them. `pixel_budget`
 * is checked before anything is allocated, then reduced by the image's size. */
struct image *png_decode(const struct bytes *file, size_t *pixel_budget, struct error *err);

#endif
