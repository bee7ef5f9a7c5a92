#include "formats/image_file.h"

#include <gdk-pixbuf/gdk-pixbuf.h>
#include <string.h>
#include <webp/decode.h>

#include "formats/png/alpha.h"
#include "formats/png/png_image.h"

struct size {
    uint32_t width, height;
};

struct image_format {
    const char *name, *pixbuf_type;
    const char *start;
    /* 0x0 if the file does not say. */
    struct size (*measure)(const struct image_format *format, const struct bytes *file);
    struct image *(*decode)(const struct image_format *format, const struct bytes *file,
                            struct size size, struct error *err);
};

static bool fail_damaged(const struct image_format *format, const char *cause, struct error *err)
{
    return fail(err, ERROR_MALFORMED, "the %s file is damaged: %.150s", format->name, cause);
}

static struct size measure_png(const struct image_format *format, const struct bytes *file)
{
    (void)format;
    static const char start[] = "\x89PNG\r\n\x1a\n\0\0\0\rIHDR";
    struct size size = {0};
    if (file->size >= sizeof start - 1 + sizeof size &&
        memcmp(file->data, start, sizeof start - 1) == 0)
        memcpy(&size, file->data + sizeof start - 1, sizeof size);
    return (struct size){GUINT32_FROM_BE(size.width), GUINT32_FROM_BE(size.height)};
}

static struct image *decode_png(const struct image_format *format, const struct bytes *file,
                                struct size size, struct error *err)
{
    (void)format;
    size_t budget = (size_t)size.width * size.height;
    return png_decode(file, &budget, err);
}

static struct size measure_webp(const struct image_format *format, const struct bytes *file)
{
    (void)format;
    int width = 0, height = 0;
    WebPGetInfo(file->data, file->size, &width, &height);
    return (struct size){(uint32_t)width, (uint32_t)height};
}

static struct image *decode_webp(const struct image_format *format, const struct bytes *file,
                                 struct size size, struct error *err)
{
    g_autofree struct image *image = image_new((int)size.width, (int)size.height);
    size_t count = (size_t)size.width * size.height;
    if (!WebPDecodeRGBAInto(file->data, file->size, (uint8_t *)image->pixels,
                            count * sizeof(struct pixel),
                            image->width * (int)sizeof(struct pixel))) {
        fail_damaged(format, "it is cut short, or is an animation", err);
        return NULL;
    }
    alpha_multiply(image->pixels, count);
    return g_steal_pointer(&image);
}

/* A size of 0x0 stops the loader before it allocates. */
static void note_size(GdkPixbufLoader *loader, int width, int height, void *size)
{
    *(struct size *)size = (struct size){(uint32_t)width, (uint32_t)height};
    gdk_pixbuf_loader_set_size(loader, 0, 0);
}

static struct size measure_pixbuf(const struct image_format *format, const struct bytes *file)
{
    enum { PIECE = 4096 };
    struct size size = {0};
    g_autoptr(GdkPixbufLoader) loader = gdk_pixbuf_loader_new_with_type(format->pixbuf_type, NULL);
    if (!loader)
        return size;
    g_signal_connect(loader, "size-prepared", G_CALLBACK(note_size), &size);
    for (size_t at = 0; at < file->size && size.width == 0; at += PIECE)
        if (!gdk_pixbuf_loader_write(loader, file->data + at, MIN(PIECE, file->size - at), NULL))
            break;
    gdk_pixbuf_loader_close(loader, NULL);
    return size;
}

static uint32_t little_16(const uint8_t *bytes)
{
    return bytes[0] | (uint32_t)bytes[1] << 8;
}

/* A frame is unpacked whole, even if it is larger than the picture that the header declares. */
static struct size measure_gif(const struct image_format *format, const struct bytes *file)
{
    enum { HEADER = 13, HAS_COLOURS = 0x80, EXTENSION = '!', FRAME_HEADER = 10 };
    if (file->size < HEADER)
        return (struct size){0};
    const uint8_t *data = file->data;
    size_t at = HEADER + (data[10] & HAS_COLOURS ? (size_t)6 << (data[10] & 7) : 0);
    for (; at < file->size && data[at] == EXTENSION; at++)
        for (at += 2; at < file->size && data[at];)
            at += data[at] + 1;
    if (at + FRAME_HEADER > file->size || data[at] != ',')
        return (struct size){0};
    struct size frame = {little_16(data + at + 5), little_16(data + at + 7)};
    return (size_t)frame.width * frame.height > MAX_IMAGE_PIXELS ? frame
                                                                 : measure_pixbuf(format, file);
}

/* The loader makes room for all that comes before the pixels, on the header's word. */
static struct size measure_bmp(const struct image_format *format, const struct bytes *file)
{
    enum { FIELDS = 10 };
    uint32_t lengths[2] = {UINT32_MAX, UINT32_MAX}; /* of that, and of the header */
    if (file->size >= FIELDS + sizeof lengths)
        memcpy(lengths, file->data + FIELDS, sizeof lengths);
    return MAX(GUINT32_FROM_LE(lengths[0]), GUINT32_FROM_LE(lengths[1])) > file->size
               ? (struct size){0}
               : measure_pixbuf(format, file);
}

static struct image *image_of_pixbuf(const GdkPixbuf *pixbuf)
{
    struct image *image = image_new(gdk_pixbuf_get_width(pixbuf), gdk_pixbuf_get_height(pixbuf));
    int channels = gdk_pixbuf_get_n_channels(pixbuf);
    struct pixel *to = image->pixels;
    for (int y = 0; y < image->height; y++) {
        const uint8_t *from =
            gdk_pixbuf_read_pixels(pixbuf) + (size_t)y * gdk_pixbuf_get_rowstride(pixbuf);
        for (int x = 0; x < image->width; x++, from += channels)
            *to++ = (struct pixel){from[0], from[1], from[2], channels == 4 ? from[3] : UINT8_MAX};
    }
    alpha_multiply(image->pixels, (size_t)image->width * image->height);
    return image;
}

static struct image *decode_pixbuf(const struct image_format *format, const struct bytes *file,
                                   struct size size, struct error *err)
{
    g_autoptr(GError) problem = NULL;
    g_autoptr(GdkPixbufLoader) loader =
        gdk_pixbuf_loader_new_with_type(format->pixbuf_type, &problem);
    bool read = loader && gdk_pixbuf_loader_write(loader, file->data, file->size, &problem) &&
                gdk_pixbuf_loader_close(loader, &problem);
    const GdkPixbuf *pixbuf = read ? gdk_pixbuf_loader_get_pixbuf(loader) : NULL;
    if (pixbuf && gdk_pixbuf_get_width(pixbuf) == (int)size.width &&
        gdk_pixbuf_get_height(pixbuf) == (int)size.height)
        return image_of_pixbuf(pixbuf);
    fail_damaged(format, problem ? problem->message : "it holds no picture", err);
    return NULL;
}

static const struct image_format *format_of(const struct bytes *file)
{
    static const struct image_format formats[] = {
        {"PNG", NULL, "\x89PNG", measure_png, decode_png},
        {"JPEG", "jpeg", "\xff\xd8\xff", measure_pixbuf, decode_pixbuf},
        {"WebP", NULL, "RIFF", measure_webp, decode_webp},
        {"GIF", "gif", "GIF8", measure_gif, decode_pixbuf},
        {"BMP", "bmp", "BM", measure_bmp, decode_pixbuf},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        size_t length = strlen(formats[i].start);
        if (file->size >= length && memcmp(file->data, formats[i].start, length) == 0)
            return &formats[i];
    }
    return NULL;
}

bool image_file_is_known(const struct bytes *file)
{
    return format_of(file) != NULL;
}

bool image_file_measure(const struct bytes *file, const char *name, int *width, int *height,
                        struct error *err)
{
    const struct image_format *format = format_of(file);
    if (!format)
        return fail(err, ERROR_UNSUPPORTED,
                    "%.150s is not a PNG, JPEG, WebP, GIF or BMP file; save it as one", name);
    struct size size = format->measure(format, file);
    if (size.width == 0 || size.height == 0) {
        fail_damaged(format, "it does not give its size", err);
        return fail_in(err, "%.150s", name);
    }
    if ((uint64_t)size.width * size.height > MAX_IMAGE_PIXELS)
        return fail(err, ERROR_INVALID, "%.150s is %ux%u; an image has 1 to %zu pixels", name,
                    size.width, size.height, MAX_IMAGE_PIXELS);
    *width = (int)size.width;
    *height = (int)size.height;
    return true;
}

struct image *image_file_decode(const struct bytes *file, const char *name, struct error *err)
{
    int width = 0, height = 0;
    if (!image_file_measure(file, name, &width, &height, err))
        return NULL;
    const struct image_format *format = format_of(file);
    struct image *image =
        format->decode(format, file, (struct size){(uint32_t)width, (uint32_t)height}, err);
    if (!image)
        fail_in(err, "%.150s", name);
    return image;
}
