/* What the parts of one import share. */
#ifndef ISOBAKE_FORMATS_TILED_IMPORT_H
#define ISOBAKE_FORMATS_TILED_IMPORT_H

#include "formats/tiled/catalogue.h"
#include "formats/tiled/shapes.h"
#include "world/zone.h"

struct import {
    const struct bundle_file *file; /* the map */
    const struct import_options *options;
    struct sources sources;
    struct remarks remarks;
    struct map_frame frame;
    struct catalogue *catalogue;
    /* Image layers' images, and tilesets that only templates have. They are no part of the art. */
    struct catalogue *others;
    GHashTable *templates; /* by struct bundle_file */
    struct things *things;
    struct notes *notes;
};

/* ---- objects.c ---- */

GHashTable *templates_new(void);
/* Notes an <objectgroup>'s objects, and adds its tile objects to `placed`. Sets `*draws` if any is
 * visible, even one whose tile is gone. */
bool read_object_layer(struct import *import, const struct flat_layer *layer, GArray *placed,
                       bool *draws, struct error *err);

/* ---- image_layers.c ---- */

/* The same for an <imagelayer>. */
bool read_image_layer(struct import *import, const struct flat_layer *layer, GArray *placed,
                      bool *draws, struct error *err);

/* ---- gaps.c: what is to be drawn, and cannot be ---- */

/* Fails if the tile's image is lacking and the layer shows. `tileset` may be NULL; `user` ends the
 * message. */
bool check_tile(const struct tileset *tileset, uint32_t id, const struct flat_layer *layer,
                const char *user, struct error *err);
/* Says that there is no tile with that global id, or with `id` in the tileset. Free it with g_free.
 */
char *describe_stale_id(uint32_t global_id, const struct tileset *tileset, uint32_t id);
/* Checks the cells of a zone's layer whose ids its art does not have. */
bool check_cells(struct import *import, const struct flat_layer *layer, const struct zone *zone,
                 const struct grid *grid, struct error *err);

#endif
