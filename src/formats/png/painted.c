#include "formats/png/painted.h"

#include <libdeflate.h>
#include <stdlib.h>

#include "base/vectors.h"

enum {
    PIXEL = sizeof(struct pixel),
    GROUP = 8 * PIXEL, /* tiles' widths are multiples of it, so their repeats line up */
    FILTER_SUB = 1,
    FILTER_UP = 2,
    ADLER_MODULUS = 65521,
    HASH_BITS = 12,
    SAMPLED_ROWS = 16,    /* the codes are made from one in so many */
    SAMPLED_PIXELS = 251, /* a prime, so that samples fall all over the tiles */
};

typedef uint8_t group __attribute__((vector_size(GROUP), aligned(1), may_alias));

static inline uint32_t word_of(const void *pixel)
{
    uint32_t word;
    memcpy(&word, pixel, sizeof word);
    return GUINT32_FROM_LE(word);
}

bool rows_are_painted(const struct pixel_rows *rows)
{
    int balance = 0;
    for (size_t i = 1; i + GROUP / PIXEL <= rows->width * rows->count; i += SAMPLED_PIXELS) {
        const struct pixel *here = rows->pixels + i;
        bool flat =
            word_of(here) == word_of(here - 1) || word_of(here) == word_of(here - rows->width);
        if (memcmp(here, here - rows->width, GROUP) != 0) /* else either way is as good */
            balance += flat ? -2 : 1;
    }
    return balance > 0;
}

/* Bytes of a filtered row, which follow those of the piece before. */
struct piece {
    size_t length;
    size_t distance; /* back to the same bytes; 0 if there are none */
};

struct coder {
    const struct pixel_rows *rows;
    size_t row_size;
    uint8_t filter;
    struct piece *pieces;               /* of one row */
    uint32_t last_seen[1 << HASH_BITS]; /* offsets into the pixels, by a hash of the group there */

    struct isal_hufftables codes;
    /* A blue difference and then an alpha difference of zero, as nearly all pixels have. */
    uint32_t blue_codes[256];
    uint8_t blue_sizes[256];
};

static inline uint8_t *row_at(const struct coder *coder, size_t y)
{
    return (uint8_t *)coder->rows->pixels + y * coder->row_size;
}

/* Whole groups of a row, outside which it is zero once filtered. */
struct stretch {
    size_t start, end;
};

static inline struct stretch used_part(const struct coder *coder, size_t y)
{
    struct span row = bounds_row(coder->rows->clip, (int)y);
    struct span above = bounds_row(coder->rows->clip, (int)y - 1);
    int last = (int)coder->rows->width - 1;
    size_t start = (size_t)CLAMP(MIN(row.min, above.min), 0, last) * PIXEL / GROUP * GROUP;
    size_t end = ((size_t)CLAMP(MAX(row.max + 1, above.max), 0, last) * PIXEL / GROUP + 1) * GROUP;
    return (struct stretch){start, CLAMP(end, start, coder->row_size)};
}

/* The one that leaves the smaller differences in a sample. */
static inline uint8_t choose_filter(const struct pixel_rows *rows)
{
    int64_t balance = 0;
    for (size_t i = 1; i < rows->width * rows->count; i += SAMPLED_PIXELS) {
        const struct pixel *here = rows->pixels + i;
        balance += abs(here->g - here[-1].g) - abs(here->g - (here - rows->width)->g);
    }
    return balance < 0 ? FILTER_SUB : FILTER_UP;
}

/* In place, so from the end. */
static inline void filter_rows(const struct coder *coder)
{
    bool is_sub = coder->filter == FILTER_SUB;
    for (size_t y = coder->rows->count; y-- > 0;) {
        uint8_t *row = row_at(coder, y);
        const uint8_t *before = row - (is_sub ? PIXEL : coder->row_size);
        struct stretch used = used_part(coder, y);
        size_t start = MAX(used.start, is_sub ? PIXEL : 0), at = used.end;
        for (; at >= start + GROUP; at -= GROUP)
            *(group *)(row + at - GROUP) -= *(const group *)(before + at - GROUP);
        for (; at > start; at--)
            row[at - 1] -= before[at - 1];
    }
}

static inline bool same_group(const uint8_t *a, const uint8_t *b)
{
    uint64_t first[GROUP / 8], second[GROUP / 8];
    memcpy(first, a, GROUP);
    memcpy(second, b, GROUP);
    return !((first[0] ^ second[0]) | (first[1] ^ second[1]) | (first[2] ^ second[2]) |
             (first[3] ^ second[3]));
}

static inline size_t hash_group(const uint8_t *bytes)
{
    return (word_of(bytes) + 3 * word_of(bytes + GROUP - PIXEL)) * UINT64_C(0x9e3779b97f4a7c15) >>
           (64 - HASH_BITS);
}

/* The repeat at `x` in a row of what lies at an offset into the pixels; of length 0 if it is none.
 */
static inline struct piece repeat_of(const struct coder *coder, size_t y, size_t x, size_t end,
                                     uint32_t offset)
{
    uint32_t row_size = (uint32_t)coder->row_size;
    const uint8_t *here = row_at(coder, y) + x, *there = row_at(coder, 0) + offset;
    size_t filter_bytes = y - offset / row_size; /* between the two */
    struct piece repeat = {0, (size_t)(here - there) + filter_bytes};
    size_t limit =
        repeat.distance - 1 < MAX_MATCH_DISTANCE ? MIN(end - x, row_size - offset % row_size) : 0;
    while (repeat.length + GROUP <= limit &&
           same_group(here + repeat.length, there + repeat.length))
        repeat.length += GROUP;
    return repeat;
}

/* One pixel, then its repeats. */
static inline struct piece *add_margin(struct piece *piece, size_t length)
{
    if (length > 0) {
        *piece++ = (struct piece){PIXEL, 0};
        *piece++ = (struct piece){length - PIXEL, PIXEL};
    }
    return piece;
}

/* Cuts a row into pieces, and returns their end. */
static inline const struct piece *find_pieces(struct coder *coder, size_t y)
{
    const uint8_t *first = row_at(coder, 0), *row = row_at(coder, y);
    struct stretch used = used_part(coder, y);
    struct piece *piece = add_margin(coder->pieces, used.start);
    size_t done = used.start;
    for (size_t x = done; x + GROUP <= used.end;) {
        uint32_t *seen = &coder->last_seen[hash_group(row + x)];
        struct piece repeat = {0};
        if (word_of(row + x) == word_of(first + *seen))
            repeat = repeat_of(coder, y, x, used.end, *seen);
        *seen = (uint32_t)(row + x - first);
        if (repeat.length == 0) {
            x += GROUP;
            continue;
        }
        *piece++ = (struct piece){x - done, 0};
        *piece++ = repeat;
        done = x += repeat.length;
    }
    *piece++ = (struct piece){used.end - done, 0};
    return add_margin(piece, coder->row_size - used.end);
}

/* The first match of a repeat. It leaves no rest that is too short for another. */
static inline struct token first_match(size_t distance, size_t length)
{
    size_t taken =
        length <= MAX_MATCH_LENGTH ? length : MIN(length - ISAL_DEF_MIN_MATCH, MAX_MATCH_LENGTH);
    return (struct token){(uint16_t)distance, (uint16_t)taken};
}

static inline void count_row(struct coder *coder, size_t y, struct isal_huff_histogram *counts)
{
    const struct piece *end = find_pieces(coder, y);
    const uint8_t *bytes = row_at(coder, y);
    for (const struct piece *piece = coder->pieces; piece < end; bytes += piece++->length) {
        for (size_t i = 0; !piece->distance && i < piece->length; i++)
            counts->lit_len_histogram[bytes[i]] += SAMPLED_ROWS;
        for (size_t left = piece->length; piece->distance && left > 0;) {
            struct token match = first_match(piece->distance, left);
            count_match(counts, match, SAMPLED_ROWS);
            left -= match.value;
        }
    }
}

static inline void begin_block(struct coder *coder, struct bit_stream *stream)
{
    struct isal_huff_histogram counts = {0};
    size_t count = coder->rows->count;
    for (size_t y = MIN(count, SAMPLED_ROWS) / 2; y < count; y += SAMPLED_ROWS)
        count_row(coder, y, &counts);

    /* So that zero's code is short, and a whole pixel's codes fit one put_bits(). */
    uint64_t total = ISAL_DEF_LIT_LEN_SYMBOLS;
    for (int i = 0; i < ISAL_DEF_LIT_LEN_SYMBOLS; i++)
        total += counts.lit_len_histogram[i];
    counts.lit_len_histogram[0] = MAX(counts.lit_len_histogram[0], total / 8);
    const struct isal_hufftables *codes = &coder->codes;
    huffman_begin(stream, &coder->codes, &counts, true);
    g_assert(3 * ISAL_DEF_MAX_CODE_LEN + codes->lit_table_sizes[0] <= 56);
    for (int i = 0; i < 256; i++) {
        coder->blue_codes[i] = codes->lit_table[i] | (uint32_t)codes->lit_table[0]
                                                         << codes->lit_table_sizes[i];
        coder->blue_sizes[i] = codes->lit_table_sizes[i] + codes->lit_table_sizes[0];
    }
}

static inline void put_pixels(struct bit_stream *out, const struct coder *coder,
                              const uint8_t *bytes, size_t length)
{
    const struct isal_hufftables *codes = &coder->codes;
    for (const uint8_t *end = bytes + length; bytes < end; bytes += PIXEL) {
        uint32_t word = word_of(bytes);
        if (G_UNLIKELY(word >> 24)) {
            for (int i = 0; i < PIXEL; i++)
                put_literal(out, codes, bytes[i]);
            continue;
        }
        size_t red = word & 255, green = word >> 8 & 255, blue = word >> 16;
        uint64_t bits = (uint64_t)coder->blue_codes[blue] << codes->lit_table_sizes[green] |
                        codes->lit_table[green];
        put_bits(out, bits << codes->lit_table_sizes[red] | codes->lit_table[red],
                 codes->lit_table_sizes[red] + codes->lit_table_sizes[green] +
                     coder->blue_sizes[blue]);
    }
}

static inline void put_row(struct bit_stream *stream, struct coder *coder, size_t y)
{
    const struct piece *end = find_pieces(coder, y);
    const uint8_t *bytes = row_at(coder, y);
    struct bit_stream out = *stream;
    put_literal(&out, &coder->codes, coder->filter);
    for (const struct piece *piece = coder->pieces; piece < end; bytes += piece++->length) {
        if (!piece->distance)
            put_pixels(&out, coder, bytes, piece->length);
        for (size_t left = piece->length; piece->distance && left > 0;) {
            struct token match = first_match(piece->distance, left);
            put_match(&out, &coder->codes, match);
            left -= match.value;
        }
    }
    *stream = out;
}

/* The Adler-32 after one more byte and then so many zeroes. */
static inline uint32_t adler_after(uint32_t adler, uint8_t byte, size_t zeroes)
{
    uint32_t low = ((adler & 0xffff) + byte) % ADLER_MODULUS;
    return (uint32_t)(((adler >> 16) + (zeroes + 1) * low) % ADLER_MODULUS) << 16 | low;
}

static inline uint32_t adler_after_row(uint32_t adler, const struct coder *coder, size_t y)
{
    struct stretch used = used_part(coder, y);
    adler = libdeflate_adler32(adler_after(adler, coder->filter, used.start),
                               row_at(coder, y) + used.start, used.end - used.start);
    return used.end < coder->row_size ? adler_after(adler, 0, coder->row_size - used.end - 1)
                                      : adler;
}

WITH_AVX2 uint32_t painted_deflate(const struct pixel_rows *rows, struct bit_stream *stream)
{
    size_t size = rows->width * PIXEL;
    g_autofree struct piece *pieces = g_new(struct piece, 2 * (size / GROUP) + 5);
    struct coder coder = {rows, size, choose_filter(rows), .pieces = pieces};
    filter_rows(&coder);
    begin_block(&coder, stream);
    uint32_t adler = 1;
    for (size_t y = 0; y < rows->count; y++) {
        put_row(stream, &coder, y);
        adler = adler_after_row(adler, &coder, y);
    }
    huffman_end(stream, &coder.codes);
    return adler;
}
