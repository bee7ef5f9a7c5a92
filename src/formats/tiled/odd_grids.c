#include "formats/tiled/odd_grids.h"

#include <math.h>

#include "formats/tiled/cells.h"

/* What decides where Tiled starts to draw a layer. */
struct start {
    struct tile_rect tiles; /* around its blocks that hold any */
    struct point lead;      /* how far left of those, and above them */
};

static struct point lead_of(const struct map_frame *frame, const struct grid *grid,
                            const struct catalogue *catalogue)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    struct point offset = {0, 0};
    int largest = 0;
    for (int y = 0; y < frame->written.height; y++) {
        for (int x = 0; x < frame->written.width; x++) {
            uint32_t id = grid_get(grid, (struct tile_pos){x, y}) & CELL_ID_MASK;
            const struct tileset *tileset = catalogue_split(catalogue, &id);
            if (!tileset || !g_hash_table_add(seen, (void *)tileset))
                continue;
            largest = MAX(largest, tileset->largest_side);
            offset =
                (struct point){MAX(offset.x, tileset->offset.x), MAX(offset.y, tileset->offset.y)};
        }
    }
    return (struct point){largest + trunc(offset.x) - frame->written_grid.x, trunc(offset.y)};
}

/* False if it has no tiles. A layer that cannot be read refuses the map later. */
static bool find_start(const struct map_frame *frame, const struct element *layer,
                       const struct catalogue *catalogue, size_t *cells_left, struct start *start)
{
    if (!element_is(layer, "layer"))
        return false;
    struct cell_reading reading = {frame->infinite, frame->written, .cells_left = *cells_left};
    struct grid *grid = grid_new(frame->written.width, frame->written.height);
    struct error unused;
    bool found = cells_read(layer, &reading, grid, &unused) && reading.filled.width;
    if (found)
        *start = (struct start){reading.filled, lead_of(frame, grid, catalogue)};
    *cells_left = reading.cells_left;
    grid_free(grid);
    return found;
}

static bool is_odd(double whole)
{
    return fmod(whole, 2) != 0;
}

static void round_isometric(struct map_frame *frame, struct start layer)
{
    struct point grid = frame->grid, half = {floor(grid.x / 2), floor(grid.y / 2)};
    double origin = frame->slant.origin.x;
    double x = layer.tiles.x, y = layer.tiles.y;
    struct point start = {(x - y - layer.tiles.height) * grid.x / 2 + origin - layer.lead.x,
                          (x + y) * grid.y / 2 - layer.lead.y};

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

/* Tiled's guess at the column under a point: of three from an unshifted one, that with the nearest
 * centre. `step` is its measure of a column. */
static int column_near(struct projection_shape shape, int step, struct point at)
{
    double x = at.x - (shape.stagger_even ? shape.tile_width : step - shape.side_length);
    int first = 2 * (int)floor(x / (2 * step)), best = 0;
    double least = INFINITY;
    for (int i = 0; i < 3; i++) {
        double distance =
            hypot(x - (double)(first + i) * step - floor(shape.side_length / 2.0),
                  remainder(at.y - (i != 1) * shape.tile_height / 2.0, shape.tile_height));
        best = distance < least ? i : best;
        least = MIN(least, distance);
    }
    return first + best + shape.stagger_even;
}

/* Every two columns from the first that is drawn gain a pixel on Tiled's own measure of them. */
static void round_columns(struct map_frame *frame, struct start layer)
{
    struct projection_shape shape = frame->projection.shape;
    int slope = (shape.tile_width - shape.side_length) / 2, step = slope + shape.side_length;
    /* Columns are counted from the layer's first, and then from the zone's. */
    int from = layer.tiles.x - frame->area.x;
    struct point start = {-layer.lead.x, -layer.lead.y};
    struct projection_shape own = shape;
    own.stagger_even ^= from & 1;
    int first = column_near(own, step, start);
    first += from - (start.x - (double)first * step < slope);
    first -= (first + shape.stagger_even) & 1; /* to a column that is not shifted */
    shape.phase.x = first & 1;
    frame->projection = projection_new(shape);
    frame->corner.x -= floor_div(-first, 2);
}

/* In half pixels, where its lattice lies on Tiled's screen. */
static struct point lattice_on_screen(const struct map_frame *frame)
{
    struct scene_pos origin = frame->projection.origin;
    return (struct point){origin.x - 2 * frame->corner.x, origin.y - 2 * frame->corner.y};
}

void round_odd_grid(struct map_frame *frame, GArray *layers, const struct catalogue *catalogue)
{
    const struct map_frame unrounded = *frame;
    const struct projection_shape *shape = &unrounded.projection.shape;
    bool isometric = shape->orientation == ORIENTATION_ISOMETRIC;
    int odd =
        isometric ? shape->tile_width | shape->tile_height : shape->stagger_x * shape->side_length;
    if (odd % 2 == 0)
        return;
    void (*round_as)(struct map_frame *, struct start) =
        isometric ? round_isometric : round_columns;
    round_as(frame, (struct start){frame->written, {0, 0}}); /* in case no layer has tiles */

    size_t cells_left = MAX_ZONE_CELLS;
    bool is_lowest = true;
    for (guint i = 0; i < layers->len; i++) {
        struct flat_layer *layer = &g_array_index(layers, struct flat_layer, i);
        struct start start;
        if (!find_start(&unrounded, layer->element, catalogue, &cells_left, &start))
            continue;
        struct map_frame own = unrounded;
        round_as(&own, start);
        if (is_lowest)
            *frame = own;
        is_lowest = false;
        struct point at = lattice_on_screen(&own), lowest = lattice_on_screen(frame);
        layer->nudge = (struct scene_pos){(int)(at.x - lowest.x), (int)(at.y - lowest.y)};
    }
}
