/* The colours of an art, as long as they fit an indexed PNG. */
#ifndef ISOBAKE_WORLD_PALETTE_H
#define ISOBAKE_WORLD_PALETTE_H

#include "world/sprite.h"

enum { PALETTE_SIZE = 256 };

struct palette {
    struct pixel colours[PALETTE_SIZE]; /* the first is transparent */
    int count;
};

void palette_init(struct palette *palette);
/* Adds the sprite's colours, and gives its `indices` (g_free). NULL if it blends, or they do not
 * fit. */
uint8_t *palette_index(struct palette *palette, const struct sprite *sprite);

#endif
