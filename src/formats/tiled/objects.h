/* What stands free of the grid: the tile objects of object layers, and image layers. */
#ifndef ISOBAKE_FORMATS_TILED_OBJECTS_H
#define ISOBAKE_FORMATS_TILED_OBJECTS_H

#include "formats/tiled/catalogue.h"
#include "world/props.h"

/* How the map lies in the zone. */
struct map_frame {
    struct tile_rect area; /* the zone, in the map's tiles */
    int declared_height;   /* which decides where Tiled has its pixel (0, 0) */
};

struct objects *objects_new(struct catalogue *catalogue, struct sources *sources,
                            const struct bundle_file *map, struct map_frame frame);
void objects_free(struct objects *objects);

/* The things that an <objectgroup> or <imagelayer> draws, in order, for objects_make(). `offset` is
 * the layer's, in scene pixels; the zone's layer takes it rounded. Adds the shapes and texts that
 * are left out to `shapes`. Free the list with g_array_unref. */
GArray *objects_read(struct objects *objects, const struct element *layer, struct point offset,
                     int *shapes, struct error *err);

/* Makes the things' sprites, which `art` adopts. */
struct props *objects_make(struct objects *objects, const GArray *things, struct art *art,
                           struct error *err);

#endif
