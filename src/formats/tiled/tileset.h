/* One tileset: which part of which picture each tile is, and how Tiled places it. */
#ifndef ISOBAKE_FORMATS_TILED_TILESET_H
#define ISOBAKE_FORMATS_TILED_TILESET_H

#include "formats/tiled/pictures.h"

enum { MAX_TILES = 1 << 17 }; /* in all of a map's tilesets */

struct tileset_tile {
    int id;
    const struct tileset *tileset;
    char *name;        /* NULL if it has none */
    int width, height; /* in the map's pixels */
    /* Of its first frame, if it is animated. */
    const struct picture *picture;
    struct scene_rect part;
};

struct tileset {
    GArray *tiles; /* of struct tileset_tile, by rising id */
    int animated;
    struct point offset;
    struct point alignment; /* where a tile object's position lies in its box, from 0 to 1 */
    bool fills_grid;        /* on a tile layer, it is drawn at the size of the map's grid */
    bool keeps_aspect;
};

/* From a <tileset> in the file `referrer`. Its tiles are taken out of `budget`. */
struct tileset *tileset_read(const struct element *element, const struct bundle_file *referrer,
                             struct sources *sources, struct pictures *pictures, int *budget,
                             struct error *err);
void tileset_free(struct tileset *tileset);

/* NULL if there is none. */
const struct tileset_tile *tileset_find(const struct tileset *tileset, uint32_t id);

/* From the tile's pixels to a box of that size with its top left corner at (0, 0), with the
 * tileset's offset and the flips of `cell`. */
struct affine tile_in_box(const struct tileset_tile *tile, uint32_t cell, struct point box);

#endif
