#include "world/scene.h"

#include <glib.h>

struct walk {
    const struct zone *zone;
    const struct layer *layer;
    struct bounds region; /* less the layer's offset */
    scene_visitor *visit;
    void *context;
};

static void place(const struct walk *walk, const struct sprite *sprite, struct scene_pos at)
{
    struct scene_pos offset = walk->layer->offset;
    struct placement placement = {sprite, {at.x + offset.x, at.y + offset.y}, walk->layer->tint};
    walk->visit(walk->context, &placement);
}

/* The places from which something spanning `reach` meets `region`. */
static struct span anchors_meeting(struct span region, struct span reach)
{
    return (struct span){region.min - reach.max, region.max - reach.min};
}

static void walk_tiles(const struct walk *walk)
{
    const struct zone *zone = walk->zone;
    struct bounds region = walk->region;
    struct bounds reach = art_reach_in_use(zone->art);
    struct bounds centres = {anchors_meeting(region.x, reach.x), anchors_meeting(region.y, reach.y),
                             anchors_meeting(region.u, reach.u),
                             anchors_meeting(region.v, reach.v)};
    if (bounds_is_empty(region) || bounds_is_empty(reach))
        return;

    struct projection projection = layer_projection(zone, walk->layer);
    struct tile_walk tiles = projection_walk(&projection, zone->width, zone->height, centres);
    while (tile_walk_next(&tiles)) {
        uint32_t cell = grid_get(walk->layer->grid, tiles.tile);
        const struct sprite *sprite = cell ? art_sprite(zone->art, cell) : NULL;
        if (sprite && bounds_meet(bounds_moved(sprite->bounds, tiles.centre), region))
            place(walk, sprite, tiles.centre);
    }
}

static void place_prop(void *walk, const struct prop *prop)
{
    place(walk, prop->sprite, prop->at);
}

void scene_visit(const struct zone *zone, struct layer_set layers, struct bounds region,
                 scene_visitor *visit, void *context)
{
    for (int i = 0; i < zone->layer_count; i++) {
        const struct layer *layer = &zone->layers[i];
        if (!layer_set_has(layers, i) || layer->tint.a == 0)
            continue;
        struct scene_pos back = {-layer->offset.x, -layer->offset.y};
        struct walk walk = {zone, layer, bounds_moved(region, back), visit, context};
        if (layer->grid)
            walk_tiles(&walk);
        else
            props_visit(layer->props, walk.region, place_prop, &walk);
    }
}

static void widen(void *context, const struct placement *placement)
{
    struct bounds *outline = context;
    *outline = bounds_union(*outline, bounds_moved(placement->sprite->bounds, placement->at));
}

struct scene_rect scene_outline(const struct zone *zone, struct layer_set layers)
{
    struct tile_rect all = {0, 0, zone->width, zone->height};
    struct bounds outline = bounds_of_rect(projection_frame(&zone->projection, all));
    struct bounds extent = zone_extent(zone);

    /* Only the four strips outside it can widen it, and few tiles reach those. */
    struct bounds strips[] = {extent, extent, extent, extent};
    strips[0].x.max = outline.x.min - 1;
    strips[1].x.min = outline.x.max + 1;
    strips[2].y.max = outline.y.min - 1;
    strips[3].y.min = outline.y.max + 1;
    for (size_t i = 0; i < G_N_ELEMENTS(strips); i++)
        if (!bounds_is_empty(strips[i]))
            scene_visit(zone, layers, strips[i], widen, &outline);
    return bounds_rect(outline);
}
