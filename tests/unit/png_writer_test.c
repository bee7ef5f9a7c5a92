#include "formats/png/png_writer.h"

#include <glib.h>
#include <png.h>
#include <zlib.h>

#include "formats/png/alpha.h"
#include "formats/png/matcher.h"
#include "runner.h"

static bool collect(void *file, const void *data, size_t size, struct error *err)
{
    (void)err;
    g_byte_array_append(file, data, (guint)size);
    return true;
}

/* Stretches of noise, of one value and of repeats. Noise alone does not compress. */
static void fill(GRand *random, uint8_t *bytes, int size, int values, int kinds)
{
    for (int at = 0; at < size;) {
        int kind = g_rand_int_range(random, 0, kinds);
        int end = at + g_rand_int_range(random, 1, 2000);
        int distance = kind == 1 ? 1 : g_rand_int_range(random, 1, 40000);
        for (; at < MIN(end, size); at++)
            bytes[at] = kind > 0 && at >= distance ? bytes[at - distance]
                                                   : (uint8_t)g_rand_int_range(random, 0, values);
    }
}

static GByteArray *written(GRand *random, const struct png_header *header, const uint8_t *rows,
                           size_t row_size)
{
    GByteArray *file = g_byte_array_new();
    struct deflater *deflater = deflater_new();
    struct png_writer *writer = png_writer_open(header, collect, file, NULL);
    for (int y = 0, count; y < header->height; y += count) {
        count = g_rand_int_range(random, 0, header->height - y) + 1;
        g_autofree uint8_t *scanlines = g_malloc0(count * (row_size + 1));
        for (int i = 0; i < count; i++)
            memcpy(scanlines + i * (row_size + 1) + 1, rows + (y + i) * row_size, row_size);
        struct scanlines lines = {scanlines,
                                  row_size + 1,
                                  (size_t)count,
                                  header->palette != NULL,
                                  {g_rand_int_range(random, 0, 70), g_rand_int_range(random, 0, 20),
                                   g_rand_int_range(random, 0, 40)},
                                  bounds_of_rect((struct scene_rect){0, 0, header->width, count})};
        struct png_band band = png_band_deflate(deflater, &lines, y + count == header->height);
        ck_assert(png_writer_add(writer, &band));
    }
    ck_assert(png_writer_close(writer));
    deflater_free(deflater);
    return file;
}

START_TEST(libpng_reads_back_any_pixels_in_any_bands)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    for (int round = 0; round < 40; round++) {
        int limit = round < 4 ? 500 : round < 20 ? 60 : 4;
        struct png_header header = {.width = g_rand_int_range(random, 1, limit),
                                    .height = g_rand_int_range(random, 1, limit)};
        struct pixel palette[256] = {{0}};
        if (round % 2) {
            header.palette = palette;
            header.colours = round < 4 ? 256 : g_rand_int_range(random, 1, 257);
        }
        for (int i = 1; i < header.colours; i++)
            palette[i] = (struct pixel){i, 255 - i, i * 7, 255};
        int count = header.width * header.height;
        int depth = header.palette ? 1 : 4;
        g_autofree uint8_t *rows = g_malloc0((size_t)count * depth);
        fill(random, rows, count * depth, header.palette ? header.colours : 256, 1 + _i);
        g_autoptr(GByteArray) file = written(random, &header, rows, (size_t)header.width * depth);

        png_image image = {.version = PNG_IMAGE_VERSION};
        ck_assert(png_image_begin_read_from_memory(&image, file->data, file->len));
        image.format = PNG_FORMAT_RGBA;
        g_autofree struct pixel *actual = g_new(struct pixel, count);
        ck_assert_msg(png_image_finish_read(&image, NULL, actual, 0, NULL), "%s", image.message);
        ck_assert_msg(!image.warning_or_error, "%s", image.message);
        for (int i = 0; i < count; i++)
            if (memcmp(&actual[i], header.palette ? (void *)&palette[rows[i]] : rows + 4 * i, 4) !=
                0)
                ck_abort_msg("round %d: pixel %d differs", round, i);
    }
}

/* A strong ETag names bytes, whichever thread or node makes them. The row repeats from its third
 * byte, which is the match that ISA-L can find or miss by the address of its state. */
START_TEST(a_band_has_the_same_bytes_from_any_deflater)
{
    enum { SIZE = 500, REPEAT = 100 };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    uint8_t row[SIZE] = {0};
    for (int i = 1; i < REPEAT; i++)
        row[i] = (uint8_t)g_rand_int_range(random, 0, 256);
    memcpy(row + REPEAT, row + 2, REPEAT - 2);
    struct scanlines lines = {row, SIZE, 1, .indexed = false};

    g_autoptr(GPtrArray) deflaters = g_ptr_array_new_with_free_func((GDestroyNotify)deflater_free);
    g_ptr_array_add(deflaters, deflater_new());
    struct png_band first = png_band_deflate(deflaters->pdata[0], &lines, true);
    for (int i = 1; i < 2048; i++) {
        g_ptr_array_add(deflaters, deflater_new());
        struct png_band band = png_band_deflate(deflaters->pdata[i], &lines, true);
        if (band.size != first.size || memcmp(band.data, first.data, first.size) != 0)
            ck_abort_msg("deflater %d gives other bytes", i);
    }
}

/* Of raw deflate blocks. */
static void assert_inflates_to(uint8_t *blocks, const uint8_t *end, const uint8_t *bytes,
                               size_t size)
{
    g_autofree uint8_t *actual = g_malloc(size);
    z_stream stream = {
        .avail_in = (uInt)(end - blocks), .next_out = actual, .avail_out = (uInt)size};
    stream.next_in = blocks;
    ck_assert_int_eq(inflateInit2(&stream, -MAX_WBITS), Z_OK);
    ck_assert_int_eq(inflate(&stream, Z_FINISH), Z_STREAM_END);
    ck_assert_int_eq(stream.avail_in + stream.avail_out, 0);
    ck_assert_mem_eq(actual, bytes, size);
    inflateEnd(&stream);
}

/* Noise inside the clip, which repeats here and there, in its row and in those above. */
static void paint(GRand *random, const struct pixel_rows *rows, int spread)
{
    int width = (int)rows->width;
    for (int y = -1; y < (int)rows->count; y++) {
        struct span used = bounds_row(rows->clip, y);
        int back = 0;
        for (int x = MAX(used.min, 0); x <= MIN(used.max, width - 1); x++) {
            if (g_rand_int_range(random, 0, 60) == 0)
                back = g_rand_boolean(random) * (8 * g_rand_int_range(random, 0, 9) +
                                                 width * g_rand_int_range(random, 0, 3));
            struct pixel *pixel = rows->pixels + (ptrdiff_t)y * width + x;
            if (back > 0 && y * width + x >= back)
                *pixel = pixel[-back];
            else
                *pixel = (struct pixel){g_rand_int(random) % spread, g_rand_int(random) % spread,
                                        g_rand_int(random) % spread,
                                        255 - (g_rand_int(random) % 9 == 0)};
        }
    }
}

/* Scanlines of that size in all, by PNG's Sub filter or else by Up. */
static uint8_t *filtered(const uint8_t *bytes, size_t row_size, size_t size, bool is_sub)
{
    uint8_t *scanlines = g_malloc(size);
    for (size_t i = 0; i < size; i++) {
        size_t column = i % (1 + row_size);
        if (column == 0) {
            scanlines[i] = is_sub ? PNG_FILTER_VALUE_SUB : PNG_FILTER_VALUE_UP;
            continue;
        }
        uint8_t left = column > 4 ? bytes[-4] : 0;
        scanlines[i] = *bytes - (is_sub ? left : *(bytes - row_size));
        bytes++;
    }
    return scanlines;
}

START_TEST(painted_rows_inflate_to_their_filtered_scanlines)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    int subs = 0;
    for (int round = 0; round < 40; round++) {
        int width = round % 2 ? 8 * g_rand_int_range(random, 1, 80)
                              : g_rand_int_range(random, 1, round ? 300 : 20000);
        int count = g_rand_int_range(random, 1, 40);
        struct bounds clip = round % 3 ? bounds_of_tiles((struct tile_rect){round % 5, -3, 4, 3})
                                       : bounds_of_rect((struct scene_rect){0, 0, width, count});
        g_autofree struct pixel *pixels = g_new0(struct pixel, (size_t)width * (count + 1));
        struct pixel_rows rows = {pixels + width, (size_t)width, (size_t)count, clip};
        paint(random, &rows, 1 << round % 9);

        size_t row_size = 4 * (size_t)width, size = (1 + row_size) * count;
        g_autofree uint8_t *before = g_memdup2(pixels, row_size * (count + 1));
        g_autofree uint8_t *blocks = g_malloc(2 * size + 1024);
        struct bit_stream stream = {.next = blocks};
        uint32_t adler = painted_deflate(&rows, &stream);
        huffman_finish(&stream, true);

        g_autofree uint8_t *expected = filtered(before + row_size, row_size, size, false);
        if (adler != adler32(1, expected, (uInt)size)) {
            g_free(expected);
            expected = filtered(before + row_size, row_size, size, true);
            subs++;
        }
        ck_assert_uint_eq(adler, adler32(1, expected, (uInt)size));
        assert_inflates_to(blocks, stream.next, expected, size);
    }
    ck_assert(subs > 0 && subs < 40);
}

START_TEST(matcher_gives_back_any_bytes)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    for (int round = 0; round < 100; round++) {
        int size = g_rand_int_range(random, 1, round < 10 ? 150000 : 600);
        g_autofree uint8_t *bytes = g_malloc(size);
        fill(random, bytes, size, 1 << round % 9, 1 + _i);
        int stride = g_rand_int_range(random, 2, 2100);
        struct matcher matcher = {bytes,
                                  (size_t)size,
                                  (size_t)stride,
                                  {64, 16, 32},
                                  .clip =
                                      bounds_of_rect((struct scene_rect){0, 0, stride - 1, size})};
        g_autofree uint8_t *blocks = g_malloc(3 * (size_t)size + 1024);
        struct bit_stream stream = {.next = blocks};
        struct token tokens[5000];
        for (size_t count; (count = matcher_next(&matcher, tokens, G_N_ELEMENTS(tokens)));)
            huffman_block(&stream, tokens, count);
        huffman_finish(&stream, true);
        assert_inflates_to(blocks, stream.next, bytes, (size_t)size);
    }
}

/* Each symbol is rarer than the last, which makes for the longest codes. */
START_TEST(every_length_and_distance_has_a_code)
{
    enum { COUNT = 2 * MAX_MATCH_DISTANCE, ROOM = 1 << 21 };
    g_autofree struct token *tokens = g_new(struct token, COUNT);
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    for (int i = 0; i < COUNT; i++) {
        int rarity = g_bit_nth_lsf(i + 1, -1);
        int match = i - MAX_MATCH_DISTANCE;
        tokens[i] = match < 0 ? (struct token){0, rarity * 15}
                              : (struct token){match + 1, 3 + (match < 256 ? match : rarity)};
        for (int k = 0; k < (match < 0 ? 1 : tokens[i].value); k++) {
            uint8_t byte = match < 0 ? tokens[i].value : bytes->data[bytes->len - match - 1];
            g_byte_array_append(bytes, &byte, 1);
        }
    }
    g_autofree uint8_t *blocks = g_malloc(ROOM);
    struct bit_stream stream = {.next = blocks};
    huffman_block(&stream, tokens, COUNT);
    huffman_finish(&stream, true);
    assert_inflates_to(blocks, stream.next, bytes->data, bytes->len);
}

START_TEST(dividing_by_alpha_loses_nothing)
{
    for (int alpha = 1; alpha < 256; alpha++) {
        /* Opaque around them, so that they start anywhere in a group. */
        struct pixel before[300], after[300];
        for (int i = 0; i < 300; i++)
            before[i] = PIXEL_WHITE;
        for (int value = 0; value <= alpha; value++)
            before[alpha % 41 + value] = (struct pixel){value, alpha - value, 0, alpha};
        memcpy(after, before, sizeof after);
        alpha_divide(after, G_N_ELEMENTS(after));
        alpha_multiply(after, G_N_ELEMENTS(after));
        ck_assert_mem_eq(after, before, sizeof after);
    }
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, libpng_reads_back_any_pixels_in_any_bands, 0, 3);
    tcase_add_test(tests, a_band_has_the_same_bytes_from_any_deflater);
    tcase_add_loop_test(tests, painted_rows_inflate_to_their_filtered_scanlines, 0, 4);
    tcase_add_loop_test(tests, matcher_gives_back_any_bytes, 0, 3);
    tcase_add_test(tests, every_length_and_distance_has_a_code);
    tcase_add_test(tests, dividing_by_alpha_loses_nothing);
}
