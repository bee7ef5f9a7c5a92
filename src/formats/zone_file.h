/* A zone from files of any kind that is read, told apart by their content. */
#ifndef ISOBAKE_FORMATS_ZONE_FILE_H
#define ISOBAKE_FORMATS_ZONE_FILE_H

#include "base/bundle.h"
#include "formats/grids.h"

enum file_syntax { SYNTAX_XML, SYNTAX_JSON, SYNTAX_OTHER };

/* What a file starts as, or else what its name says; it may still be broken. */
enum file_syntax file_syntax(const char *path, const struct bytes *content);

/* A prepared, unnamed zone from a Tiled map with its files, a JSON grid or a CSV grid. `entry` is
 * its path among `files`; NULL takes the only file, or else the only map. `biome` is for a grid
 * that names none; NULL is the default. Appends a string (g_free) to `warnings`, which may be NULL,
 * for each thing that is left out. Never touches the disk. */
struct zone *zone_file_read(const struct bundle *files, const char *entry, const char *biome,
                            struct biome_lookup biomes, GPtrArray *warnings, struct error *err);

#endif
