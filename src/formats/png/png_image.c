#include "formats/png/png_image.h"

#include <glib.h>
#include <png.h>
#include <string.h>

#include "formats/png/alpha.h"

enum { SIGNATURE_BYTES = 8 };

/* All that must outlive libpng's longjmp. */
struct reading {
    const struct bytes *file;
    size_t offset;
    struct image *image;
    struct error *err;
};

static void read_data(png_structp png, png_bytep data, size_t size)
{
    struct reading *reading = png_get_io_ptr(png);
    if (size > reading->file->size - reading->offset)
        png_error(png, "it is cut short");
    memcpy(data, reading->file->data + reading->offset, size);
    reading->offset += size;
}

static void give_up(png_structp png, const char *message)
{
    const struct reading *reading = png_get_error_ptr(png);
    fail(reading->err, ERROR_MALFORMED, "the PNG file is damaged: %s", message);
    png_longjmp(png, 1);
}

static void ignore_warning(png_structp png, const char *message)
{
    (void)png;
    (void)message;
}

static bool read_image(png_structp png, png_infop info, struct reading *reading, size_t budget)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_read_fn(png, reading, read_data);
    /* Text and profiles are compressed, so unpacking them could take any amount of memory. */
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_read_info(png, info);
    int width = (int)png_get_image_width(png, info);
    int height = (int)png_get_image_height(png, info);
    if ((uint64_t)width * height > budget)
        return fail(reading->err, ERROR_INVALID,
                    "the image is %dx%d, and the limit on decoded images leaves %zu pixels", width,
                    height, budget);

    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, UINT8_MAX, PNG_FILLER_AFTER);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    reading->image = image_new(width, height);
    for (int pass = 0; pass < passes; pass++)
        for (int y = 0; y < height; y++)
            png_read_row(png, (png_bytep)&reading->image->pixels[(size_t)y * width], NULL);
    return true;
}

struct image *png_decode(const struct bytes *file, size_t *pixel_budget, struct error *err)
{
    if (file->size < SIGNATURE_BYTES || png_sig_cmp(file->data, 0, SIGNATURE_BYTES) != 0) {
        fail(err, ERROR_UNSUPPORTED, "the image is not a PNG file; save it as one");
        return NULL;
    }
    struct reading reading = {.file = file, .err = err};
    png_structp png =
        png_create_read_struct(PNG_LIBPNG_VER_STRING, &reading, give_up, ignore_warning);
    png_infop info = png_create_info_struct(png);
    bool done = info ? read_image(png, info, &reading, *pixel_budget)
                     : fail(err, ERROR_SYSTEM, "libpng could not start");
    png_destroy_read_struct(&png, &info, NULL);
    if (!done) {
        g_free(reading.image);
        return NULL;
    }

    struct image *image = reading.image;
    size_t count = (size_t)image->width * image->height;
    alpha_multiply(image->pixels, count);
    *pixel_budget -= count;
    return image;
}
