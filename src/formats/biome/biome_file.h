/* Biome files: JSON that gives each tile a code, a name, and colours or a PNG sprite. */
#ifndef ISOBAKE_FORMATS_BIOME_BIOME_FILE_H
#define ISOBAKE_FORMATS_BIOME_BIOME_FILE_H

#include <glib.h>
#include <jansson.h>

#include "world/biome.h"

/* From the one JSON file in `files` and the images that it names. */
struct biome *biome_read(const char *name, struct bundle *files, struct error *err);

/* {name, tiles: [{code, name, ...}], ...}, in a form that biome_read() takes back. */
json_t *biome_describe(const struct biome *biome);

/* The built-in biomes, with each NAME.json in `folder` (NULL for none) added or put in its
 * namesake's place. The array releases its biomes. */
GPtrArray *biomes_load(const char *folder, struct error *err);

#endif
