/* The demo zone: rooms, corridors, water, lava and a boss arena, in the built-in tile codes. */
#ifndef ISOBAKE_WORLD_DEMO_H
#define ISOBAKE_WORLD_DEMO_H

#include "world/zone.h"

enum { DEMO_WIDTH = 120, DEMO_HEIGHT = 90, DEMO_SEED = 1 };

/* Prepared. The same seed gives the same zone on every machine. Fails if the biome lacks a code. */
struct zone *demo_zone(const struct biome *biome, uint32_t seed, struct error *err);

#endif
