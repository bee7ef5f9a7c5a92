/* Deflate blocks (RFC 1951) from literals and matches, in codes that ISA-L builds. */
#ifndef ISOBAKE_FORMATS_PNG_HUFFMAN_H
#define ISOBAKE_FORMATS_PNG_HUFFMAN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MAX_MATCH_LENGTH = 258, MAX_MATCH_DISTANCE = 32768 };

struct token {
    uint16_t distance; /* 0 for a literal */
    uint16_t value;    /* the match's length, or the literal */
};

/* The output needs room for 6 bytes a match, 2 a literal and 400 a block. */
struct bit_stream {
    uint8_t *next;
    uint64_t pending;
    unsigned pending_bits;
};

void huffman_block(struct bit_stream *stream, const struct token *tokens, size_t count);
/* Ends on a whole byte. Unless this is the `last`, more blocks may follow. */
void huffman_finish(struct bit_stream *stream, bool last);

#endif
