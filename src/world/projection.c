#include "world/projection.h"

#include <glib.h>
#include <math.h>

const char *const orientation_names[] = {"isometric", "orthogonal", "staggered", "hexagonal", NULL};

/* ---- Lattices ---- */

/* One row of a zone's lattice: its tiles, from the left. */
struct lattice_row {
    struct tile_pos first, tile_step;
    int column, count;
};

struct lattice {
    /* The column and the row of a tile position, and back. */
    struct point (*place)(const struct projection_shape *shape, struct point tile);
    struct point (*position)(const struct projection_shape *shape, struct point place);
    struct lattice_row (*row)(const struct tile_walk *walk);
    int stride; /* columns from a tile to the next in its row */
};

static struct point isometric_place(const struct projection_shape *shape, struct point tile)
{
    (void)shape;
    return (struct point){tile.x - tile.y, tile.x + tile.y};
}

static struct point isometric_position(const struct projection_shape *shape, struct point place)
{
    (void)shape;
    return (struct point){(place.y + place.x) / 2, (place.y - place.x) / 2};
}

static struct lattice_row isometric_row(const struct tile_walk *walk)
{
    int x = MAX(walk->row - (walk->height - 1), 0);
    return (struct lattice_row){
        {x, walk->row - x}, {1, -1}, 2 * x - walk->row, MIN(walk->row, walk->width - 1) - x + 1};
}

static struct point unchanged(const struct projection_shape *shape, struct point point)
{
    (void)shape;
    return point;
}

static struct lattice_row orthogonal_row(const struct tile_walk *walk)
{
    return (struct lattice_row){{0, walk->row}, {1, 0}, 0, walk->width};
}

/* 1 for a shifted row or column and 0 for the others. It slides between them, so that a camera
 * does not jump. */
static double shift_of(const struct projection_shape *shape, double index)
{
    double odd = fabs(index - 2 * floor(index / 2 + 0.5));
    return shape->stagger_even ? 1 - odd : odd;
}

static struct point shifted_rows_place(const struct projection_shape *shape, struct point tile)
{
    return (struct point){2 * tile.x + shift_of(shape, tile.y), tile.y};
}

static struct point shifted_rows_position(const struct projection_shape *shape, struct point place)
{
    return (struct point){(place.x - shift_of(shape, place.y)) / 2, place.y};
}

static struct lattice_row shifted_rows_row(const struct tile_walk *walk)
{
    int column = (walk->row + walk->projection->shape.stagger_even) % 2;
    return (struct lattice_row){{0, walk->row}, {1, 0}, column, walk->width};
}

static struct point shifted_columns_place(const struct projection_shape *shape, struct point tile)
{
    return (struct point){tile.x, 2 * tile.y + shift_of(shape, tile.x)};
}

static struct point shifted_columns_position(const struct projection_shape *shape,
                                             struct point place)
{
    return (struct point){place.x, (place.y - shift_of(shape, place.x)) / 2};
}

static struct lattice_row shifted_columns_row(const struct tile_walk *walk)
{
    int x = (walk->row + walk->projection->shape.stagger_even) % 2;
    return (struct lattice_row){{x, walk->row / 2}, {2, 0}, x, (walk->width - x + 1) / 2};
}

static const struct lattice *lattice_of(const struct projection_shape *shape)
{
    static const struct lattice isometric = {isometric_place, isometric_position, isometric_row, 2};
    static const struct lattice orthogonal = {unchanged, unchanged, orthogonal_row, 1};
    static const struct lattice shifted_rows = {shifted_rows_place, shifted_rows_position,
                                                shifted_rows_row, 2};
    static const struct lattice shifted_columns = {shifted_columns_place, shifted_columns_position,
                                                   shifted_columns_row, 2};
    if (shape->orientation == ORIENTATION_ISOMETRIC)
        return &isometric;
    if (shape->orientation == ORIENTATION_ORTHOGONAL)
        return &orthogonal;
    return shape->stagger_x ? &shifted_columns : &shifted_rows;
}

/* ---- Making one ---- */

/* Tiled rounds these grids down to even sizes. */
static struct projection staggered(struct projection_shape given)
{
    int width = MAX(given.tile_width & ~1, 2);
    int height = MAX(given.tile_height & ~1, 2);
    int side = given.orientation == ORIENTATION_HEXAGONAL ? given.side_length : 0;
    struct scene_pos step = given.stagger_x
                                ? (struct scene_pos){width + side, height}
                                : (struct scene_pos){width, 2 * ((height - side) / 2 + side)};
    return (struct projection){{given.orientation, width, height, .stagger_x = given.stagger_x,
                                .stagger_even = given.stagger_even, side, given.phase},
                               {MAX(step.x, 1), MAX(step.y, 1)},
                               {width + given.phase.x, height + given.phase.y}};
}

struct projection projection_new(struct projection_shape shape)
{
    int width = shape.tile_width, height = shape.tile_height;
    g_assert(width > 0 && height > 0);
    if (shape.orientation == ORIENTATION_ISOMETRIC) {
        struct scene_pos phase = {shape.phase.x & width & 1, shape.phase.y & height & 1};
        return (struct projection){
            {shape.orientation, width, height, .phase = phase}, {width, height}, phase};
    }
    if (shape.orientation == ORIENTATION_ORTHOGONAL)
        return (struct projection){
            {shape.orientation, width, height, shape.leftwards, .upwards = shape.upwards},
            {2 * width, 2 * height},
            {width & ~1, height & ~1}};
    return staggered(shape);
}

struct projection projection_classic(void)
{
    return projection_new(
        (struct projection_shape){ORIENTATION_ISOMETRIC, TILE_WIDTH, .tile_height = TILE_HEIGHT});
}

bool projection_equal(const struct projection *a, const struct projection *b)
{
    const struct projection_shape *p = &a->shape, *q = &b->shape;
    return p->orientation == q->orientation && p->tile_width == q->tile_width &&
           p->tile_height == q->tile_height && p->leftwards == q->leftwards &&
           p->upwards == q->upwards && p->stagger_x == q->stagger_x &&
           p->stagger_even == q->stagger_even && p->side_length == q->side_length &&
           p->phase.x == q->phase.x && p->phase.y == q->phase.y;
}

bool projection_has_diamonds(const struct projection *projection)
{
    struct projection classic = projection_classic();
    return projection_equal(projection, &classic);
}

const char *projection_render_order(const struct projection *projection)
{
    static const char *const orders[2][2] = {{"right-down", "right-up"}, {"left-down", "left-up"}};
    return orders[projection->shape.leftwards][projection->shape.upwards];
}

/* ---- One tile ---- */

struct point projection_point(const struct projection *projection, struct point position)
{
    struct point place = lattice_of(&projection->shape)->place(&projection->shape, position);
    return (struct point){(place.x * projection->step.x + projection->origin.x) / 2,
                          (place.y * projection->step.y + projection->origin.y) / 2};
}

struct scene_pos projection_centre(const struct projection *projection, struct tile_pos tile)
{
    struct point point = projection_point(projection, (struct point){tile.x, tile.y});
    return (struct scene_pos){(int)floor(point.x), (int)floor(point.y)};
}

struct scene_rect projection_box(const struct projection *projection, struct tile_pos tile)
{
    struct scene_pos centre = projection_centre(projection, tile);
    int width = projection->shape.tile_width, height = projection->shape.tile_height;
    return (struct scene_rect){centre.x - width / 2, centre.y - height / 2, width, height};
}

/* Every outline is a hexagon with two straight sides. A diamond's have no length, and a rectangle's
 * are as long as it is high. This is their share of that length. */
static double straightness(const struct projection_shape *shape)
{
    if (shape->orientation == ORIENTATION_ORTHOGONAL)
        return 1;
    int length = shape->stagger_x ? shape->tile_width : shape->tile_height;
    return CLAMP((double)shape->side_length / length, 0, 1);
}

/* Under 1 inside the tile's outline, and over 1 outside. */
static double remoteness(const struct projection *projection, struct tile_pos tile,
                         struct point scene)
{
    struct scene_rect box = projection_box(projection, tile);
    double x = fabs(2 * (scene.x - box.left) / box.width - 1);
    double y = fabs(2 * (scene.y - box.top) / box.height - 1);
    double across = projection->shape.stagger_x ? y : x;
    double along = projection->shape.stagger_x ? x : y;
    return fmax(across, along + across * (1 - straightness(&projection->shape)));
}

struct tile_pos projection_tile_at(const struct projection *projection, struct point scene)
{
    struct point place = {(2 * scene.x - projection->origin.x) / projection->step.x,
                          (2 * scene.y - projection->origin.y) / projection->step.y};
    struct point position = lattice_of(&projection->shape)->position(&projection->shape, place);
    struct tile_pos best = {0, 0};
    double least = INFINITY;
    for (int i = 0; i < 9; i++) {
        struct tile_pos tile = {(int)floor(position.x + 0.5) + i % 3 - 1,
                                (int)floor(position.y + 0.5) + i / 3 - 1};
        double own = remoteness(projection, tile, scene);
        if (own <= least) { /* a border belongs to the later tile */
            least = own;
            best = tile;
        }
    }
    return best;
}

int projection_outline(const struct projection *projection, struct tile_pos tile,
                       struct point corners[MAX_TILE_CORNERS])
{
    struct scene_rect box = projection_box(projection, tile);
    double side = straightness(&projection->shape);
    const struct point hexagon[] = {{0, -1}, {1, -side}, {1, side},
                                    {0, 1},  {-1, side}, {-1, -side}};
    int count = 0;
    for (int i = 0; i < MAX_TILE_CORNERS; i++) {
        if ((side == 0 && i % 3 == 2) || (side == 1 && i % 3 == 0))
            continue; /* not a corner */
        struct point at = hexagon[i];
        if (projection->shape.stagger_x)
            at = (struct point){-at.y, at.x};
        corners[count++] = (struct point){box.left + (at.x + 1) * box.width / 2,
                                          box.top + (at.y + 1) * box.height / 2};
    }
    return count;
}

/* ---- Many tiles ---- */

struct bounds projection_spread(const struct projection *projection, struct tile_rect tiles,
                                struct bounds reach)
{
    /* On a staggered grid, the outermost tile may be a corner's neighbour. */
    const int xs[] = {0, MIN(1, tiles.width - 1), MAX(tiles.width - 2, 0), tiles.width - 1};
    const int ys[] = {0, MIN(1, tiles.height - 1), MAX(tiles.height - 2, 0), tiles.height - 1};
    struct bounds all = bounds_empty();
    for (int i = 0; i < 16; i++) {
        struct tile_pos tile = {tiles.x + xs[i % 4], tiles.y + ys[i / 4]};
        all = bounds_union(all, bounds_moved(reach, projection_centre(projection, tile)));
    }
    return all;
}

static struct bounds box_from_centre(const struct projection *projection)
{
    int width = projection->shape.tile_width, height = projection->shape.tile_height;
    return bounds_of_rect((struct scene_rect){-(width / 2), -(height / 2), width, height});
}

struct scene_rect projection_frame(const struct projection *projection, struct tile_rect tiles)
{
    return bounds_rect(projection_spread(projection, tiles, box_from_centre(projection)));
}

struct bounds projection_ground(const struct projection *projection, struct tile_rect tiles)
{
    if (projection_has_diamonds(projection))
        return bounds_of_tiles(tiles);
    return projection_spread(projection, tiles, box_from_centre(projection));
}

/* The lattice points along one axis whose centres lie in `pixels`. */
static struct span points_within(struct span pixels, int origin, int step)
{
    return (struct span){ceil_div(2 * pixels.min - origin, step),
                         floor_div(2 * pixels.max + 1 - origin, step)};
}

struct tile_walk projection_walk(const struct projection *projection, int width, int height,
                                 struct bounds centres)
{
    const struct projection_shape *shape = &projection->shape;
    const struct lattice *lattice = lattice_of(shape);
    double last = fmax(lattice->place(shape, (struct point){width - 1, height - 1}).y,
                       lattice->place(shape, (struct point){width - 2, height - 1}).y);
    struct span rows = points_within(centres.y, projection->origin.y, projection->step.y);
    rows = (struct span){MAX(rows.min, 0), MIN(rows.max, (int)last)};
    return (struct tile_walk){.projection = projection,
                              .width = width,
                              .height = height,
                              .centres = centres,
                              .row = shape->upwards ? rows.max + 1 : rows.min - 1,
                              .rows_left = MAX(rows.max - rows.min + 1, 0)};
}

bool tile_walk_next_row(struct tile_walk *walk)
{
    const struct projection *projection = walk->projection;
    const struct lattice *lattice = lattice_of(&projection->shape);
    struct scene_pos step = projection->step, origin = projection->origin;
    while (walk->rows_left > 0) {
        walk->rows_left--;
        walk->row += projection->shape.upwards ? -1 : 1;
        int y = floor_div(walk->row * step.y + origin.y, 2);
        struct lattice_row row = lattice->row(walk);
        struct span wanted = points_within(
            bounds_row(walk->centres, y), origin.x + row.column * step.x, lattice->stride * step.x);
        wanted = (struct span){MAX(wanted.min, 0), MIN(wanted.max, row.count - 1)};
        if (wanted.min > wanted.max)
            continue;

        int start = projection->shape.leftwards ? wanted.max : wanted.min;
        int way = projection->shape.leftwards ? -1 : 1;
        walk->tile = (struct tile_pos){row.first.x + start * row.tile_step.x,
                                       row.first.y + start * row.tile_step.y};
        walk->centre = (struct scene_pos){
            floor_div((row.column + start * lattice->stride) * step.x + origin.x, 2), y};
        walk->tile_step = (struct tile_pos){way * row.tile_step.x, way * row.tile_step.y};
        walk->x_step = way * lattice->stride * step.x / 2;
        walk->tiles_left = wanted.max - wanted.min;
        return true;
    }
    return false;
}
