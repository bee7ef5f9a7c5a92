#include "formats/png/huffman.h"

#include <glib.h>
#include <isa-l/igzip_lib.h>
#include <string.h>

enum { END_OF_BLOCK = 256, FIRST_LENGTH_SYMBOL = 257, LONGEST_LENGTH_SYMBOL = 285 };

G_STATIC_ASSERT(IGZIP_DECODE_OFFSET == 0); /* `dcodes` has every distance symbol */

/* At most 56 bits at a time. */
static inline void put(struct bit_stream *stream, uint64_t bits, unsigned count)
{
    stream->pending |= bits << stream->pending_bits;
    stream->pending_bits += count;
    uint64_t word = GUINT64_TO_LE(stream->pending);
    memcpy(stream->next, &word, sizeof word);
    stream->next += stream->pending_bits / 8;
    stream->pending >>= stream->pending_bits & ~7U;
    stream->pending_bits %= 8;
}

/* Deflate codes a number by its leading bits, and appends the rest as they are. */
struct split {
    unsigned symbol, extra_bits;
};

static inline struct split split(unsigned number, unsigned leading_bits)
{
    unsigned extra_bits = g_bit_storage(number | 1U << (leading_bits - 1)) - leading_bits;
    return (struct split){(extra_bits << (leading_bits - 1)) + (number >> extra_bits), extra_bits};
}

static inline unsigned length_symbol(unsigned length)
{
    return length == MAX_MATCH_LENGTH
               ? LONGEST_LENGTH_SYMBOL
               : FIRST_LENGTH_SYMBOL + split(length - ISAL_DEF_MIN_MATCH, 3).symbol;
}

static void build_codes(struct isal_hufftables *codes, const struct token *tokens, size_t count)
{
    struct isal_huff_histogram counts = {.lit_len_histogram[END_OF_BLOCK] = 1};
    for (const struct token *token = tokens; token < tokens + count; token++) {
        /* With no branch, which would be a coin toss. */
        unsigned is_match = token->distance != 0;
        unsigned symbols[] = {token->value, length_symbol(token->value)};
        counts.lit_len_histogram[symbols[is_match]]++;
        counts.dist_histogram[split(token->distance - is_match, 2).symbol] += is_match;
    }
    if (isal_create_hufftables_subset(codes, &counts) != 0)
        g_error("ISA-L could not build a Huffman code");
}

static inline void put_match(struct bit_stream *stream, const struct isal_hufftables *codes,
                             struct token match)
{
    uint32_t length = codes->len_table[match.value - ISAL_DEF_MIN_MATCH]; /* code << 5 | bits */
    struct split distance = split(match.distance - 1U, 2);
    unsigned code_bits = codes->dcodes_sizes[distance.symbol];
    uint64_t extra = (match.distance - 1U) & ((1U << distance.extra_bits) - 1);
    put(stream, length >> 5 | (codes->dcodes[distance.symbol] | extra << code_bits) << length % 32,
        length % 32 + code_bits + distance.extra_bits);
}

void huffman_block(struct bit_stream *stream, const struct token *tokens, size_t count)
{
    struct isal_hufftables codes;
    build_codes(&codes, tokens, count);
    struct bit_stream out = *stream; /* a copy can live in registers */

    codes.deflate_hdr[0] &= ~1U; /* not the final block */
    for (uint32_t i = 0; i < codes.deflate_hdr_count; i++)
        put(&out, codes.deflate_hdr[i], 8);
    put(&out, codes.deflate_hdr[codes.deflate_hdr_count], codes.deflate_hdr_extra_bits);

    for (const struct token *token = tokens; token < tokens + count; token++) {
        if (token->distance == 0)
            put(&out, codes.lit_table[token->value], codes.lit_table_sizes[token->value]);
        else
            put_match(&out, &codes, *token);
    }
    put(&out, codes.lit_table[END_OF_BLOCK], codes.lit_table_sizes[END_OF_BLOCK]);
    *stream = out;
}

/* An empty stored block: its header, padding, and its length with that length's complement. */
void huffman_finish(struct bit_stream *stream, bool last)
{
    put(stream, last, 3);
    put(stream, 0, -stream->pending_bits % 8);
    put(stream, UINT32_C(0xffff0000), 32);
}
