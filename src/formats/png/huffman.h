/* Deflate blocks (RFC 1951) from literals and matches, in codes that ISA-L builds. */
#ifndef ISOBAKE_FORMATS_PNG_HUFFMAN_H
#define ISOBAKE_FORMATS_PNG_HUFFMAN_H

#include <glib.h>
#include <isa-l/igzip_lib.h>
#include <stdbool.h>
#include <string.h>

enum { MAX_MATCH_LENGTH = 258, MAX_MATCH_DISTANCE = 32768 };
enum { END_OF_BLOCK = 256, FIRST_LENGTH_SYMBOL = 257, LONGEST_LENGTH_SYMBOL = 285 };

struct token {
    uint16_t distance; /* 0 for a literal */
    uint16_t value;    /* the match's length, or the literal */
};

/* The output needs room for 6 bytes a match, 2 a literal and 400 a block. A copy in a local
 * variable can live in registers. */
struct bit_stream {
    uint8_t *next;
    uint64_t pending;
    unsigned pending_bits;
};

/* At most 56 bits at a time. */
static inline void put_bits(struct bit_stream *stream, uint64_t bits, unsigned count)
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

static inline void count_match(struct isal_huff_histogram *counts, struct token match,
                               unsigned times)
{
    counts->lit_len_histogram[length_symbol(match.value)] += times;
    counts->dist_histogram[split(match.distance - 1U, 2).symbol] += times;
}

static inline void put_literal(struct bit_stream *stream, const struct isal_hufftables *codes,
                               uint8_t literal)
{
    put_bits(stream, codes->lit_table[literal], codes->lit_table_sizes[literal]);
}

static inline void put_match(struct bit_stream *stream, const struct isal_hufftables *codes,
                             struct token match)
{
    uint32_t length = codes->len_table[match.value - ISAL_DEF_MIN_MATCH]; /* code << 5 | bits */
    struct split distance = split(match.distance - 1U, 2);
    unsigned code_bits = codes->dcodes_sizes[distance.symbol];
    uint64_t extra = (match.distance - 1U) & ((1U << distance.extra_bits) - 1);
    put_bits(stream,
             length >> 5 | (codes->dcodes[distance.symbol] | extra << code_bits) << length % 32,
             length % 32 + code_bits + distance.extra_bits);
}

/* Starts a block, with codes for those counts. Unless they are just a sample, a literal that was
 * not counted gets no code. */
void huffman_begin(struct bit_stream *stream, struct isal_hufftables *codes,
                   struct isal_huff_histogram *counts, bool is_sample);
void huffman_end(struct bit_stream *stream, const struct isal_hufftables *codes);
/* A whole block. */
void huffman_block(struct bit_stream *stream, const struct token *tokens, size_t count);
/* Ends on a whole byte. Unless this is the `last`, more blocks may follow. */
void huffman_finish(struct bit_stream *stream, bool last);

#endif
