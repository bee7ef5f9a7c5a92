#include "formats/png/huffman.h"

#include "base/vectors.h"

G_STATIC_ASSERT(IGZIP_DECODE_OFFSET == 0); /* `dcodes` has every distance symbol */

void huffman_begin(struct bit_stream *stream, struct isal_hufftables *codes,
                   struct isal_huff_histogram *counts, bool is_sample)
{
    counts->lit_len_histogram[END_OF_BLOCK] = 1;
    if ((is_sample ? isal_create_hufftables : isal_create_hufftables_subset)(codes, counts) != 0)
        g_error("ISA-L could not build a Huffman code");
    codes->deflate_hdr[0] &= ~1U; /* not the final block */
    for (uint32_t i = 0; i < codes->deflate_hdr_count; i++)
        put_bits(stream, codes->deflate_hdr[i], 8);
    put_bits(stream, codes->deflate_hdr[codes->deflate_hdr_count], codes->deflate_hdr_extra_bits);
}

void huffman_end(struct bit_stream *stream, const struct isal_hufftables *codes)
{
    put_bits(stream, codes->lit_table[END_OF_BLOCK], codes->lit_table_sizes[END_OF_BLOCK]);
}

/* Literals and lengths on one scale, so that nothing branches on which a token is: a coin toss. */
static inline unsigned slot_of(struct token token)
{
    return token.value + (token.distance != 0) * 256;
}

enum { SLOTS = 256 + MAX_MATCH_LENGTH + 1, FIRST_MATCH_SLOT = 256 + ISAL_DEF_MIN_MATCH };

static inline void count_tokens(struct isal_huff_histogram *counts, const struct token *tokens,
                                size_t count)
{
    uint32_t slots[SLOTS] = {0};
    uint32_t distances[32] = {0}; /* a literal's is past the real ones */
    for (size_t i = 0; i < count; i++) {
        slots[slot_of(tokens[i])]++;
        distances[split((uint16_t)(tokens[i].distance - 1), 2).symbol]++;
    }
    for (unsigned slot = 0; slot < 256; slot++)
        counts->lit_len_histogram[slot] = slots[slot];
    for (unsigned slot = FIRST_MATCH_SLOT; slot < SLOTS; slot++)
        counts->lit_len_histogram[length_symbol(slot - 256)] += slots[slot];
    for (int i = 0; i < ISAL_DEF_DIST_SYMBOLS; i++)
        counts->dist_histogram[i] = distances[i];
}

WITH_AVX2 void huffman_block(struct bit_stream *stream, const struct token *tokens, size_t count)
{
    struct isal_huff_histogram counts = {0};
    count_tokens(&counts, tokens, count);
    struct isal_hufftables codes;
    huffman_begin(stream, &codes, &counts, false);

    uint32_t slots[SLOTS]; /* code << 5 | bits */
    for (int i = 0; i < 256; i++)
        slots[i] = (uint32_t)codes.lit_table[i] << 5 | codes.lit_table_sizes[i];
    memcpy(slots + FIRST_MATCH_SLOT, codes.len_table, sizeof codes.len_table);
    uint32_t distances[32] = {0};
    for (int i = 0; i < ISAL_DEF_DIST_SYMBOLS; i++)
        distances[i] = (uint32_t)codes.dcodes[i] << 5 | codes.dcodes_sizes[i];

    struct bit_stream out = *stream;
    for (const struct token *token = tokens; token < tokens + count; token++) {
        unsigned back = (uint16_t)(token->distance - 1);
        struct split distance = split(back, 2);
        unsigned extra_bits = distance.extra_bits & -(unsigned)(token->distance != 0);
        uint32_t first = slots[slot_of(*token)], second = distances[distance.symbol];
        uint64_t extra = back & ((1U << extra_bits) - 1);
        put_bits(&out, first >> 5 | (second >> 5 | extra << second % 32) << first % 32,
                 first % 32 + second % 32 + extra_bits);
    }
    *stream = out;
    huffman_end(stream, &codes);
}

/* An empty stored block: its header, padding, and its length with that length's complement. */
void huffman_finish(struct bit_stream *stream, bool last)
{
    put_bits(stream, last, 3);
    put_bits(stream, 0, -stream->pending_bits % 8);
    put_bits(stream, UINT32_C(0xffff0000), 32);
}
