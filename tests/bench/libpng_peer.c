/* The usual way to bake: has libpng encode the pixels of each file as RGBA, with its defaults.
 * Prints the mean time and size as JSON. Drawing them is not counted.
 *
 * Usage: libpng_peer FILE.png... */
#include <glib.h>
#include <png.h>
#include <stdio.h>

#include "base/clock.h"

struct cost {
    int64_t ns;
    size_t bytes;
};

static void encode(const char *path, struct cost *total)
{
    png_image image = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_file(&image, path))
        g_error("%s: %s", path, image.message);
    image.format = PNG_FORMAT_RGBA;
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    g_autofree void *pixels = g_malloc(PNG_IMAGE_SIZE(image));
    g_autofree void *file = g_malloc(size);
    if (!png_image_finish_read(&image, NULL, pixels, 0, NULL))
        g_error("%s: %s", path, image.message);

    int64_t started = clock_now_ns();
    if (!png_image_write_to_memory(&image, file, &size, 0, pixels, 0, NULL))
        g_error("libpng: %s", image.message);
    total->ns += clock_now_ns() - started;
    total->bytes += size;
}

int main(int argc, char **argv)
{
    struct cost total = {0};
    for (int i = 1; i < argc; i++)
        encode(argv[i], &total);
    double count = argc - 1;
    printf("{\"ms\": %.4f, \"bytes\": %.1f}\n", (double)total.ns / NS_PER_MS / count,
           (double)total.bytes / count);
    return 0;
}
