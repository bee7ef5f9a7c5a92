/* What a game needs to draw a zone by itself: which sprites, in which tints, and where each is
 * packed. docs/atlas.md explains the words. It holds no pixels of its own. Immutable; any thread.
 */
#ifndef ISOBAKE_WORLD_ATLAS_H
#define ISOBAKE_WORLD_ATLAS_H

#include "world/packer.h"
#include "world/zone.h"

enum { NO_SPRITE = -1, NO_LOOK = -1, EVERY_LOOK = -1 };

struct atlas_sprite {
    const struct sprite *sprite;
    struct pixel tint;
    int rise; /* above the ground that it stands on; 0 if it is ground */
    struct slot slot;
};

struct atlas_frame {
    int sprite; /* or NO_SPRITE */
    int milliseconds;
};

/* A stretch of the atlas's frames. What does not move has one at most. */
struct reel {
    guint first, count;
};

struct atlas_tile {
    uint32_t cell;
    struct reel reel;
};

struct atlas_prop {
    const struct prop *prop;
    struct reel reel;
};

/* The tiles of the layers that have one tint. */
struct atlas_look {
    struct pixel tint;
    GArray *tiles; /* struct atlas_tile, by cell */
};

struct atlas_layer {
    int look;      /* NO_LOOK unless it draws tiles */
    GArray *props; /* struct atlas_prop, in drawing order */
};

enum atlas_kind { ATLAS_OF_ZONE, ATLAS_OF_TILES, ATLAS_OF_BIOME };

struct atlas {
    enum atlas_kind kind;
    const struct zone *zone; /* retained */
    GArray *sheets;          /* struct sheet */
    GArray *sprites;         /* struct atlas_sprite */
    GArray *frames;          /* struct atlas_frame */
    GArray *looks;           /* struct atlas_look */
    struct atlas_layer *layers;
    struct sprite_batch batch; /* holds the sprites that the zone does not */
};

/* With the sprites that its visible layers use. A biome's zone has all the biome's, and so the very
 * sheets of atlas_of_biome(). */
struct atlas *atlas_of_zone(const struct zone *zone, struct error *err);
/* With the sprites of just those cells, which the zone need not use, in one look or in all.
 * Cells that its art lacks are left out. */
struct atlas *atlas_of_tiles(const struct zone *zone, const uint32_t *cells, size_t count, int look,
                             struct error *err);
/* In each look, with the unflipped tiles that atlas_of_zone() lacks there. */
struct atlas *atlas_of_unused(const struct zone *zone, struct error *err);
/* Of the biome that the zone is in, without the zone's cells. */
struct atlas *atlas_of_biome(const struct zone *zone, struct error *err);
/* Accepts NULL. */
void atlas_free(struct atlas *atlas);

/* A hash of all that decides the sheet's pixels. */
struct hash atlas_sheet_version(const struct atlas *atlas, int sheet);
/* Changes with anything that decides a zone's looks, but not with its cells. */
struct hash atlas_art_version(const struct zone *zone);

#endif
