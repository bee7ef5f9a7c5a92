/* Tiles and scene pixels, and sets of them.
 *
 * The game's own tile is a diamond twice as wide as high. Along the slanted axes u = x + 2y and
 * v = 2y - x, such diamonds are plain boxes: a tile spans 64 of each. */
#ifndef ISOBAKE_WORLD_GEOMETRY_H
#define ISOBAKE_WORLD_GEOMETRY_H

#include <stdbool.h>

enum { TILE_WIDTH = 64, TILE_HEIGHT = 32 };

struct tile_pos {
    int x, y;
};

struct tile_rect {
    int x, y, width, height;
};

struct scene_pos {
    int x, y;
};

struct scene_rect {
    int left, top, width, height;
};

/* A place that need not be whole, in pixels or in tiles. */
struct point {
    double x, y;
};

/* Inclusive; empty if min > max. */
struct span {
    int min, max;
};

/* A set of scene pixels, boxed along both pairs of axes: an octagon, which fits a rectangle and a
 * diamond exactly. A diamond's `x` runs to its tips, one column past its last pixel. */
struct bounds {
    struct span x, y, u, v;
};

/* Rounds towards minus infinity. `divisor` is positive. */
static inline int floor_div(int value, int divisor)
{
    return value / divisor - (value % divisor < 0);
}

static inline int ceil_div(int value, int divisor)
{
    return -floor_div(-value, divisor);
}

/* Widens `area`, which may be 0x0, to hold `more`, which may be too. */
void tile_rect_include(struct tile_rect *area, struct tile_rect more);

struct bounds bounds_empty(void);
struct bounds bounds_of_rect(struct scene_rect rect);
/* The flat ground of those of the game's own tiles. */
struct bounds bounds_of_tiles(struct tile_rect tiles);
struct bounds bounds_of_diamond(struct span u, struct span v);
struct scene_rect bounds_rect(struct bounds bounds);
bool bounds_is_empty(struct bounds bounds);
struct bounds bounds_union(struct bounds a, struct bounds b);
struct bounds bounds_intersection(struct bounds a, struct bounds b);

static inline struct bounds bounds_moved(struct bounds b, struct scene_pos by)
{
    int u = by.x + 2 * by.y;
    int v = 2 * by.y - by.x;
    return (struct bounds){{b.x.min + by.x, b.x.max + by.x},
                           {b.y.min + by.y, b.y.max + by.y},
                           {b.u.min + u, b.u.max + u},
                           {b.v.min + v, b.v.max + v}};
}

static inline bool spans_meet(struct span a, struct span b)
{
    return a.min <= b.max && b.min <= a.max;
}

/* The separating-axis test. */
static inline bool bounds_meet(struct bounds a, struct bounds b)
{
    return spans_meet(a.u, b.u) && spans_meet(a.v, b.v) && spans_meet(a.x, b.x) &&
           spans_meet(a.y, b.y);
}

/* The pixels of scene row `y` inside `bounds`. */
static inline struct span bounds_row(struct bounds b, int y)
{
    struct span row = b.x;
    row.min = row.min > b.u.min - 2 * y ? row.min : b.u.min - 2 * y;
    row.min = row.min > 2 * y - b.v.max ? row.min : 2 * y - b.v.max;
    row.max = row.max < b.u.max - 2 * y ? row.max : b.u.max - 2 * y;
    row.max = row.max < 2 * y - b.v.min ? row.max : 2 * y - b.v.min;
    return row;
}

#endif
