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
    return (struct point){largest + trunc(offset.x) - frame->grid.x, trunc(offset.y)};
}

/* A layer that cannot be read refuses the map later. */
static struct start start_of(const struct map_frame *frame, const GArray *layers,
                             const struct catalogue *catalogue)
{
    struct cell_reading reading = {frame->infinite, frame->written, .cells_left = MAX_ZONE_CELLS};
    struct grid *grid = grid_new(frame->written.width, frame->written.height);
    struct error unused;
    for (guint i = 0; i < layers->len && reading.filled.width == 0; i++) {
        const struct element *layer = g_array_index(layers, struct flat_layer, i).element;
        if (element_is(layer, "layer") && !cells_read(layer, &reading, grid, &unused))
            break;
    }
    struct start start = {frame->written, {0, 0}};
    if (reading.filled.width)
        start = (struct start){reading.filled, lead_of(frame, grid, catalogue)};
    grid_free(grid);
    return start;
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

/* Every two columns from the first that is drawn gain a pixel on Tiled's own measure of them. */
static void round_columns(struct map_frame *frame, struct start layer)
{
    struct projection_shape shape = frame->projection.shape;
    int slope = (shape.tile_width - shape.side_length) / 2, step = slope + shape.side_length;
    int from = layer.tiles.x - frame->area.x;
    /* Columns are counted from the layer's first, and then from the zone's. */
    struct projection_shape own = shape;
    own.stagger_even ^= from & 1;
    struct projection lattice = projection_new(own);
    struct point start = {-layer.lead.x, -layer.lead.y - shape.tile_height};
    int first = projection_tile_at(&lattice, start).x;
    first += from - (start.x - (double)first * step < slope);
    first -= (first + shape.stagger_even) & 1; /* to a column that is not shifted */
    shape.phase.x = first & 1;
    frame->projection = projection_new(shape);
    frame->corner.x -= floor_div(-first, 2);
}

void round_odd_grid(struct map_frame *frame, const GArray *layers,
                    const struct catalogue *catalogue)
{
    const struct projection_shape *shape = &frame->projection.shape;
    if (shape->orientation == ORIENTATION_ISOMETRIC && (shape->tile_width | shape->tile_height) & 1)
        round_isometric(frame, start_of(frame, layers, catalogue));
    else if (shape->stagger_x && shape->side_length & 1)
        round_columns(frame, start_of(frame, layers, catalogue));
}
