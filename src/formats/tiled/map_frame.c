#include "formats/tiled/map_frame.h"

#include <math.h>

#include "formats/tiled/cells.h"

enum { MAX_GRID_SIDE = 8192, MAX_DECLARED_SIDE = 1 << 24, MAX_SCENE_PLACE = 1 << 24 };

double nearest(double value)
{
    return floor(value + 0.5);
}

static bool read_shape(const struct element *map, struct projection_shape *shape,
                       struct remarks *remarks, struct error *err)
{
    static const char *const orders[] = {"right-down", "left-down", "right-up", "left-up", NULL};
    static const char *const axes[] = {"y", "x", NULL};
    static const char *const indexes[] = {"odd", "even", NULL};
    int orientation = 0, order = 0, axis = 0, index = 0, side = 0, width, height;
    if (!element_get(map, "orientation", NULL))
        return fail(err, ERROR_INVALID, "orientation is missing");
    if (!element_choice(map, "orientation", orientation_names, &orientation, err) ||
        !element_require(map, "tilewidth", 1, MAX_GRID_SIDE, &width, err) ||
        !element_require(map, "tileheight", 1, MAX_GRID_SIDE, &height, err))
        return false;
    /* A map keeps the settings of orientations that it once had. */
    if (orientation == ORIENTATION_ORTHOGONAL &&
        !element_choice(map, "renderorder", orders, &order, err))
        forgive(remarks, "%s; it is taken as the first", err->message);
    if (orientation >= ORIENTATION_STAGGERED) {
        if (!element_choice(map, "staggeraxis", axes, &axis, err))
            forgive(remarks, "%s; it is taken as the first", err->message);
        if (!element_choice(map, "staggerindex", indexes, &index, err))
            forgive(remarks, "%s; it is taken as the first", err->message);
    }
    if (orientation == ORIENTATION_HEXAGONAL &&
        !element_integer(map, "hexsidelength", -MAX_GRID_SIDE, MAX_GRID_SIDE, &side, err))
        return false;
    *shape = (struct projection_shape){(enum orientation)orientation,
                                       width,
                                       height,
                                       order & 1,
                                       order & 2,
                                       axis,
                                       index,
                                       side,
                                       {0, 0}};
    return true;
}

static bool read_side(const struct element *map, const char *key, bool infinite, int *side,
                      struct error *err)
{
    return infinite ? element_integer(map, key, 0, MAX_DECLARED_SIDE, side, err)
                    : element_require(map, key, 1, MAX_ZONE_SIDE, side, err);
}

/* A finite map covers its declared size at least; an infinite one, only its chunks. */
static bool measure(struct map_frame *frame, const struct element *map, const GArray *layers,
                    struct error *err)
{
    struct tile_rect *declared = &frame->declared;
    if (!element_flag(map, "infinite", &frame->infinite, err))
        return false;
    if (!read_side(map, "width", frame->infinite, &declared->width, err) ||
        !read_side(map, "height", frame->infinite, &declared->height, err))
        return false;

    struct tile_rect area = frame->infinite ? (struct tile_rect){0} : *declared;
    for (guint i = 0; i < layers->len; i++) {
        const struct flat_layer *layer = &g_array_index(layers, struct flat_layer, i);
        if (element_is(layer->element, "layer") &&
            !cells_measure(layer->element, frame->infinite, &area, err))
            return fail_in(err, "layer \"%.64s\"", layer->name);
        frame->before = (struct point){MAX(frame->before.x, ceil(-layer->offset.x)),
                                       MAX(frame->before.y, ceil(-layer->offset.y))};
        frame->after = (struct point){MAX(frame->after.x, ceil(layer->offset.x)),
                                      MAX(frame->after.y, ceil(layer->offset.y))};
    }
    if (area.width == 0)
        area = (struct tile_rect){0, 0, MAX(declared->width, 1), MAX(declared->height, 1)};
    frame->written = area;
    return true;
}

struct affine isometric_slant(struct point grid, double origin)
{
    /* Both of an object's coordinates count in tile heights. */
    double across = grid.x / (2 * grid.y);
    return (struct affine){{across, 0.5}, {-across, 0.5}, {origin, 0}};
}

static void place_scaled(struct map_frame *frame)
{
    double x = frame->area.x, y = frame->area.y, height = frame->declared.height;
    frame->projection = projection_classic();
    frame->scale = (struct point){TILE_WIDTH / frame->grid.x, TILE_HEIGHT / frame->grid.y};
    frame->slant = isometric_slant(frame->grid, height * frame->grid.x / 2);
    frame->corner =
        (struct point){(y - x - height) * TILE_WIDTH / 2, (-x - y - 1) * TILE_HEIGHT / 2};
}

/* From a tile of a staggered map to the next in its row, and in its column. */
static struct point stagger_steps(const struct projection_shape *shape)
{
    int width = shape->tile_width, height = shape->tile_height, side = shape->side_length;
    int column = (width - side) / 2 + side, row = (height - side) / 2 + side;
    return shape->stagger_x ? (struct point){column, height} : (struct point){width, row};
}

/* Where the box of the map's tile lies on the screen, but for a staggered tile's shift. */
static struct point box_on_screen(const struct map_frame *frame, double x, double y)
{
    const struct projection_shape *shape = &frame->projection.shape;
    struct point grid = frame->grid;
    if (shape->orientation == ORIENTATION_ISOMETRIC)
        return (struct point){(x - y) * grid.x / 2 + frame->slant.origin.x - floor(grid.x / 2),
                              (x + y) * grid.y / 2};
    struct point step = shape->orientation == ORIENTATION_ORTHOGONAL ? grid : stagger_steps(shape);
    return (struct point){x * step.x, y * step.y};
}

static void place_on_own_grid(struct map_frame *frame, struct projection_shape shape)
{
    struct tile_rect area = frame->area;
    bool isometric = shape.orientation == ORIENTATION_ISOMETRIC;
    shape.stagger_even ^= (shape.stagger_x ? area.x : area.y) & 1;
    frame->projection = projection_new(shape);
    shape = frame->projection.shape;
    frame->grid = (struct point){shape.tile_width, shape.tile_height};
    frame->scale = (struct point){1, 1};
    frame->slant =
        isometric ? isometric_slant(frame->grid, floor(frame->declared.height * frame->grid.x / 2))
                  : affine_scale(1, 1);

    struct point first = box_on_screen(frame, area.x, area.y);
    struct scene_rect box = isometric ? projection_box(&frame->projection, (struct tile_pos){0, 0})
                                      : (struct scene_rect){0};
    frame->corner = (struct point){box.left - first.x, box.top - first.y};
}

bool map_frame_read(struct map_frame *frame, const struct element *map, const GArray *layers,
                    const struct import_options *options, struct remarks *remarks,
                    struct error *err)
{
    struct projection_shape shape = {0};
    *frame = (struct map_frame){.rules = options->rules ? options->rules : IMPORT_RULES};
    if (!read_shape(map, &shape, remarks, err) || !measure(frame, map, layers, err))
        return false;
    frame->area = options->area.width ? options->area : frame->written;
    frame->grid = frame->written_grid = (struct point){shape.tile_width, shape.tile_height};
    frame->own_grid = options->native || shape.orientation != ORIENTATION_ISOMETRIC;
    if (frame->own_grid)
        place_on_own_grid(frame, shape);
    else
        place_scaled(frame);

    if (!zone_check_size(frame->area.width, frame->area.height, err))
        return false;
    struct scene_rect ground = projection_frame(
        &frame->projection, (struct tile_rect){0, 0, frame->area.width, frame->area.height});
    return MAX(ground.width, ground.height) <= MAX_SCENE_SIDE ||
           fail(err, ERROR_INVALID, "the map covers %dx%d px; the limit is %d px a side",
                ground.width, ground.height, MAX_SCENE_SIDE);
}

struct affine map_frame_to_scene(const struct map_frame *frame)
{
    return (struct affine){{frame->scale.x, 0}, {0, frame->scale.y}, frame->corner};
}

static double bounded(double place)
{
    return CLAMP(place, -MAX_SCENE_PLACE, MAX_SCENE_PLACE);
}

struct point map_frame_offset(const struct map_frame *frame, const struct flat_layer *layer)
{
    return (struct point){bounded(layer->offset.x * frame->scale.x),
                          bounded(layer->offset.y * frame->scale.y)};
}

/* The corners of Tiled's rectangle around those tiles, on the screen. */
static void screen_rect(const struct map_frame *frame, struct tile_rect tiles, struct point *min,
                        struct point *max)
{
    const struct projection_shape *shape = &frame->projection.shape;
    struct point grid = frame->grid, size = {tiles.width * grid.x, tiles.height * grid.y};
    *min = box_on_screen(frame, tiles.x, tiles.y);
    if (shape->orientation == ORIENTATION_ISOMETRIC) {
        /* Version 1.8 finds the left edge of an infinite map as it finds the top. */
        double side = tiles.width + tiles.height, start = (double)tiles.x + tiles.y;
        *min = (struct point){start * grid.x / 2, start * grid.y / 2};
        size = (struct point){side * grid.x / 2, side * grid.y / 2};
        if (frame->own_grid)
            size = (struct point){floor(size.x), floor(size.y)};
    } else if (shape->orientation != ORIENTATION_ORTHOGONAL) {
        struct point step = stagger_steps(shape);
        size = (struct point){tiles.width * step.x, tiles.height * step.y};
        if (shape->stagger_x)
            size = (struct point){size.x + step.x - shape->side_length,
                                  size.y + (tiles.width > 1 ? grid.y / 2 : 0)};
        else
            size = (struct point){size.x + (tiles.height > 1 ? grid.x / 2 : 0),
                                  size.y + step.y - shape->side_length};
    }
    *max = (struct point){min->x + size.x, min->y + size.y};
}

struct scene_rect map_frame_crop(const struct map_frame *frame, struct tile_rect tiles)
{
    struct point min, max;
    screen_rect(frame, tiles, &min, &max);
    struct affine to_scene = map_frame_to_scene(frame);
    min = affine_apply(&to_scene, min.x - frame->before.x, min.y - frame->before.y);
    max = affine_apply(&to_scene, max.x + frame->after.x, max.y + frame->after.y);
    int left = (int)nearest(bounded(min.x)), top = (int)nearest(bounded(min.y));
    return (struct scene_rect){left, top, MAX((int)nearest(bounded(max.x)) - left, 1),
                               MAX((int)nearest(bounded(max.y)) - top, 1)};
}

struct scene_rect map_frame_cover(const struct map_frame *frame)
{
    struct scene_rect ground = projection_frame(
        &frame->projection, (struct tile_rect){0, 0, frame->area.width, frame->area.height});
    struct point scale = frame->scale;
    int left = (int)MIN(ceil(frame->before.x * scale.x), MAX_OVERHANG);
    int top = (int)MIN(ceil(frame->before.y * scale.y), MAX_OVERHANG);
    int right = (int)MIN(ceil(frame->after.x * scale.x), MAX_OVERHANG);
    int bottom = (int)MIN(ceil(frame->after.y * scale.y), MAX_OVERHANG);
    struct bounds cover = bounds_of_rect((struct scene_rect){ground.left - left, ground.top - top,
                                                             ground.width + left + right,
                                                             ground.height + top + bottom});
    /* Tiled's own rectangle is larger on an odd grid, or around one shifted row. An isometric one
     * that lies further off is misplaced. */
    struct bounds both = bounds_union(cover, bounds_of_rect(map_frame_crop(frame, frame->area)));
    bool isometric = frame->projection.shape.orientation == ORIENTATION_ISOMETRIC;
    bool is_near = overhang(cover, both) < (isometric ? frame->grid.x * scale.x / 2 : MAX_OVERHANG);
    return bounds_rect(is_near ? both : cover);
}

void map_frame_moves(const struct map_frame *frame, struct point *on_screen, struct point *in_map)
{
    struct tile_rect area = frame->area;
    struct point was = box_on_screen(frame, area.x, area.y), grid = frame->grid;
    *in_map = *on_screen = (struct point){-was.x, -was.y};
    if (frame->projection.shape.orientation != ORIENTATION_ISOMETRIC)
        return;
    *in_map = (struct point){-area.x * grid.y, -area.y * grid.y};
    on_screen->x += area.height * grid.x / 2 - floor(grid.x / 2);
}
