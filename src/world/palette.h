/* The colours of an art, as long as they fit an indexed PNG. One thread adds at a time; any may
 * read the first `count` colours. */
#ifndef ISOBAKE_WORLD_PALETTE_H
#define ISOBAKE_WORLD_PALETTE_H

#include "world/sprite.h"

enum { PALETTE_SIZE = 256 };

struct palette {
    struct pixel colours[PALETTE_SIZE]; /* the first is transparent */
    atomic_int count;
};

void palette_init(struct palette *palette);
/* Gives the sprite its `indices`, unless it blends or its colours do not fit. */
void palette_index(struct palette *palette, struct sprite *sprite);

#endif
