/* Sprites that stand free of the grid: Tiled's tile objects and image layers. Immutable. */
#ifndef ISOBAKE_WORLD_PROPS_H
#define ISOBAKE_WORLD_PROPS_H

#include "world/sprite_batch.h"

struct prop {
    const struct sprite *sprite;    /* adopted by the zone's art */
    struct scene_pos at;            /* of its anchor, before the layer's offset */
    const struct art_frame *frames; /* NULL unless it is animated; the art holds them */
    int foot;                       /* how far below the anchor it stands */
    bool is_backdrop;               /* part of an image layer, which stands nowhere */
};

/* Copies the list, which is in drawing order. */
struct props *props_new(const struct prop *list, size_t count);
/* Both accept NULL. */
struct props *props_retain(struct props *props);
void props_release(struct props *props);

struct bounds props_bounds(const struct props *props);
size_t props_bytes(const struct props *props);

/* Visits, in drawing order, the props whose bounds meet `region`. */
typedef void prop_visitor(void *context, const struct prop *prop);
void props_visit(const struct props *props, struct bounds region, prop_visitor *visit,
                 void *context);

#endif
