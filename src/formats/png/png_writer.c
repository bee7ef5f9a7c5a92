#include "formats/png/png_writer.h"

#include <glib.h>
#include <isa-l/crc.h>
#include <png.h>
#include <zlib.h>

struct png_writer {
    png_structp png;
    byte_sink *sink;
    void *context;
    struct error *err;
    bool failed;
    bool started; /* the zlib stream */
    uint32_t adler;
};

static void emit(struct png_writer *writer, const void *data, size_t size)
{
    writer->failed = writer->failed || !writer->sink(writer->context, data, size, writer->err);
}

static void write_data(png_structp png, png_bytep data, size_t size)
{
    emit(png_get_io_ptr(png), data, size);
}

/* No input reaches this: libpng is out of memory, or the caller has a bug. */
static void give_up(png_structp png, const char *message)
{
    (void)png;
    g_error("libpng: %s", message);
}

static void set_palette(png_structp png, png_infop info, const struct png_header *header)
{
    png_color colours[PNG_MAX_PALETTE_LENGTH];
    for (int i = 0; i < header->colours; i++)
        colours[i] = (png_color){header->palette[i].r, header->palette[i].g, header->palette[i].b};
    png_set_PLTE(png, info, colours, header->colours);
    png_set_tRNS(png, info, (const png_byte[]){0}, 1, NULL);
}

struct png_writer *png_writer_open(const struct png_header *header, byte_sink *sink, void *context,
                                   struct error *err)
{
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, give_up, NULL);
    png_infop info = png_create_info_struct(png);
    if (!info)
        give_up(png, "could not start");
    struct png_writer *writer = g_new(struct png_writer, 1);
    *writer = (struct png_writer){png, sink, context, err, .adler = 1};

    png_set_write_fn(png, writer, write_data, NULL);
    png_set_IHDR(png, info, (png_uint_32)header->width, (png_uint_32)header->height, 8,
                 header->palette ? PNG_COLOR_TYPE_PALETTE : PNG_COLOR_TYPE_RGBA, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    if (header->palette)
        set_palette(png, info, header);
    png_write_info(png, info);
    png_destroy_info_struct(png, &info);
    return writer;
}

static uint32_t emit_checked(struct png_writer *writer, uint32_t crc, const void *data, size_t size)
{
    emit(writer, data, size);
    return crc32_gzip_refl(crc, data, size);
}

/* IDAT is framed here, since libpng's CRC would take a twentieth of a bake and ISA-L's is free. */
bool png_writer_add(struct png_writer *writer, const struct png_band *band)
{
    static const png_byte zlib_header[] = {0x78, 0x01}; /* deflate, a 32 KiB window, fastest */
    png_byte number[4];
    size_t header_size = writer->started ? 0 : sizeof zlib_header;
    size_t trailer_size = band->last ? sizeof number : 0;
    writer->started = true;
    writer->adler =
        (uint32_t)adler32_combine(writer->adler, band->adler, (z_off_t)band->scanline_bytes);

    png_save_uint_32(number, (png_uint_32)(header_size + band->size + trailer_size));
    emit(writer, number, sizeof number);
    uint32_t crc = emit_checked(writer, 0, "IDAT", 4);
    crc = emit_checked(writer, crc, zlib_header, header_size);
    crc = emit_checked(writer, crc, band->data, band->size);
    png_save_uint_32(number, writer->adler);
    crc = emit_checked(writer, crc, number, trailer_size);
    png_save_uint_32(number, crc);
    emit(writer, number, sizeof number);
    if (band->last)
        png_write_chunk(writer->png, (png_const_bytep) "IEND", NULL, 0);
    return !writer->failed;
}

bool png_writer_close(struct png_writer *writer)
{
    bool written = !writer->failed;
    png_destroy_write_struct(&writer->png, NULL);
    g_free(writer);
    return written;
}
