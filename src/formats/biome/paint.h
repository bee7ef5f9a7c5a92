/* Draws a tile from a shape, a pattern and three colours. */
#ifndef ISOBAKE_FORMATS_BIOME_PAINT_H
#define ISOBAKE_FORMATS_BIOME_PAINT_H

#include "formats/biome/shapes.h"
#include "world/image.h"

enum { MAX_ELEVATION = 64 };

struct look {
    const struct shape *shape;
    const struct pattern *pattern;
    struct pixel colours[INK_COUNT]; /* opaque */
    int elevation;
};

/* TILE_WIDTH wide, with the tile's diamond at its foot. Every pixel is opaque or transparent, but
 * for the shadow, which is for a tile that will be laid over its ground. */
struct image *paint_tile(const struct look *look, bool with_shadow);

#endif
