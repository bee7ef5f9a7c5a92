/* An <object> of a map or of a tile, and its outline. */
#ifndef ISOBAKE_FORMATS_TILED_SHAPES_H
#define ISOBAKE_FORMATS_TILED_SHAPES_H

#include "formats/tiled/element.h"
#include "world/annotations.h"
#include "world/resample.h"

struct object {
    const struct element *element, *template; /* the template's <object>, or NULL */
    struct point at, size;
    double rotation, opacity;
    bool visible;
    /* Of a tile object. */
    uint32_t cell;                   /* by the ids of the file that gives it */
    const struct tileset_tile *tile; /* NULL if there is no such tile */
    struct point corner;             /* of its box, from its place, on the screen */
};

/* All but what it has from a tile. `template` may be NULL. */
bool object_read(struct object *object, const struct element *element,
                 const struct element *template, struct error *err);

/* Fills in its id, name, shape, text and points, which the caller frees. The text is the elements'.
 * `slant` takes its place to the screen, and `placing` takes that to the points. */
void object_outline(const struct object *object, struct affine slant, struct affine placing,
                    struct map_object *outline);

#endif
