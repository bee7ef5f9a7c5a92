/* A map on disk as a zone, and the flags that say how it is read. */
#ifndef ISOBAKE_CLI_MAP_FILE_H
#define ISOBAKE_CLI_MAP_FILE_H

#include "world/import_options.h"
#include "world/zone.h"

struct map_options {
    struct import_options import;
    char *biome, *biome_folder; /* both may be NULL */
};

/* --native, --strict and --hide. Like the next, it fills what it is given as it is parsed. */
GOptionGroup *import_option_group(struct import_options *options);
/* --biome and --biomes. */
GOptionGroup *biome_option_group(struct map_options *options);
void map_options_clear(struct map_options *options);

/* A Tiled map with the files that it refers to, a zip of those, or a grid. gather_files()
 * explains `place` and `disk_paths`. Appends strings (g_free) to `warnings`, which may be NULL. */
struct zone *map_file_read(const char *path, const char *place, const struct map_options *options,
                           GPtrArray *disk_paths, GPtrArray *warnings, struct error *err);

#endif
