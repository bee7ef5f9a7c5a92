/* The files of one map, found among those that came with it. */
#ifndef ISOBAKE_FORMATS_TILED_SOURCES_H
#define ISOBAKE_FORMATS_TILED_SOURCES_H

#include "base/bundle.h"
#include "base/shelf.h"
#include "formats/tiled/document.h"

struct sources {
    const struct bundle *files;
    struct shelf *shelf;
    struct bundle *used; /* the map, then each file that was found, once; with the shelf's bytes */
    GHashTable *shares;  /* of those bytes, by struct bundle_file */
    GHashTable *found;   /* struct bundle_file by referrer and reference; NULL if it is missing */
    size_t budget;       /* for elements */
};

/* `map` is one of `files`, which must outlive the sources. Without a shelf, they have a new one. */
struct sources sources_new(const struct bundle *files, const struct bundle_file *map,
                           struct shelf *shelf);
void sources_clear(struct sources *sources);

/* Fails with ERROR_NOT_FOUND if the file is missing, which its caller may forgive. */
const struct bundle_file *sources_find(struct sources *sources, const struct bundle_file *referrer,
                                       const char *reference, struct error *err);
/* The shelf's struct bytes with the file's content, retained. The file may be any. */
struct share *sources_share(const struct sources *sources, const struct bundle_file *file);
/* Makes the files that were used parts of `whole`. */
void sources_add_files(const struct sources *sources, struct share *whole);
/* Fails unless the file is of that `kind`: "map", "tileset" or "template". */
struct element *sources_parse(struct sources *sources, const struct bundle_file *file,
                              const char *kind, struct error *err);

#endif
