/* A chunk or a picture as pixels, for any encoder to read. */
#ifndef ISOBAKE_RENDER_DRAWING_H
#define ISOBAKE_RENDER_DRAWING_H

#include "render/picture.h"
#include "world/raster.h"

/* Holds nothing to free. The zone must outlive it. */
struct drawing {
    struct raster raster;
    const struct zone *zone;
    struct picture picture;
    struct bounds clip; /* in the scene */
};

struct drawing drawing_of_picture(const struct zone *zone, const struct picture *picture);
/* The part of the scene that the chunk owns, on transparency. */
struct drawing drawing_of_chunk(const struct zone *zone, struct cut cut, struct chunk_pos chunk);

/* All of a picture in memory. The caller has bounded its size; free it with g_free. */
struct image *picture_draw(const struct zone *zone, const struct picture *picture);

#endif
