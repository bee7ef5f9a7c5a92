/* A map's tree of groups as a flat stack of layers. */
#ifndef ISOBAKE_FORMATS_TILED_LAYERS_H
#define ISOBAKE_FORMATS_TILED_LAYERS_H

#include "formats/tiled/element.h"
#include "world/resample.h"

/* With what it inherits from its groups. */
struct flat_layer {
    struct element *element; /* a <layer>, <objectgroup> or <imagelayer> */
    const char *name;
    bool visible;
    struct point offset;     /* in the map's pixels */
    double red, green, blue; /* of its tint */
    double opacity;          /* with its tint's */
    bool has_parallax;
    bool has_blend_mode;
};

/* Of struct flat_layer, bottom first. They point into `map`. */
GArray *layers_flatten(struct element *map, struct error *err);
/* Its tint and opacity as a zone's layer has them. */
struct pixel layer_tint(const struct flat_layer *layer);

#endif
