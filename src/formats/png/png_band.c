#include "formats/png/png_band.h"

#include <glib.h>
#include <isa-l/igzip_lib.h>
#include <libdeflate.h>

#include "formats/png/matcher.h"

enum {
    BLOCK_TOKENS = 1 << 15,
    LEAD_BYTES = 16, /* ISA-L takes a stream as started only after more than a few */
};

struct deflater {
    uint8_t *output;
    size_t capacity;
    struct matcher matcher;
    struct token tokens[BLOCK_TOKENS];
    struct isal_zstream stream;
    uint8_t tables[ISAL_DEF_LVL1_DEFAULT];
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

static size_t deflate_by_tiles(struct deflater *deflater, bool last)
{
    struct bit_stream stream = {.next = deflater->output};
    for (size_t count; (count = matcher_next(&deflater->matcher, deflater->tokens, BLOCK_TOKENS));)
        huffman_block(&stream, deflater->tokens, count);
    huffman_finish(&stream, last);
    return (size_t)(stream.next - deflater->output);
}

static void deflate_next(struct isal_zstream *stream, size_t size, uint16_t flush)
{
    stream->avail_in = (uint32_t)size;
    stream->flush = flush;
    int status = isal_deflate(stream);
    if (status != COMP_OK || stream->avail_out == 0)
        g_error("ISA-L failed with status %d", status);
}

static size_t deflate_by_isal(struct deflater *deflater, const struct scanlines *rows, bool last)
{
    struct isal_zstream *stream = &deflater->stream;
    isal_deflate_init(stream);
    stream->level = 1;
    stream->level_buf = deflater->tables;
    stream->level_buf_size = sizeof deflater->tables;
    stream->next_in = (uint8_t *)rows->data;
    stream->next_out = deflater->output;
    stream->avail_out = (uint32_t)deflater->capacity;
    /* If ISA-L's fast loop starts a stream, it hashes the stream's address in place of the third
     * byte, so two threads may give different bytes. A short lead goes through its slow loop. */
    size_t size = rows->stride * rows->count, lead = MIN(size, LEAD_BYTES);
    deflate_next(stream, lead, SYNC_FLUSH);
    stream->end_of_stream = last;
    deflate_next(stream, size - lead, last ? NO_FLUSH : SYNC_FLUSH);
    return stream->total_out;
}

static void make_room(struct deflater *deflater, size_t size)
{
    size_t bound = 2 * size + size / 64 + 1024;
    if (deflater->capacity < bound) {
        g_free(deflater->output);
        deflater->output = g_malloc(bound);
        deflater->capacity = bound;
    }
}

struct png_band png_band_of_painted(struct deflater *deflater, const struct pixel_rows *rows,
                                    bool last)
{
    size_t size = (1 + rows->width * sizeof(struct pixel)) * rows->count;
    make_room(deflater, size);
    struct bit_stream stream = {.next = deflater->output};
    uint32_t adler = painted_deflate(rows, &stream);
    huffman_finish(&stream, last);
    return (struct png_band){deflater->output, (size_t)(stream.next - deflater->output), size,
                             adler, last};
}

struct png_band png_band_deflate(struct deflater *deflater, const struct scanlines *rows, bool last)
{
    size_t size = rows->stride * rows->count;
    make_room(deflater, size);
    deflater->matcher =
        (struct matcher){rows->data, size, rows->stride, rows->spacing, .clip = rows->clip};
    size_t deflated = rows->indexed && matcher_pays(&deflater->matcher)
                          ? deflate_by_tiles(deflater, last)
                          : deflate_by_isal(deflater, rows, last);
    return (struct png_band){deflater->output, deflated, size,
                             libdeflate_adler32(1, rows->data, size), last};
}
