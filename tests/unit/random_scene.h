/* Zones for the renderer's tests. All have their chunks indexed. */
#ifndef ISOBAKE_TESTS_RANDOM_SCENE_H
#define ISOBAKE_TESTS_RANDOM_SCENE_H

#include <glib.h>

#include "world/zone.h"

enum { TILE_FLOOR = 1, TILE_WALL = 2, TILE_WATER = 4, TILE_BOSS_GATE = 7 };

/* In the default biome. */
struct zone *filled_scene(int width, int height, uint32_t cell, int chunk_size);
/* Any of the default biome's tiles anywhere. */
struct zone *random_scene(GRand *random, int width, int height, int chunk_size);
/* Like an imported map: large, translucent and many-coloured sprites, on five layers. Layer 1 is
 * offset, 2 holds faded props, 3 is tinted and 4 is hidden. */
struct zone *random_painted_scene(GRand *random, int width, int height, int chunk_size);

/* Both give a changed copy, and append the dirty chunks to `dirty`, which may be NULL. */
struct zone *scene_with_cell(const struct zone *zone, int layer, struct tile_pos at, uint32_t cell,
                             GArray *dirty);
/* Half of the edits lie on a chunk's edge. */
struct zone *scene_with_random_edits(GRand *random, const struct zone *zone, int count,
                                     GArray *dirty);

#endif
