/* The files of one map, found among those that came with it. */
#ifndef ISOBAKE_FORMATS_TILED_SOURCES_H
#define ISOBAKE_FORMATS_TILED_SOURCES_H

#include "base/bundle.h"
#include "formats/tiled/document.h"

struct sources {
    const struct bundle *files;
    struct bundle *used; /* the map, then each file that was found, once */
    GHashTable *found;   /* struct bundle_file by referrer and reference */
    GHashTable *is_used; /* of struct bundle_file */
    size_t budget;       /* for elements */
};

/* `map` is one of `files`, which must outlive the sources. */
struct sources sources_new(const struct bundle *files, const struct bundle_file *map);
void sources_clear(struct sources *sources);

const struct bundle_file *sources_find(struct sources *sources, const struct bundle_file *referrer,
                                       const char *reference, struct error *err);
/* Fails unless the file is of that `kind`: "map", "tileset" or "template". */
struct element *sources_parse(struct sources *sources, const struct bundle_file *file,
                              const char *kind, struct error *err);

#endif
