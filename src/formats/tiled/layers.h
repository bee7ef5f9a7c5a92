/* A map's tree of groups as a flat stack of layers. */
#ifndef ISOBAKE_FORMATS_TILED_LAYERS_H
#define ISOBAKE_FORMATS_TILED_LAYERS_H

#include "formats/tiled/element.h"
#include "formats/tiled/remarks.h"
#include "world/import_options.h"
#include "world/resample.h"
#include "world/zone.h"

/* With what it inherits from its groups. */
struct flat_layer {
    struct element *element; /* a <layer>, <objectgroup> or <imagelayer> */
    const char *name;
    bool visible;
    struct point offset;     /* in the map's pixels */
    struct point own_offset; /* without its groups' */
    struct scene_pos nudge;  /* as a zone's layer has it; see odd_grids.h */
    double red, green, blue; /* of its tint */
    double opacity;          /* with its tint's */
    bool has_parallax;
    bool has_blend_mode;
};

/* Whether it is a layer of any kind, or a group. */
bool element_is_layer(const struct element *element);

/* Of struct flat_layer, bottom first. They point into `map`. The layers and groups that `options`
 * hides, in any letter case, are not visible. */
GArray *layers_flatten(struct element *map, const struct import_options *options,
                       struct remarks *remarks, struct error *err);
/* Adds to the layer's offset in its file, in the map's pixels. */
void layer_move(const struct flat_layer *flat, struct point by);
/* Whether anything on it could be seen. */
bool layer_shows(const struct flat_layer *layer);
/* Its tint and opacity as a zone's layer has them. */
struct pixel layer_tint(const struct flat_layer *layer);

#endif
