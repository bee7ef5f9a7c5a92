/* One layer of cells as JSON, CSV or the game's raw bytes. Zones come back unnamed, and make no
 * sprites: a biome has all its own, and whoever copies the cells into a map prepares that. */
#ifndef ISOBAKE_FORMATS_GRIDS_H
#define ISOBAKE_FORMATS_GRIDS_H

#include <glib.h>
#include <jansson.h>

#include "world/zone.h"

/* The biome of that name, retained, or NULL with an error that lists the biomes. */
struct biome_lookup {
    struct biome *(*find)(void *context, const char *name, struct error *err);
    void *context;
};

/* The layer that a grid is to replace; `zone` is NULL for none. */
struct replaced_layer {
    const struct zone *zone;
    int layer;
};

/* Like art_check(), but an id that the art has lost passes where the layer holds it already. */
bool grid_check_cell(const struct art *art, struct replaced_layer replaced, struct tile_pos at,
                     uint32_t cell, struct error *err);

/* From {width, height, biome?, fill?, tiles?}. `biome` applies if the document names none; NULL
 * is the default. */
struct zone *grid_read_json(const json_t *document, const char *biome, struct biome_lookup biomes,
                            struct replaced_layer replaced, struct error *err);
struct zone *grid_read_raw(const struct bytes *data, int64_t width, int64_t height,
                           const struct biome *biome, struct replaced_layer replaced,
                           struct error *err);
/* Appends a string (g_free) to `warnings`, which may be NULL, for each kind of thing that was
 * passed over, such as a title. */
struct zone *grid_read_csv(const struct bytes *text, const struct biome *biome,
                           struct replaced_layer replaced, GPtrArray *warnings, struct error *err);

/* `area`, which lies inside the zone, of a tile layer, in the form that the readers take. */
typedef struct bytes *grid_writer(const struct zone *zone, int layer, struct tile_rect area,
                                  struct error *err);
grid_writer grid_write_json;
grid_writer grid_write_csv;
/* Fails on a cell above 255. */
grid_writer grid_write_raw;

#endif
