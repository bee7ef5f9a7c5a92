/* Whether a tile's art is ground, which actors walk on, or stands up and may hide them. */
#ifndef ISOBAKE_WORLD_RISE_H
#define ISOBAKE_WORLD_RISE_H

#include "world/zone.h"

/* How many pixels the sprite's solid part stands above its tile's upper edges; 0 for ground. */
int rise_above_tile(const struct zone *zone, const struct sprite *sprite);

#endif
