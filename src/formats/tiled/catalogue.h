/* All the tiles of a map by their global ids, and the art that draws them on the 64x32 grid. */
#ifndef ISOBAKE_FORMATS_TILED_CATALOGUE_H
#define ISOBAKE_FORMATS_TILED_CATALOGUE_H

#include "formats/tiled/tileset.h"
#include "world/art.h"

struct catalogue {
    struct point grid;  /* the size of the map's tiles */
    struct point scale; /* from the map's pixels to the scene's */
    struct pictures *pictures;
    GPtrArray *tilesets; /* owns them, a template's too */
    GHashTable *by_file;
    GArray *ranges; /* of global ids */
    int tile_budget;
};

/* Reads the grid's size and the tilesets of a <map> in `file`. */
struct catalogue *catalogue_read(const struct element *map, const struct bundle_file *file,
                                 struct sources *sources, struct error *err);
void catalogue_free(struct catalogue *catalogue);

/* What a <tileset> in `referrer` holds or names. A file is read once. */
const struct tileset *catalogue_load(struct catalogue *catalogue, const struct element *element,
                                     const struct bundle_file *referrer, struct sources *sources,
                                     struct error *err);
/* NULL if there is none. */
const struct tileset_tile *catalogue_find(const struct catalogue *catalogue, uint32_t id);

/* The art takes over the catalogue, even on failure. Decode its sheets before making sprites. */
struct art *catalogue_art(struct catalogue *catalogue, struct hash identity, struct error *err);

#endif
