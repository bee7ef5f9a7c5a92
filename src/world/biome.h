/* A named set of tiles for zones that are plain grids of codes. Immutable; any thread. */
#ifndef ISOBAKE_WORLD_BIOME_H
#define ISOBAKE_WORLD_BIOME_H

#include "base/bundle.h"
#include "world/art.h"
#include "world/limits.h"

#define DEFAULT_BIOME "dungeon"

struct biome {
    gatomicrefcount refs;
    char name[MAX_NAME + 1];
    struct art *art;       /* ids 0 to 255, each with its sprite made */
    struct bundle *source; /* what it was read from */
};

/* Retains the art and the source. */
struct biome *biome_new(const char *name, struct art *art, struct bundle *source);
/* Both accept NULL. */
struct biome *biome_retain(struct biome *biome);
void biome_release(struct biome *biome);

#endif
