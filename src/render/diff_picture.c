#include "render/diff_picture.h"

#include <math.h>
#include <string.h>

#include "render/drawing.h"
#include "world/annotations.h"

enum {
    GAP = 8,          /* pixels between the sides */
    MARGIN_TILES = 2, /* of what surrounds the change */
    BAND_ROWS = 16,
    LINE = 2, /* pixels of an outline */
};

static const struct pixel BEFORE_COLOUR = {255, 72, 88, 255}, AFTER_COLOUR = {64, 255, 128, 255};

/* One of the two zones, seen in the scene of the zone after. */
struct half {
    const struct diff *diff;
    enum diff_side side;
    const struct zone *zone;
    struct tile_pos tile_shift;
    struct scene_pos shift;
};

static struct half half_of(const struct diff *diff, enum diff_side side)
{
    if (side == DIFF_AFTER)
        return (struct half){diff, side, diff->after, {0, 0}, {0, 0}};
    return (struct half){diff, side, diff->before, diff->match.shift,
                         match_scene_shift(&diff->match)};
}

/* NULL if this side has none such. */
static const struct layer *layer_of(const struct half *half, int layer)
{
    const struct layer_diff *pair = &half->diff->layers[layer];
    int index = half->side == DIFF_AFTER ? pair->after : pair->before;
    return index == UNMATCHED ? NULL : &half->zone->layers[index];
}

static const struct map_object *object_of(const struct half *half, guint index)
{
    const struct object_change *change =
        &g_array_index(half->diff->alterations.objects, struct object_change, index);
    return half->side == DIFF_AFTER ? change->after : change->before;
}

static struct tile_pos own_tile(const struct half *half, struct tile_pos at)
{
    return (struct tile_pos){at.x - half->tile_shift.x, at.y - half->tile_shift.y};
}

/* From this side's scene to the one that both are seen in, for a layer that may be NULL. */
static struct scene_pos shift_of(const struct half *half, const struct layer *layer)
{
    struct scene_pos offset = layer ? layer->offset : (struct scene_pos){0, 0};
    return (struct scene_pos){half->shift.x + offset.x, half->shift.y + offset.y};
}

struct framing {
    struct half half;
    struct bounds bounds;
};

static bool frame_sprite(void *context, const struct cell_change *change)
{
    struct framing *framing = context;
    const struct half *half = &framing->half;
    const struct sprite *sprite =
        art_sprite(half->zone->art, half->side == DIFF_AFTER ? change->after : change->before);
    if (!sprite)
        return true;
    struct scene_pos at = projection_centre(&half->zone->projection, own_tile(half, change->at));
    struct scene_pos shift = shift_of(half, layer_of(half, change->layer));
    framing->bounds = bounds_union(
        framing->bounds,
        bounds_moved(sprite->bounds, (struct scene_pos){at.x + shift.x, at.y + shift.y}));
    return true;
}

/* A zone may have objects anywhere, but shows only those near it. */
static struct bounds point_bounds(const struct half *half, struct point point)
{
    struct bounds all = zone_extent(half->zone);
    return bounds_of_rect(
        (struct scene_rect){(int)CLAMP(point.x, all.x.min, all.x.max) + half->shift.x,
                            (int)CLAMP(point.y, all.y.min, all.y.max) + half->shift.y, 1, 1});
}

static struct bounds changed_bounds(struct half half)
{
    const struct diff *diff = half.diff;
    struct framing framing = {half, bounds_empty()};
    if (diff->changed)
        framing.bounds = bounds_of_rect(projection_frame(&diff->after->projection, diff->area));
    diff_visit(diff, 0, frame_sprite, &framing);
    for (guint i = 0; i < diff->alterations.objects->len; i++) {
        const struct map_object *object = object_of(&half, i);
        for (int k = 0; object && k < object->point_count; k++)
            framing.bounds = bounds_union(framing.bounds, point_bounds(&half, object->points[k]));
    }
    return framing.bounds;
}

struct scene_rect diff_scene(const struct diff *diff)
{
    struct half before = half_of(diff, DIFF_BEFORE);
    struct bounds changed =
        bounds_union(changed_bounds(before), changed_bounds(half_of(diff, DIFF_AFTER)));
    if (bounds_is_empty(changed) ||
        diff->alterations.kinds & (ALTERS_SIZE | ALTERS_LAYERS | ALTERS_ART))
        return bounds_rect(bounds_union(zone_extent(diff->after),
                                        bounds_moved(zone_extent(diff->before), before.shift)));
    const struct projection_shape *shape = &diff->after->projection.shape;
    int across = MARGIN_TILES * shape->tile_width;
    int down = MARGIN_TILES * shape->tile_height;
    struct scene_rect rect = bounds_rect(changed);
    return (struct scene_rect){rect.left - across, rect.top - down, rect.width + 2 * across,
                               rect.height + 2 * down};
}

/* The pixels of one side that show something changed. */
struct stencil {
    struct half half;
    const struct picture *picture; /* in the scene that both are seen in */
    bool *covered;
};

static struct point placed(const struct stencil *stencil, struct point at, struct scene_pos shift)
{
    const struct picture *picture = stencil->picture;
    struct scene_rect scene = picture->scene;
    return (struct point){(at.x + shift.x - scene.left) * picture->width / scene.width,
                          (at.y + shift.y - scene.top) * picture->height / scene.height};
}

static void cover_row(const struct stencil *stencil, double y, double left, double right)
{
    int width = stencil->picture->width;
    int first = (int)CLAMP(left, 0, width);
    int end = (int)CLAMP(right + 1, 0, width);
    if (y >= 0 && y < stencil->picture->height && end > first)
        memset(stencil->covered + (size_t)y * width + first, true, (size_t)(end - first));
}

/* Each row from the outline's leftmost point there to its rightmost, and at least a pixel. */
static void cover_outline(const struct stencil *stencil, const struct point *corners, int count,
                          struct scene_pos shift)
{
    double top = INFINITY;
    double bottom = -INFINITY;
    for (int i = 0; i < count; i++) {
        struct point corner = placed(stencil, corners[i], shift);
        top = fmin(top, corner.y);
        bottom = fmax(bottom, corner.y);
        cover_row(stencil, corner.y, corner.x, corner.x);
    }
    int height = stencil->picture->height;
    for (int y = (int)CLAMP(top + 0.5, 0, height); y < height && y + 0.5 < bottom; y++) {
        double left = INFINITY;
        double right = -INFINITY;
        struct point from = placed(stencil, corners[count - 1], shift);
        for (int i = 0; i < count; i++) {
            struct point to = placed(stencil, corners[i], shift);
            if ((from.y <= y + 0.5) != (to.y <= y + 0.5)) {
                double x = from.x + (to.x - from.x) * (y + 0.5 - from.y) / (to.y - from.y);
                left = fmin(left, x);
                right = fmax(right, x);
            }
            from = to;
        }
        cover_row(stencil, y, left, right);
    }
}

static bool cover_cell(void *context, const struct cell_change *change)
{
    const struct stencil *stencil = context;
    const struct half *half = &stencil->half;
    struct point corners[MAX_TILE_CORNERS];
    int count = projection_outline(&half->zone->projection, own_tile(half, change->at), corners);
    cover_outline(stencil, corners, count, shift_of(half, layer_of(half, change->layer)));
    return true;
}

static void cover_object(const struct stencil *stencil, const struct map_object *object)
{
    struct scene_pos shift = stencil->half.shift;
    if (object->point_count == 1) {
        const double reach = 6; /* scene pixels */
        struct point at = object->points[0];
        struct point around[] = {
            {at.x, at.y - reach}, {at.x + reach, at.y}, {at.x, at.y + reach}, {at.x - reach, at.y}};
        cover_outline(stencil, around, G_N_ELEMENTS(around), shift);
    } else if (object->point_count > 1) {
        cover_outline(stencil, object->points, object->point_count, shift);
    }
}

/* Around what is covered, so that the change itself stays in sight. */
static void draw_edge(const struct stencil *stencil, struct image *image, struct pixel colour)
{
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            if (!stencil->covered[(size_t)y * image->width + x])
                continue;
            for (int v = MAX(y - LINE, 0); v <= MIN(y + LINE, image->height - 1); v++)
                for (int u = MAX(x - LINE, 0); u <= MIN(x + LINE, image->width - 1); u++)
                    if (!stencil->covered[(size_t)v * image->width + u])
                        image->pixels[(size_t)v * image->width + u] = colour;
        }
    }
}

static void mark_changes(struct half half, const struct picture *picture, struct image *image)
{
    g_autofree bool *covered = g_new0(bool, (size_t)image->width * image->height);
    struct stencil stencil = {half, picture, covered};
    diff_visit(half.diff, 0, cover_cell, &stencil);
    for (guint i = 0; i < half.diff->alterations.objects->len; i++)
        if (object_of(&half, i))
            cover_object(&stencil, object_of(&half, i));
    draw_edge(&stencil, image, half.side == DIFF_AFTER ? AFTER_COLOUR : BEFORE_COLOUR);
}

/* A picture at full size is small, but a scaled one may show millions of tiles. */
static struct image *draw_scene(const struct zone *zone, const struct picture *picture,
                                struct diff_picture options)
{
    struct drawing drawing = drawing_of_picture(zone, picture);
    if (drawing.raster.palette || !options.is_wanted)
        return picture_draw(zone, picture);
    g_autofree struct image *image = image_new(picture->width, picture->height);
    for (int y = 0; y < image->height; y += BAND_ROWS) {
        if (!options.is_wanted(options.context))
            return NULL;
        drawing.raster.draw(
            &drawing.raster, (struct span){y, MIN(y + BAND_ROWS, image->height) - 1},
            image->pixels + (size_t)y * image->width, sizeof(struct pixel) * image->width);
    }
    return g_steal_pointer(&image);
}

static struct image *draw_half(struct half half, const struct picture *picture,
                               struct diff_picture options)
{
    struct picture own = *picture;
    own.scene.left -= half.shift.x;
    own.scene.top -= half.shift.y;
    own.layers = zone_visible_layers(half.zone);
    struct image *image = draw_scene(half.zone, &own, options);
    if (image && !options.unmarked)
        mark_changes(half, picture, image);
    return image;
}

struct image *diff_draw(const struct diff *diff, struct diff_picture options)
{
    struct scene_rect shown = diff_scene(diff);
    double most = MIN(options.width ? options.width : DEFAULT_DIFF_WIDTH, MAX_DIFF_WIDTH);
    double scale = MIN(1, most / MAX(shown.width, shown.height));
    struct picture picture = {.scene = shown,
                              .width = MAX((int)lround(shown.width * scale), 1),
                              .height = MAX((int)lround(shown.height * scale), 1)};
    if (options.side != DIFF_BOTH)
        return draw_half(half_of(diff, options.side), &picture, options);

    g_autofree struct image *both = image_new(2 * picture.width + GAP, picture.height);
    for (enum diff_side side = DIFF_BEFORE; side <= DIFF_AFTER; side++) {
        g_autofree struct image *half = draw_half(half_of(diff, side), &picture, options);
        if (!half)
            return NULL;
        struct pixel *corner = both->pixels + (side == DIFF_AFTER ? picture.width + GAP : 0);
        for (int y = 0; y < half->height; y++)
            memcpy(corner + (size_t)y * both->width, half->pixels + (size_t)y * half->width,
                   sizeof *corner * half->width);
    }
    return g_steal_pointer(&both);
}
