/* A zone with other edges. */
#ifndef ISOBAKE_FORMATS_RESIZE_H
#define ISOBAKE_FORMATS_RESIZE_H

#include "world/zone.h"

/* A prepared copy of what `area`, which may reach outside the zone, holds. Objects and images keep
 * their places among the tiles, and `origin` moves with the area. */
struct zone *zone_resize(const struct zone *zone, struct tile_rect area, struct error *err);

#endif
