/* What art.c and art_tiles.c share. */
#ifndef ISOBAKE_WORLD_ART_PARTS_H
#define ISOBAKE_WORLD_ART_PARTS_H

#include "world/art.h"
#include "world/palette.h"

/* The definitions, which all arts of one identity share. */
struct art_tiles {
    struct hash identity;
    struct sprite_maker maker;
    GPtrArray *names; /* by id: NULL where there is no tile, and "" for one with no name */
    GHashTable *ids;  /* by folded name */
    GArray *tilesets;
    GStringChunk *strings;
    struct bounds reach;
};

struct cell_sprite {
    uint32_t cell;
    const struct sprite *sprite; /* NULL in a free slot */
};

struct art {
    struct share *share; /* its own. The first part holds `tiles`, and the others its sprites */
    struct art_tiles *tiles;
    /* Every cell of every bake is looked up here, which a GHashTable would slow. Open addressing,
     * and at most half full. */
    struct cell_sprite *slots;
    unsigned slot_bits;
    size_t cell_count;
    struct bounds reach_in_use;
    struct palette palette;
    struct sprite_cost cost;
};

struct share *art_tiles_new(struct hash identity, const struct sprite_maker *maker);

#endif
