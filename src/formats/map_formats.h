/* The kinds of file that a zone is read from: how each is known, read and written. */
#ifndef ISOBAKE_FORMATS_MAP_FORMATS_H
#define ISOBAKE_FORMATS_MAP_FORMATS_H

#include "formats/grids.h"
#include "world/import_options.h"

struct map_reading {
    const struct bundle *files;
    const char *entry;               /* a path; NULL takes the only file, or else the only map */
    const struct map_format *format; /* NULL goes by the file's content and name */
    /* For grids. */
    const char *biome; /* if the file names none; NULL is the default */
    struct biome_lookup biomes;
    int64_t width, height; /* of raw bytes */
    struct replaced_layer replaced;
    /* For Tiled's maps. */
    struct import_options options;
    struct shelf *shelf; /* NULL shares nothing */

    GPtrArray *warnings; /* gains a string (g_free) for each; may be NULL */
};

struct map_format {
    /* Both NULL-ended. The first of each is the one to write. */
    const char *suffixes[4];
    const char *media_types[5];
    const char *starts[3]; /* what such a file may start with, past blanks */
    struct zone *(*read)(const struct map_reading *reading, const struct bundle_file *file,
                         struct error *err);
    grid_writer *write; /* NULL unless it holds one layer's cells */
};

enum { MAP_JSON, MAP_RAW, MAP_CSV, MAP_XML, MAP_ZIP, MAP_FORMATS };

extern const struct map_format map_formats[MAP_FORMATS];

/* These two ignore letter case, and give NULL if there is none. */
const struct map_format *map_format_of_type(const char *media_type);
const struct map_format *map_format_of_path(const char *path);
/* What a file starts as, or else what its name says, or else CSV. It may still be broken. */
const struct map_format *map_format_of_file(const char *path, const struct bytes *content);

/* A prepared, unnamed zone. Never touches the disk. */
struct zone *map_read(const struct map_reading *reading, struct error *err);

#endif
