/* Drawing the scene into memory. */
#ifndef ISOBAKE_RENDER_CANVAS_H
#define ISOBAKE_RENDER_CANVAS_H

#include "world/zone.h"

struct canvas {
    int level;              /* a pixel is 2^level scene pixels wide */
    struct scene_rect rect; /* in such pixels */
    struct bounds clip;     /* likewise; the rest of the rectangle stays transparent */
    /* One of the two. */
    struct pixel *pixels; /* row-major, no padding */
    uint8_t *indices;     /* into the art's palette */
    size_t stride;        /* of the indices; what lies between their rows is zeroed */
};

/* Whether all that is drawn in `region` has indices and no tint. */
bool scene_is_indexed(const struct zone *zone, struct layer_set layers, struct bounds region);

/* Fills the whole canvas. One of indices must be at level 0, over an indexed part of the scene.
 */
void canvas_draw(const struct canvas *canvas, const struct zone *zone, struct layer_set layers);

#endif
