/* The files of an export, under paths that are safe to unpack. */
#ifndef ISOBAKE_FORMATS_TILED_EXPORT_H
#define ISOBAKE_FORMATS_TILED_EXPORT_H

#include "world/zone.h"

/* The files that the zone was imported from, with its cells as they are now. */
struct bundle *export_source(const struct zone *zone, struct error *err);
/* A new map, with the zone's biome as a collection of images. */
struct bundle *export_biome(const struct zone *zone);

#endif
