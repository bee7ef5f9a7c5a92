#include "render/canvas.h"

#include <glib.h>
#include <string.h>

#include "render/blend.h"
#include "world/scene.h"

static bool is_tinted(const struct placement *placement)
{
    struct pixel tint = placement->tint;
    return (tint.r & tint.g & tint.b & tint.a) != UINT8_MAX;
}

static void check_indexed(void *context, const struct placement *placement)
{
    bool *indexed = context;
    *indexed = *indexed && placement->sprite->indices && !is_tinted(placement);
}

bool scene_is_indexed(const struct zone *zone, struct layer_set layers, struct bounds region)
{
    bool indexed = true;
    scene_visit(zone, layers, region, check_indexed, &indexed);
    return indexed;
}

/* To the nearest pixel of a level. Tiles' centres are whole pixels apart at any level in use, so a
 * layer's tiles all move alike and still meet. */
static int reduced(int position, int level)
{
    return (position + (1 << level >> 1)) >> level;
}

/* The part of a sprite that lies on the canvas. */
struct overlap {
    const struct sprite *sprite;
    struct scene_pos from, to; /* its corner in the sprite, and on the canvas */
    int width, height;
};

static struct overlap overlap_of(const struct canvas *canvas, const struct placement *placement)
{
    const struct sprite *sprite = sprite_reduced(placement->sprite, canvas->level);
    int left = reduced(placement->at.x, canvas->level) + sprite->rect.left - canvas->rect.left;
    int top = reduced(placement->at.y, canvas->level) + sprite->rect.top - canvas->rect.top;
    struct scene_pos to = {MAX(left, 0), MAX(top, 0)};
    return (struct overlap){sprite,
                            {to.x - left, to.y - top},
                            to,
                            MIN(left + sprite->rect.width, canvas->rect.width) - to.x,
                            MIN(top + sprite->rect.height, canvas->rect.height) - to.y};
}

static uint8_t *index_row(const struct canvas *canvas, int y)
{
    return canvas->indices + y * canvas->stride;
}

static struct pixel *pixel_row(const struct canvas *canvas, int y)
{
    return canvas->pixels + (size_t)y * canvas->rect.width;
}

static void draw_indices(void *context, const struct placement *placement)
{
    const struct canvas *canvas = context;
    struct overlap part = overlap_of(canvas, placement);
    size_t stride = (size_t)part.sprite->rect.width;
    if (part.width > 0 && part.height > 0)
        blend_indices(index_row(canvas, part.to.y) + part.to.x, canvas->stride,
                      part.sprite->indices + part.from.y * stride + part.from.x, stride, part.width,
                      part.height);
}

/* A row of several runs is blended in one go: that is quicker than telling them apart. */
static void draw_pixels(void *context, const struct placement *placement)
{
    const struct canvas *canvas = context;
    struct overlap part = overlap_of(canvas, placement);
    const struct sprite *sprite = part.sprite;
    bool tinted = is_tinted(placement);
    int limit = part.from.x + part.width;

    for (int y = 0; y < part.height; y++) {
        const uint32_t *runs = &sprite->row_runs[part.from.y + y];
        if (runs[0] == runs[1])
            continue;
        const struct run *first = &sprite->runs[runs[0]];
        const struct run *last = &sprite->runs[runs[1] - 1];
        int x = MAX(first->start, part.from.x);
        int count = MIN(last->start + last->length, limit) - x;
        if (count <= 0)
            continue;
        struct pixel *to = pixel_row(canvas, part.to.y + y) + part.to.x + (x - part.from.x);
        const struct pixel *from =
            sprite->pixels + (size_t)(part.from.y + y) * sprite->rect.width + x;
        int padded = MIN((count + BLEND_STEP - 1) & -BLEND_STEP, limit - x);
        if (tinted)
            blend_tinted(to, from, padded, placement->tint);
        else if (first == last && first->opaque)
            memcpy(to, from, count * sizeof *to);
        else
            blend(to, from, padded);
    }
}

static void clear(const struct canvas *canvas, int y, int from, int to)
{
    if (from >= to)
        return;
    if (canvas->indices)
        memset(index_row(canvas, y) + from, 0, (size_t)(to - from));
    else
        memset(pixel_row(canvas, y) + from, 0, (to - from) * sizeof(struct pixel));
}

/* The columns of a row that lie inside the clip. */
static struct span kept_columns(const struct canvas *canvas, int y)
{
    struct scene_rect rect = canvas->rect;
    struct span kept = bounds_row(canvas->clip, rect.top + y);
    int first = CLAMP(kept.min - rect.left, 0, rect.width);
    return (struct span){first, CLAMP(kept.max - rect.left, first - 1, rect.width - 1)};
}

static void clear_inside_clip(const struct canvas *canvas)
{
    for (int y = 0; y < canvas->rect.height; y++) {
        struct span kept = kept_columns(canvas, y);
        clear(canvas, y, kept.min, kept.max + 1);
    }
}

/* Sprites are drawn whole and trimmed afterwards, which keeps the test out of the inner loops. Rows
 * follow each other, so one row's end and the next one's start are cleared as one. */
static void clear_outside_clip(const struct canvas *canvas)
{
    int stride = canvas->indices ? (int)canvas->stride : canvas->rect.width;
    int last = canvas->rect.height - 1;
    struct span kept = kept_columns(canvas, 0);
    clear(canvas, 0, 0, kept.min);
    for (int y = 0; y < last; y++) {
        struct span next = kept_columns(canvas, y + 1);
        clear(canvas, y, kept.max + 1, stride + next.min);
        kept = next;
    }
    clear(canvas, last, kept.max + 1, canvas->rect.width);
}

/* The part of the scene whose sprites can show. */
static struct bounds region_of(const struct canvas *canvas)
{
    if (canvas->level == 0)
        return bounds_intersection(canvas->clip, bounds_of_rect(canvas->rect));
    int side = 1 << canvas->level;
    struct scene_rect rect = canvas->rect;
    return bounds_of_rect((struct scene_rect){(rect.left - 1) * side, (rect.top - 1) * side,
                                              (rect.width + 2) * side, (rect.height + 2) * side});
}

void canvas_draw(const struct canvas *canvas, const struct zone *zone, struct layer_set layers)
{
    clear_inside_clip(canvas);
    struct bounds region = region_of(canvas);
    if (!bounds_is_empty(region))
        scene_visit(zone, layers, region, canvas->indices ? draw_indices : draw_pixels,
                    (void *)canvas);
    clear_outside_clip(canvas);
}
