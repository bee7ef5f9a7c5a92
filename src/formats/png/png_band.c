#include "formats/png/png_band.h"

#include <glib.h>
#include <isa-l/igzip_lib.h>

struct deflater {
    struct isal_zstream stream;
    uint8_t tables[ISAL_DEF_LVL1_DEFAULT];
    uint8_t *output;
    size_t capacity;
};

struct deflater *deflater_new(void)
{
    return g_new0(struct deflater, 1);
}

void deflater_free(struct deflater *deflater)
{
    g_free(deflater->output);
    g_free(deflater);
}

struct png_band png_band_deflate(struct deflater *deflater, const uint8_t *scanlines, size_t size,
                                 bool last)
{
    /* What does not compress is stored, at five bytes a block. */
    size_t bound = size + size / 256 + 1024;
    if (deflater->capacity < bound) {
        g_free(deflater->output);
        deflater->output = g_malloc(bound);
        deflater->capacity = bound;
    }

    struct isal_zstream *stream = &deflater->stream;
    isal_deflate_stateless_init(stream);
    stream->level = 1;
    stream->level_buf = deflater->tables;
    stream->level_buf_size = sizeof deflater->tables;
    stream->flush = last ? NO_FLUSH : FULL_FLUSH;
    stream->end_of_stream = last;
    stream->next_in = (uint8_t *)scanlines;
    stream->avail_in = (uint32_t)size;
    stream->next_out = deflater->output;
    stream->avail_out = (uint32_t)bound;
    int status = isal_deflate_stateless(stream);
    if (status != COMP_OK)
        g_error("ISA-L failed with status %d", status);
    return (struct png_band){deflater->output, stream->total_out, size,
                             isal_adler32(1, scanlines, size), last};
}
