#include "world/image.h"

#include <glib.h>

struct image *image_new(int width, int height)
{
    struct image *image = g_malloc0(sizeof *image + sizeof(struct pixel) * width * height);
    image->width = width;
    image->height = height;
    return image;
}
