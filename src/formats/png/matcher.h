/* Finds the repeats in indexed scanlines of tile art. A general compressor takes the nearest match,
 * which in a texture of few colours is a short one. The tile grid says where the long ones are. */
#ifndef ISOBAKE_FORMATS_PNG_MATCHER_H
#define ISOBAKE_FORMATS_PNG_MATCHER_H

#include "formats/png/huffman.h"
#include "world/raster.h"

enum { MATCHER_HASH_BITS = 12 };

/* Set the first five fields, and zero the rest. */
struct matcher {
    const uint8_t *scanlines;
    size_t size;
    size_t stride;
    struct tile_spacing spacing;
    struct bounds clip; /* from the first pixel; all outside is zero */
    size_t position;
    uint16_t last_seen[1 << MATCHER_HASH_BITS]; /* places, by a hash of the bytes there */
};

/* Whether, by a sample, enough tiles equal a neighbour. If not, ISA-L is quicker and as good. */
bool matcher_pays(const struct matcher *matcher);

/* The next tokens, at most `capacity` of them. Returns 0 at the end. */
size_t matcher_next(struct matcher *matcher, struct token *tokens, size_t capacity);

#endif
