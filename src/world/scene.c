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

/* The multiples of `step` at which something spanning `reach` meets `region`. */
static struct span steps_meeting(struct span region, struct span reach, int step)
{
    return (struct span){ceil_div(region.min - reach.max, step),
                         floor_div(region.max - reach.min, step)};
}

static struct span clamped(struct span span, int max)
{
    return (struct span){MAX(span.min, 0), MIN(span.max, max)};
}

static void walk_tiles(const struct walk *walk)
{
    const struct zone *zone = walk->zone;
    struct bounds region = walk->region;
    struct bounds reach = art_reach(zone->art);
    /* A tile's centre has u = 64x, v = 64y, and lies at (32 (x - y), 16 (x + y)). */
    struct span xs = clamped(steps_meeting(region.u, reach.u, TILE_WIDTH), zone->width - 1);
    struct span ys = clamped(steps_meeting(region.v, reach.v, TILE_WIDTH), zone->height - 1);
    struct span differences = steps_meeting(region.x, reach.x, TILE_WIDTH / 2);
    struct span sums = steps_meeting(region.y, reach.y, TILE_HEIGHT / 2);

    int last_sum = MIN(sums.max, xs.max + ys.max);
    for (int sum = MAX(sums.min, xs.min + ys.min); sum <= last_sum; sum++) {
        int first = MAX(MAX(xs.min, sum - ys.max), ceil_div(sum + differences.min, 2));
        int last = MIN(MIN(xs.max, sum - ys.min), floor_div(sum + differences.max, 2));
        for (int x = first; x <= last; x++) {
            struct tile_pos tile = {x, sum - x};
            uint32_t cell = grid_get(walk->layer->grid, tile);
            const struct sprite *sprite = cell ? art_sprite(zone->art, cell) : NULL;
            if (sprite && bounds_meet(bounds_moved(sprite->bounds, tile_centre(tile)), region))
                place(walk, sprite, tile_centre(tile));
        }
    }
}

static void place_prop(void *walk, const struct prop *prop)
{
    place(walk, prop->sprite, prop->at);
}

void scene_visit(const struct zone *zone, uint32_t layers, struct bounds region,
                 scene_visitor *visit, void *context)
{
    for (int i = 0; i < zone->layer_count; i++) {
        const struct layer *layer = &zone->layers[i];
        if (!(layers >> i & 1) || layer->tint.a == 0)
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

struct scene_rect scene_outline(const struct zone *zone, uint32_t layers)
{
    /* The ground's rectangle runs to the diamonds' tips, which own no pixel. */
    struct scene_rect ground = {-zone->height * TILE_WIDTH / 2, -TILE_HEIGHT / 2,
                                (zone->width + zone->height) * TILE_WIDTH / 2,
                                (zone->width + zone->height) * TILE_HEIGHT / 2};
    struct bounds outline = bounds_of_rect(ground);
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
