/* Zones for the renderer's tests. */
#ifndef ISOBAKE_TESTS_RANDOM_SCENE_H
#define ISOBAKE_TESTS_RANDOM_SCENE_H

#include <glib.h>

#include "world/cut.h"
#include "world/zone.h"

enum { TILE_FLOOR = 1, TILE_WALL = 2, TILE_WATER = 4, TILE_BOSS_GATE = 7 };

/* In the default biome. */
struct zone *filled_scene(int width, int height, uint32_t cell);
/* Any of the default biome's tiles anywhere. */
struct zone *random_scene(GRand *random, int width, int height);
/* Like an imported map: large, translucent and many-coloured sprites, on five layers. Layer 1 is
 * offset, 2 holds faded props, 3 is tinted and 4 is hidden. */
struct zone *random_painted_scene(GRand *random, int width, int height);

/* Both give a changed copy. */
struct zone *scene_with_cell(const struct zone *zone, int layer, struct tile_pos at, uint32_t cell);
/* Half of the edits lie on the edge of a small diamond. */
struct zone *scene_with_random_edits(GRand *random, const struct zone *zone, int count);

enum { TEST_CUTS = 3 };
/* Diamonds of 16 tiles and of 8, and squares. */
extern const struct cut test_cuts[TEST_CUTS];

/* The chunk's PNG file. */
struct bytes *baked(const struct zone *zone, struct cut cut, struct chunk_pos chunk);

int64_t cells_changed(const struct zone *before, const struct zone *after);
/* chunks_after_edit(), for a copy of their zone with other cells. */
struct chunks *chunks_of_edited(const struct chunks *before, const struct zone *after,
                                GArray *dirty);

#endif
