/* A picture ready to draw: trimmed, cut into runs, and placed relative to an anchor, which for a
 * tile's art is the tile's centre. Immutable once its art has it; any thread. */
#ifndef ISOBAKE_WORLD_SPRITE_H
#define ISOBAKE_WORLD_SPRITE_H

#include <stdatomic.h>

#include "base/hash.h"
#include "world/geometry.h"
#include "world/image.h"

enum {
    MAX_SPRITE_LEVEL = 4, /* at 1/16 a tile is 4x2, the last size with whole-pixel steps */
};

/* Neighbouring pixels of a row, none of them transparent. */
struct run {
    uint16_t start, length;
    bool opaque; /* else each pixel is blended, whatever its alpha */
};

struct sprite {
    struct scene_rect rect; /* of `pixels`, from the anchor; 0x0 if all is transparent */
    struct bounds bounds;   /* of the visible pixels, from the anchor */
    struct hash hash;       /* of the pixels and their place */
    bool blends;            /* some pixel is partly transparent */
    struct pixel *pixels;   /* rect.width * rect.height */
    uint8_t *indices;       /* the same in its art's palette, or NULL if they do not fit there */
    struct run *runs;
    uint32_t *row_runs; /* row y has runs[row_runs[y]] up to runs[row_runs[y + 1]] */
    _Atomic(struct sprite *) reduced[MAX_SPRITE_LEVEL];
    const struct sprite *original; /* NULL unless it borrows all but its indices from that one */
};

/* Copies `image`, whose top left corner lies at `corner` from the anchor. */
struct sprite *sprite_new(const struct image *image, struct scene_pos corner);
/* The same picture for one palette. Takes over `indices`; `original` must outlive it. */
struct sprite *sprite_with_indices(const struct sprite *original, uint8_t *indices);
/* Accepts NULL. */
void sprite_free(struct sprite *sprite);
/* Its memory, with room for indices and reductions. */
size_t sprite_bytes(const struct sprite *sprite);

/* Whether a visible pixel lies in `region` when the anchor is at `at`. Exact. */
bool sprite_reaches(const struct sprite *sprite, struct scene_pos at, struct bounds region);

/* The sprite at 1 / 2^level, anchor included; level 0 is itself. Box-filtered, except that sprites
 * which together cover the ground still do. Made on first use; lives as long as `sprite`. */
const struct sprite *sprite_reduced(const struct sprite *sprite, int level);

#endif
