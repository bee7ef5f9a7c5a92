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

bool scene_is_indexed(const struct zone *zone, uint32_t layers, struct bounds region)
{
    bool indexed = true;
    scene_visit(zone, layers, region, check_indexed, &indexed);
    return indexed;
}

/* To the nearest pixel of a level. Tiles' centres are whole pixels apart at every level, so a
 * layer's tiles all move alike and still meet. */
static int reduced(int position, int level)
{
    return (position + (1 << level >> 1)) >> level;
}

static void draw(void *context, const struct placement *placement)
{
    const struct canvas *canvas = context;
    const struct sprite *sprite = sprite_reduced(placement->sprite, canvas->level);
    int left = reduced(placement->at.x, canvas->level) + sprite->rect.left;
    int top = reduced(placement->at.y, canvas->level) + sprite->rect.top;
    bool tinted = is_tinted(placement);

    int last_y = MIN(top + sprite->rect.height - 1, canvas->clip.y.max);
    for (int y = MAX(top, canvas->clip.y.min); y <= last_y; y++) {
        struct span clip = bounds_row(canvas->clip, y);
        size_t row = (size_t)(y - canvas->rect.top);
        for (uint32_t i = sprite->row_runs[y - top]; i < sprite->row_runs[y - top + 1]; i++) {
            struct run run = sprite->runs[i];
            int x = MAX(left + run.start, clip.min);
            int count = MIN(left + run.start + run.length, clip.max + 1) - x;
            if (count <= 0)
                continue;
            size_t from = (size_t)(y - top) * sprite->rect.width + (x - left);
            size_t to = row * canvas->rect.width + (x - canvas->rect.left);
            if (canvas->scanlines)
                memcpy(canvas->scanlines + to + row + 1, sprite->indices + from, count);
            else if (tinted)
                blend_tinted(canvas->pixels + to, sprite->pixels + from, count, placement->tint);
            else if (run.opaque)
                memcpy(canvas->pixels + to, sprite->pixels + from, count * sizeof(struct pixel));
            else
                blend(canvas->pixels + to, sprite->pixels + from, count);
        }
    }
}

/* The part of the scene whose sprites can show. */
static struct bounds region_of(const struct canvas *canvas)
{
    if (canvas->level == 0)
        return canvas->clip;
    int side = 1 << canvas->level;
    struct scene_rect rect = canvas->rect;
    return bounds_of_rect((struct scene_rect){(rect.left - 1) * side, (rect.top - 1) * side,
                                              (rect.width + 2) * side, (rect.height + 2) * side});
}

void canvas_draw(const struct canvas *canvas, const struct zone *zone, uint32_t layers)
{
    size_t area = (size_t)canvas->rect.width * canvas->rect.height;
    if (canvas->scanlines)
        memset(canvas->scanlines, 0, area + canvas->rect.height);
    else
        memset(canvas->pixels, 0, area * sizeof(struct pixel));
    struct canvas clipped = *canvas;
    clipped.clip = bounds_intersection(canvas->clip, bounds_of_rect(canvas->rect));
    if (!bounds_is_empty(clipped.clip))
        scene_visit(zone, layers, region_of(&clipped), draw, &clipped);
}
