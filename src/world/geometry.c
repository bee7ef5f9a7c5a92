#include "world/geometry.h"

#include <glib.h>

enum {
    /* Where tile (0, 0) starts on the slanted axes. They differ by one because a pixel belongs to
     * the diamond that holds its centre. */
    TILE_U_MIN = -33,
    TILE_V_MIN = -32,
    TILE_SPAN = 64,
    FAR = 1 << 28, /* beyond any scene, yet safe to add to */
};

void tile_rect_include(struct tile_rect *area, struct tile_rect more)
{
    if (area->width == 0 || more.width == 0) {
        *area = area->width == 0 ? more : *area;
        return;
    }
    int right = MAX(area->x + area->width, more.x + more.width);
    int bottom = MAX(area->y + area->height, more.y + more.height);
    area->x = MIN(area->x, more.x);
    area->y = MIN(area->y, more.y);
    area->width = right - area->x;
    area->height = bottom - area->y;
}

struct bounds bounds_empty(void)
{
    struct span none = {FAR, -FAR};
    return (struct bounds){none, none, none, none};
}

struct bounds bounds_of_rect(struct scene_rect rect)
{
    if (rect.width <= 0 || rect.height <= 0)
        return bounds_empty();
    struct span x = {rect.left, rect.left + rect.width - 1};
    struct span y = {rect.top, rect.top + rect.height - 1};
    return (struct bounds){
        x, y, {x.min + 2 * y.min, x.max + 2 * y.max}, {2 * y.min - x.max, 2 * y.max - x.min}};
}

struct bounds bounds_of_tiles(struct tile_rect tiles)
{
    int u = TILE_U_MIN + TILE_SPAN * tiles.x;
    int v = TILE_V_MIN + TILE_SPAN * tiles.y;
    return bounds_of_diamond((struct span){u, u + TILE_SPAN * tiles.width - 1},
                             (struct span){v, v + TILE_SPAN * tiles.height - 1});
}

struct bounds bounds_of_diamond(struct span u, struct span v)
{
    if (u.min > u.max || v.min > v.max)
        return bounds_empty();
    return (struct bounds){{ceil_div(u.min - v.max, 2), floor_div(u.max - v.min, 2)},
                           {ceil_div(u.min + v.min, 4), floor_div(u.max + v.max, 4)},
                           u,
                           v};
}

struct scene_rect bounds_rect(struct bounds bounds)
{
    if (bounds_is_empty(bounds))
        return (struct scene_rect){0};
    return (struct scene_rect){bounds.x.min, bounds.y.min, bounds.x.max - bounds.x.min + 1,
                               bounds.y.max - bounds.y.min + 1};
}

bool bounds_is_empty(struct bounds bounds)
{
    return !bounds_meet(bounds, bounds);
}

static struct span span_union(struct span a, struct span b)
{
    return (struct span){MIN(a.min, b.min), MAX(a.max, b.max)};
}

struct bounds bounds_union(struct bounds a, struct bounds b)
{
    return (struct bounds){span_union(a.x, b.x), span_union(a.y, b.y), span_union(a.u, b.u),
                           span_union(a.v, b.v)};
}

static struct span span_intersection(struct span a, struct span b)
{
    return (struct span){MAX(a.min, b.min), MIN(a.max, b.max)};
}

struct bounds bounds_intersection(struct bounds a, struct bounds b)
{
    struct bounds both = {span_intersection(a.x, b.x), span_intersection(a.y, b.y),
                          span_intersection(a.u, b.u), span_intersection(a.v, b.v)};
    return bounds_is_empty(both) ? bounds_empty() : both;
}
