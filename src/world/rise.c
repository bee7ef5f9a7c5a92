#include "world/rise.h"

#include <glib.h>
#include <math.h>

enum { SOLID = 128 }; /* the least alpha of a pixel that hides an actor */

/* Where the upper edge of a tile's outline crosses `x`, or ends nearest to it. */
static double upper_edge(const struct point *corners, int count, double x)
{
    double left = INFINITY, right = -INFINITY, top = INFINITY;
    for (int i = 0; i < count; i++) {
        left = MIN(left, corners[i].x);
        right = MAX(right, corners[i].x);
    }
    x = CLAMP(x, left, right);
    for (int i = 0; i < count; i++) {
        struct point a = corners[i], b = corners[(i + 1) % count];
        if (a.x != b.x && MIN(a.x, b.x) <= x && x <= MAX(a.x, b.x))
            top = MIN(top, a.y + (b.y - a.y) * (x - a.x) / (b.x - a.x));
    }
    return top;
}

static int64_t solid_pixels(const struct sprite *sprite)
{
    int64_t count = 0;
    for (int64_t i = 0; i < (int64_t)sprite->rect.width * sprite->rect.height; i++)
        count += sprite->pixels[i].a >= SOLID;
    return count;
}

/* Painted ground overlaps its neighbours a little, so that no seam shows, and its grass stands up
 * in tufts. Neither is rising. */
int rise_above_tile(const struct zone *zone, const struct sprite *sprite)
{
    enum { OVERLAP = 2 };
    const struct projection *projection = &zone->projection;
    struct point corners[MAX_TILE_CORNERS];
    struct tile_pos tile = {0, 0};
    int count = projection_outline(projection, tile, corners);
    struct scene_pos centre = projection_centre(projection, tile);
    struct scene_rect rect = sprite->rect;

    double rise = 0;
    for (int x = 0; x < rect.width; x++) {
        int y = 0;
        while (y < rect.height && sprite->pixels[(size_t)y * rect.width + x].a < SOLID)
            y++;
        if (y == rect.height)
            continue;
        double edge = upper_edge(corners, count, centre.x + rect.left + x + 0.5);
        rise = MAX(rise, edge - (centre.y + rect.top + y));
    }
    /* Turf is low, and about as large as a diamond. A shore may be sunk below its outline. */
    struct projection_shape shape = projection->shape;
    bool is_turf = !*zone->biome && 8 * rise <= 3 * shape.tile_height &&
                   8 * solid_pixels(sprite) >= 3 * (int64_t)shape.tile_width * shape.tile_height;
    return rise > OVERLAP && !is_turf ? (int)ceil(rise) : 0;
}
