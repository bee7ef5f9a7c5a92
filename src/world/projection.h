/* Where tiles lie in the scene, and in what order they are drawn. src/web/client/projection.js is
 * its twin, and tests/projections.json holds both to the same cases.
 *
 * Every orientation is a lattice of columns and rows, drawn row by row. Orientations differ only in
 * which lattice point a tile has, and in how far apart the points are. */
#ifndef ISOBAKE_WORLD_PROJECTION_H
#define ISOBAKE_WORLD_PROJECTION_H

#include "world/geometry.h"

enum orientation {
    ORIENTATION_ISOMETRIC,
    ORIENTATION_ORTHOGONAL,
    ORIENTATION_STAGGERED,
    ORIENTATION_HEXAGONAL,
};

/* As Tiled writes them, by enum orientation. NULL-ended. */
extern const char *const orientation_names[];

struct projection_shape {
    enum orientation orientation;
    int tile_width, tile_height;
    bool leftwards, upwards; /* the order of drawing, if orthogonal */
    /* If staggered or hexagonal: whether columns are shifted, not rows; and the zone's even ones.
     */
    bool stagger_x, stagger_even;
    int side_length;        /* of a hexagon's two straight sides */
    struct scene_pos phase; /* 0 or 1: which way centres round when they fall on half a pixel */
};

/* A plain value. */
struct projection {
    struct projection_shape shape; /* without what its orientation ignores */
    struct scene_pos step, origin; /* of the lattice, in half pixels */
};

/* An isometric zone has the centre of tile (0, 0) at scene pixel (0, 0). Any other has its top left
 * corner there, as in Tiled. */
struct projection projection_new(struct projection_shape shape);
/* The game's own: isometric, with tiles of TILE_WIDTH by TILE_HEIGHT. */
struct projection projection_classic(void);
bool projection_equal(const struct projection *a, const struct projection *b);
/* Whether it is the classic one, which alone can be cut into diamonds. */
bool projection_has_diamonds(const struct projection *projection);
/* Such as "right-down". */
const char *projection_render_order(const struct projection *projection);

/* The anchor of the tile's sprite. */
struct scene_pos projection_centre(const struct projection *projection, struct tile_pos tile);
/* The rectangle around the tile's outline. */
struct scene_rect projection_box(const struct projection *projection, struct tile_pos tile);
/* Where a position lies that may be between tiles, such as a camera's. */
struct point projection_point(const struct projection *projection, struct point position);
/* The tile whose outline holds a point of the scene. It may lie outside any zone. */
struct tile_pos projection_tile_at(const struct projection *projection, struct point scene);

enum { MAX_TILE_CORNERS = 6 };

/* Clockwise. Returns their number. */
int projection_outline(const struct projection *projection, struct tile_pos tile,
                       struct point corners[MAX_TILE_CORNERS]);

/* What `reach`, which is given from a tile's centre, covers from all those tiles. */
struct bounds projection_spread(const struct projection *projection, struct tile_rect tiles,
                                struct bounds reach);
/* The rectangle around their boxes. */
struct scene_rect projection_frame(const struct projection *projection, struct tile_rect tiles);
/* Holds their flat ground. */
struct bounds projection_ground(const struct projection *projection, struct tile_rect tiles);

/* The tiles of a zone whose centres lie in some bounds, in drawing order:
 *
 *     struct tile_walk walk = projection_walk(projection, width, height, centres);
 *     while (tile_walk_next(&walk))
 *         draw(walk.tile, walk.centre); */
struct tile_walk {
    struct tile_pos tile;
    struct scene_pos centre;

    const struct projection *projection;
    int width, height;
    struct bounds centres;
    int row, rows_left;
    int tiles_left; /* in this row */
    struct tile_pos tile_step;
    int x_step;
};

struct tile_walk projection_walk(const struct projection *projection, int width, int height,
                                 struct bounds centres);
/* For tile_walk_next(). */
bool tile_walk_next_row(struct tile_walk *walk);

static inline bool tile_walk_next(struct tile_walk *walk)
{
    if (walk->tiles_left == 0)
        return tile_walk_next_row(walk);
    walk->tiles_left--;
    walk->tile.x += walk->tile_step.x;
    walk->tile.y += walk->tile_step.y;
    walk->centre.x += walk->x_step;
    return true;
}

#endif
