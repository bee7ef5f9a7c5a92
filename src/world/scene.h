/* The scene: all of a zone's sprites, in drawing order. Both the renderer and the chunk versions
 * read it through here, so a version cannot miss anything that is drawn. */
#ifndef ISOBAKE_WORLD_SCENE_H
#define ISOBAKE_WORLD_SCENE_H

#include "world/zone.h"

struct placement {
    const struct sprite *sprite;
    struct scene_pos at; /* of the sprite's anchor */
    struct pixel tint;
};

typedef void scene_visitor(void *context, const struct placement *placement);

/* Visits the sprites whose bounds meet `region`, on those layers: by layer, then in the
 * projection's order. The cost follows the region, not the zone. */
void scene_visit(const struct zone *zone, struct layer_set layers, struct bounds region,
                 scene_visitor *visit, void *context);

/* The smallest rectangle around the zone's ground and all that is drawn on those layers. */
struct scene_rect scene_outline(const struct zone *zone, struct layer_set layers);

#endif
