/* Tiled's maps, in and out. */
#ifndef ISOBAKE_FORMATS_TILED_TILED_H
#define ISOBAKE_FORMATS_TILED_TILED_H

#include <glib.h>

#include "world/zone.h"

/* The map among `files` as a prepared, unnamed zone. `entry` is the map's path; NULL finds the only
 * map there. The zone's source is the map and the files that it uses; reading that again with the
 * zone's options gives the same zone. It shares what `shelf`, which may be NULL, has already.
 * Appends a string (g_free) to `warnings`, which may be NULL, for each thing that is forgiven or
 * left out. Never touches the disk. */
struct zone *tiled_read(const struct bundle *files, const char *entry,
                        const struct import_options *options, struct shelf *shelf,
                        GPtrArray *warnings, struct error *err);

/* Whether the file is a Tiled map, by its content. */
bool tiled_is_map(const struct bytes *content);

/* Appends the paths (g_free), as written, of the files that a map, tileset or template names. */
bool tiled_references(const char *path, const struct bytes *content, GPtrArray *references,
                      struct error *err);

/* A zip that opens in Tiled and shows the zone as it is now. */
struct bytes *tiled_export(const struct zone *zone, struct error *err);

#endif
