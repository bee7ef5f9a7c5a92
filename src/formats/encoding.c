#include "formats/encoding.h"

#include <glib.h>
#include <string.h>

#include "formats/png/png_raster.h"
#include "formats/webp.h"
#include "world/palette.h"

/* PNG is written band by band. libwebp needs a picture whole, and about 20 bytes for each pixel. */
const struct encoding_traits encodings[ENCODING_KINDS] = {
    [ENCODING_PNG] = {"png", "image/png", INT_MAX, INT64_MAX},
    [ENCODING_WEBP] = {"webp", "image/webp", 16383, 24000000},
};

bool encoding_named(const char *name, enum encoding_kind *kind)
{
    for (int i = 0; i < ENCODING_KINDS; i++) {
        if (g_ascii_strcasecmp(name, encodings[i].name) == 0) {
            *kind = i;
            return true;
        }
    }
    return false;
}

struct hash encoding_version(struct encoding encoding, struct hash pixels)
{
    if (encoding.kind == ENCODING_PNG)
        return pixels;
    return hash_mix_number(pixels, encoding.kind << 8 | encoding.quality);
}

struct encoder {
    struct png_scratch *png;
    GByteArray *file;
};

struct encoder *encoder_new(void)
{
    struct encoder *encoder = g_new(struct encoder, 1);
    *encoder = (struct encoder){png_scratch_new(), g_byte_array_new()};
    return encoder;
}

void encoder_free(struct encoder *encoder)
{
    png_scratch_free(encoder->png);
    g_byte_array_unref(encoder->file);
    g_free(encoder);
}

bool raster_write(const struct raster *raster, struct encoding_job job, byte_sink *sink,
                  void *context, struct error *err)
{
    if (job.encoding.kind == ENCODING_WEBP)
        return webp_write(raster, job.encoding.quality, sink, context, err);
    return png_write(raster, job.encoder ? job.encoder->png : NULL, job.threads, sink, context,
                     err);
}

static bool collect(void *array, const void *data, size_t size, struct error *err)
{
    (void)err;
    g_byte_array_append(array, data, (guint)size);
    return true;
}

struct bytes *raster_encode(const struct raster *raster, struct encoding_job job, struct error *err)
{
    /* Growing a file costs more than copying it out of one that has room. */
    g_autoptr(GByteArray) file =
        job.encoder ? g_byte_array_ref(job.encoder->file) : g_byte_array_new();
    g_byte_array_set_size(file, 0);
    if (!raster_write(raster, job, collect, file, err))
        return NULL;
    return job.encoder ? bytes_copy(file->data, file->len)
                       : bytes_take_array(g_steal_pointer(&file));
}

struct image_raster {
    struct raster raster;
    const struct image *image;
};

static void copy_rows(const struct raster *raster, struct span rows, void *out, size_t stride)
{
    const struct image *image = ((const struct image_raster *)raster)->image;
    memcpy(out, image->pixels + (size_t)rows.min * image->width,
           stride * (rows.max - rows.min + 1));
}

static bool fits_a_palette(const struct raster *raster)
{
    const struct image *image = ((const struct image_raster *)raster)->image;
    g_autoptr(GHashTable) colours = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < (size_t)image->width * image->height; i++) {
        struct pixel pixel = image->pixels[i];
        if (pixel.a == 0)
            continue;
        g_hash_table_add(colours, GUINT_TO_POINTER(pixel.r << 16 | pixel.g << 8 | pixel.b));
        if (pixel.a != UINT8_MAX || g_hash_table_size(colours) == PALETTE_SIZE)
            return false;
    }
    return true;
}

static bool always(const struct raster *raster)
{
    (void)raster;
    return true;
}

static struct image_raster raster_of(const struct image *image)
{
    struct scene_rect all = {0, 0, image->width, image->height};
    return (struct image_raster){{image->width, image->height, bounds_of_rect(all),
                                  .draw = copy_rows, .shows_indexed_art = fits_a_palette},
                                 image};
}

static struct bytes *encode_or_abort(const struct raster *raster, struct encoding encoding)
{
    struct error err;
    struct bytes *file = raster_encode(raster, (struct encoding_job){.encoding = encoding}, &err);
    if (!file)
        g_error("%s", err.message);
    return file;
}

struct bytes *image_encode(const struct image *image, struct encoding encoding)
{
    struct image_raster source = raster_of(image);
    return encode_or_abort(&source.raster, encoding);
}

struct bytes *atlas_image_encode(const struct image *image, struct encoding encoding)
{
    struct image_raster source = raster_of(image);
    source.raster.is_atlas = true;
    struct error too_much_detail;
    struct bytes *lossy =
        encoding.kind == ENCODING_WEBP && !fits_a_palette(&source.raster)
            ? raster_encode(&source.raster, (struct encoding_job){.encoding = encoding},
                            &too_much_detail)
            : NULL;
    source.raster.shows_indexed_art = always;
    struct bytes *exact = encode_or_abort(&source.raster, encoding);
    /* Pixel art suffers most from a lossy codec, and gains least. */
    bool is_worth_it = !lossy || exact->size <= lossy->size + lossy->size / 4;
    bytes_release(is_worth_it ? lossy : exact);
    return is_worth_it ? exact : lossy;
}
