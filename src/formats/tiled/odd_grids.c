#include "formats/tiled/odd_grids.h"

#include <math.h>

enum { BLOCK = 16 }; /* Tiled keeps cells in squares of this side */

/* How far left of a layer, and above it, drawing starts. */
static struct point head_start(const struct map_frame *frame, const struct tileset *tileset)
{
    int largest = 0;
    for (guint i = 0; tileset && i < tileset->tiles->len; i++) {
        struct scene_rect part = g_array_index(tileset->tiles, struct tileset_tile, i).part;
        largest = MAX(largest, MAX(part.width, part.height));
    }
    if (largest == 0)
        return (struct point){0, 0};
    return (struct point){largest + trunc(MAX(tileset->offset.x, 0)) - frame->grid.x,
                          trunc(MAX(tileset->offset.y, 0))};
}

static bool is_odd(double whole)
{
    return fmod(whole, 2) != 0;
}

static void round_isometric(struct map_frame *frame, struct point lead)
{
    struct point grid = frame->grid, half = {floor(grid.x / 2), floor(grid.y / 2)};
    double origin = frame->slant.origin.x;
    double x = frame->written.x & -BLOCK, y = frame->written.y & -BLOCK;
    double end = (frame->written.y + frame->written.height + BLOCK - 1) & -BLOCK;
    struct point start = {(x - end) * grid.x / 2 + origin - lead.x, (x + y) * grid.y / 2 - lead.y};

    /* The tile under that point, in the lattice, and the bottom left corner of its box. */
    x = floor(start.y / grid.y + (start.x - origin) / grid.x);
    y = floor(start.y / grid.y - (start.x - origin) / grid.x);
    double column = x - y, row = x + y;
    struct point at = {column * grid.x / 2 + origin - half.x, row * grid.y / 2 + grid.y};
    bool upper = at.y - start.y > half.y, left = start.x - at.x < half.x;
    if (upper) {
        column += left ? -1 : 1;
        row--;
        at = (struct point){at.x + (left ? -half.x : half.x), at.y - half.y};
    }

    /* In half pixels, where the box of the zone's first tile is before it is rounded down. */
    double way = upper != left ? -1 : 1;
    struct point first = {MAX(2 * trunc(at.x) - column * grid.x,
                              2 * trunc(at.x + way * half.x) - (column + way) * grid.x),
                          2 * at.y + 1 - (row + 2) * grid.y};
    first.x += ((double)frame->area.x - frame->area.y) * grid.x;
    first.y += ((double)frame->area.x + frame->area.y) * grid.y;

    struct projection_shape shape = frame->projection.shape;
    shape.phase = (struct scene_pos){is_odd(first.x), is_odd(first.y)};
    frame->projection = projection_new(shape);
    struct scene_rect box = projection_box(&frame->projection, (struct tile_pos){0, 0});
    frame->corner = (struct point){box.left - floor(first.x / 2), box.top - floor(first.y / 2)};
}

/* Every two columns from the first that is drawn gain a pixel on Tiled's own measure of them. */
static void round_columns(struct map_frame *frame, struct point lead)
{
    struct projection_shape shape = frame->projection.shape;
    int slope = (shape.tile_width - shape.side_length) / 2;
    double top = -lead.y - shape.tile_height;
    int first = projection_tile_at(&frame->projection, (struct point){-lead.x, top}).x;
    first -= -lead.x - (double)first * (slope + shape.side_length) < slope;
    first -= (first + shape.stagger_even) & 1; /* to a column that is not shifted */
    shape.phase.x = first & 1;
    frame->projection = projection_new(shape);
    frame->corner.x -= floor_div(-first, 2);
}

void round_odd_grid(struct map_frame *frame, const struct tileset *tileset)
{
    const struct projection_shape *shape = &frame->projection.shape;
    if (shape->orientation == ORIENTATION_ISOMETRIC && (shape->tile_width | shape->tile_height) & 1)
        round_isometric(frame, head_start(frame, tileset));
    else if (shape->stagger_x && shape->side_length & 1)
        round_columns(frame, head_start(frame, tileset));
}
