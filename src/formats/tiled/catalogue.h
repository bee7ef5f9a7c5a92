/* All the tiles of a map by their global ids, and the art that draws them. */
#ifndef ISOBAKE_FORMATS_TILED_CATALOGUE_H
#define ISOBAKE_FORMATS_TILED_CATALOGUE_H

#include "formats/tiled/tileset.h"
#include "world/art.h"

struct catalogue {
    struct share *share; /* its own, which the art holds too */
    struct map_frame frame;
    struct share *images;
    int tiles_left;
    GPtrArray *tilesets;
    GHashTable *by_file; /* while the map is read */
    GArray *ranges;      /* of global ids */
};

/* With no tilesets. Free it by releasing its share. */
struct catalogue *catalogue_new(const struct map_frame *frame, struct shelf *shelf);
/* Adds the tilesets of the <map> in `file`. */
bool catalogue_read(struct catalogue *catalogue, const struct element *map,
                    const struct bundle_file *file, struct sources *sources,
                    struct remarks *remarks, struct error *err);
/* Adds what a <tileset> in `referrer` holds or names, with no global ids. A file is read once. */
const struct tileset *catalogue_load(struct catalogue *catalogue, const struct element *element,
                                     const struct bundle_file *referrer, struct sources *sources,
                                     struct remarks *remarks, struct error *err);

/* The tileset that a global id falls to, or NULL. `*id` becomes the id within that. */
const struct tileset *catalogue_split(const struct catalogue *catalogue, uint32_t *id);
/* The global id of the tileset's tile 0, or 0 if the map does not list it. */
uint32_t catalogue_first_id(const struct catalogue *catalogue, const struct tileset *tileset);

/* The catalogue must not change afterwards. */
struct art *catalogue_art(struct catalogue *catalogue, struct shelf *shelf, struct error *err);
/* What annotations' `tiles` has. */
struct bytes *catalogue_notes(const struct catalogue *catalogue);

#endif
