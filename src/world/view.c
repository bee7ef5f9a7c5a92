#include "world/view.h"

#include <math.h>

/* JavaScript's Math.round, which the game uses: halves go up, also below zero. */
static int round_half_up(double value)
{
    return (int)floor(value + 0.5);
}

struct scene_rect camera_rect(const struct projection *projection, struct camera camera)
{
    struct point at = projection_point(projection, (struct point){camera.x, camera.y});
    return (struct scene_rect){-round_half_up(camera.width / 2.0 - at.x),
                               -round_half_up(camera.height / 2.0 - at.y), camera.width,
                               camera.height};
}

/* The separating-axis test, in whole pixels: is there a row in which the diamond has a pixel
 * between the rectangle's sides? bounds_meet() would also accept a diamond's left or right tip,
 * which is too thin to hold a pixel. */
static bool shares_a_pixel(struct bounds diamond, struct bounds rect)
{
    int first = ceil_div(MAX(diamond.u.min - rect.x.max, diamond.v.min + rect.x.min), 2);
    int last = floor_div(MIN(diamond.u.max - rect.x.min, diamond.v.max + rect.x.max), 2);
    return MAX(first, MAX(diamond.y.min, rect.y.min)) <= MIN(last, MIN(diamond.y.max, rect.y.max));
}

/* A diamond on the zone's edge is mostly outside it, and counts only where the zone can draw. */
static bool diamond_shows(struct bounds diamond, struct bounds extent, struct bounds rect)
{
    struct bounds piece = bounds_intersection(diamond, bounds_of_diamond(extent.u, extent.v));
    return shares_a_pixel(bounds_of_diamond(piece.u, piece.v), rect);
}

void view_chunks(const struct chunks *chunks, struct scene_rect viewport, GArray *seen)
{
    struct bounds rect = bounds_of_rect(viewport);
    struct bounds extent = zone_extent(chunks->zone);
    struct chunk_range near = chunks_under(chunks->cut, rect);
    for (int cy = near.first.cy; cy <= near.last.cy; cy++) {
        for (int cx = near.first.cx; cx <= near.last.cx; cx++) {
            struct chunk_pos chunk = {cx, cy};
            if (chunks_lists(chunks, chunk) &&
                (chunks->cut.kind == CUT_SQUARES ||
                 diamond_shows(chunk_bounds(chunks->cut, chunk), extent, rect)))
                g_array_append_val(seen, chunk);
        }
    }
}
