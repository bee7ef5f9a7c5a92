/* Pixels on demand, a few rows at a time. The renderer makes rasters and the encoders read them, so
 * neither knows the other, and no picture need be in memory whole. */
#ifndef ISOBAKE_WORLD_RASTER_H
#define ISOBAKE_WORLD_RASTER_H

#include <stddef.h>

#include "world/geometry.h"
#include "world/image.h"

/* How far a tile's art lies from that of its neighbours, where an encoder may find it again. */
struct tile_spacing {
    int across;      /* in its row */
    int down, shift; /* from the row before, and to either side there */
};

/* The first member of whatever it draws from. Any number of threads may draw at once. */
struct raster {
    int width, height;
    struct bounds clip; /* in its own pixels; all outside is transparent */
    struct tile_spacing spacing;
    /* If not NULL, a pixel is a byte that indexes this: 0 is transparent, and the rest are opaque.
     */
    const struct pixel *palette;
    int colours;

    /* Fills those rows, which start `stride` bytes apart, and zeroes what lies between them.
     * Without a palette they are of struct pixel, with nothing between. */
    void (*draw)(const struct raster *raster, struct span rows, void *out, size_t stride);
    /* Whether it shows indexed art, though perhaps scaled. Slow. */
    bool (*shows_indexed_art)(const struct raster *raster);
    bool is_atlas; /* fetched by every player and made once, so its bytes count most */
};

#endif
