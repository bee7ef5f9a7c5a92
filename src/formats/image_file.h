/* Images in any format that is read: PNG, JPEG, WebP, GIF and BMP, known by their content. */
#ifndef ISOBAKE_FORMATS_IMAGE_FILE_H
#define ISOBAKE_FORMATS_IMAGE_FILE_H

#include "base/bytes.h"
#include "world/image.h"

#define MAX_IMAGE_PIXELS ((size_t)64 << 20)

bool image_file_is_known(const struct bytes *file);
/* Decodes nothing. Fails on an image past MAX_IMAGE_PIXELS. `name` is for messages. */
bool image_file_measure(const struct bytes *file, const char *name, int *width, int *height,
                        struct error *err);
/* Of an animation, the first frame. Profiles and Exif's orientation are ignored, as Tiled ignores
 * them. Free it with g_free. */
struct image *image_file_decode(const struct bytes *file, const char *name, struct error *err);

#endif
