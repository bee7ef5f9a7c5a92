/* One tileset: which part of which image each tile is, and what else the file says of it. */
#ifndef ISOBAKE_FORMATS_TILED_TILESET_H
#define ISOBAKE_FORMATS_TILED_TILESET_H

#include "formats/tiled/map_frame.h"
#include "formats/tiled/map_images.h"
#include "formats/tiled/remarks.h"

enum { MAX_TILES = 1 << 19 }; /* in all of a map's tilesets */

struct tile_frame {
    const struct tileset_tile *tile; /* whose own image it shows */
    int milliseconds;
};

/* What its <tile> says. */
struct tile_notes {
    char *name, *class; /* NULL for none */
    char *properties;
    char *json; /* its class, properties and collision shapes; NULL if it has none of them */
    struct tile_frame *frames;
    int frame_count;
};

struct tileset_tile {
    int id;
    const struct tileset *tileset;
    const struct map_image *image; /* NULL if it is lacking */
    struct scene_rect part;
    struct lack lack;
    struct tile_notes *notes; /* may be NULL */
};

struct tileset {
    char *name;
    GArray *tiles;    /* of struct tileset_tile, by rising id */
    int columns;      /* 0 unless it is a sheet */
    int largest_side; /* of any tile, or of the size that it declares */
    struct point offset;
    struct point alignment; /* where a tile object's position lies in its box, from 0 to 1 */
    bool fills_grid;        /* on a tile layer, it is drawn at the size of the map's grid */
    bool keeps_aspect;
    bool is_built_in; /* one of Tiled's own, whose tiles are marks for its tools */
    struct lack lack; /* of its file or its sheet; it then has no tiles */
    struct hash hash; /* of all that it says of its tiles */
    size_t bytes;
};

/* What reading a map's tilesets shares. */
struct tileset_reading {
    const struct map_frame *frame;
    struct sources *sources;
    struct remarks *remarks;
    struct share *images;
    int tiles_left;
};

/* From a <tileset> in `file`. With `is_external`, messages name that file. */
struct tileset *tileset_read(struct tileset_reading *all, const struct element *element,
                             const struct bundle_file *file, bool is_external, struct error *err);
/* Stands in for a file that is missing or cannot be read. */
struct tileset *tileset_lacking(const char *reference, const struct error *cause);
void tileset_free(struct tileset *tileset);

/* NULL if there is none. */
const struct tileset_tile *tileset_find(const struct tileset *tileset, uint32_t id);
/* Why the tile of that id cannot be drawn; NULL if it can, or if there is no such tile. */
const struct lack *tileset_lack(const struct tileset *tileset, uint32_t id);
/* The tile whose image it shows in that frame, which it has. Every tile has a frame 0. */
const struct tileset_tile *tile_shown(const struct tileset_tile *tile, int frame);
int tile_frame_count(const struct tileset_tile *tile);

#endif
