/* Maps on disk, each with the zone that it becomes. */
#ifndef ISOBAKE_CLI_MAP_LIST_H
#define ISOBAKE_CLI_MAP_LIST_H

#include <glib.h>

#include "base/error.h"

struct listed_map {
    char *path, *absolute, *zone;
    const char *rival; /* the path of another map that asks for the same zone, or NULL */
};

/* Of struct listed_map pointers, which it owns. */
GPtrArray *map_list_new(void);

/* With no `zone`, it is named after the file: "Old Town.tmx" becomes "Old-Town". A file
 * that is listed already is passed over. */
void map_list_add(GPtrArray *maps, const char *path, const char *zone);

/* Adds the Tiled maps in or below `folder` in the order of their paths, or its grids if it has
 * no Tiled map; it fails if it has neither. Passes over hidden names, links to folders, packs and
 * node_modules. Appends the absolute path (g_free) of each folder that it reads to `folders`, which
 * may be NULL. */
bool map_list_add_folder(GPtrArray *maps, const char *folder, GPtrArray *folders,
                         struct error *err);

/* Call it once the list is whole. Maps of one name gain the folders that tell them apart, so that
 * "cave/town.tmx" becomes "cave-town"; those that still share a zone become rivals. */
void map_list_tell_apart(GPtrArray *maps);

/* Fails unless the zone's name is valid, and this map's alone. */
bool listed_map_check(const struct listed_map *map, struct error *err);

#endif
