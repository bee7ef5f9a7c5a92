#include "reference.h"

#include <glib.h>

#include "formats/png/png_image.h"
#include "runner.h"

static int scaled(int channel, int factor)
{
    return (channel * factor + 127) / 255;
}

/* What Tiled does to a pixel before it colours it. */
static struct pixel over_white(struct pixel p)
{
    int white = 255 - p.a;
    return (struct pixel){scaled(p.r + white, p.a), scaled(p.g + white, p.a),
                          scaled(p.b + white, p.a), p.a};
}

struct drawing {
    struct image *image;
    struct scene_rect rect;
    const struct layer *layer;
};

static void draw_sprite(const struct drawing *drawing, const struct sprite *sprite, int x, int y)
{
    int left = x + drawing->layer->offset.x + sprite->rect.left - drawing->rect.left;
    int top = y + drawing->layer->offset.y + sprite->rect.top - drawing->rect.top;
    int right = MIN(left + sprite->rect.width, drawing->rect.width);
    int bottom = MIN(top + sprite->rect.height, drawing->rect.height);
    struct pixel tint = drawing->layer->tint;
    for (int py = MAX(top, 0); py < bottom; py++) {
        for (int px = MAX(left, 0); px < right; px++) {
            struct pixel from = sprite->pixels[(py - top) * sprite->rect.width + px - left];
            if (from.a == 0)
                continue;
            if (tint.r != tint.a || tint.g != tint.a || tint.b != tint.a)
                from = over_white(from);
            struct pixel *to = &drawing->image->pixels[py * drawing->rect.width + px];
            int rest = 255 - scaled(from.a, tint.a);
            *to = (struct pixel){scaled(from.r, tint.r) + scaled(to->r, rest),
                                 scaled(from.g, tint.g) + scaled(to->g, rest),
                                 scaled(from.b, tint.b) + scaled(to->b, rest),
                                 scaled(from.a, tint.a) + scaled(to->a, rest)};
        }
    }
}

static void draw_prop(void *drawing, const struct prop *prop)
{
    draw_sprite(drawing, prop->sprite, prop->at.x, prop->at.y);
}

static void draw_tiles(const struct drawing *drawing, const struct zone *zone)
{
    for (int sum = 0; sum < zone->width + zone->height - 1; sum++) {
        for (int x = MAX(sum - zone->height + 1, 0); x <= MIN(sum, zone->width - 1); x++) {
            uint32_t cell = grid_get(drawing->layer->grid, (struct tile_pos){x, sum - x});
            const struct sprite *sprite = art_sprite(zone->art, cell);
            if (sprite)
                draw_sprite(drawing, sprite, (x - (sum - x)) * 32, sum * 16);
        }
    }
}

struct image *reference_draw(const struct zone *zone, struct layer_set layers,
                             struct scene_rect rect)
{
    struct drawing drawing = {image_new(rect.width, rect.height), rect, NULL};
    for (int i = 0; i < zone->layer_count; i++) {
        drawing.layer = &zone->layers[i];
        if (!layer_set_has(layers, i))
            continue;
        if (drawing.layer->grid)
            draw_tiles(&drawing, zone);
        else
            props_visit(drawing.layer->props, props_bounds(drawing.layer->props), draw_prop,
                        &drawing);
    }
    return drawing.image;
}

struct image *reference_chunk(const struct zone *zone, struct cut cut, struct chunk_pos chunk)
{
    if (cut.kind == CUT_SQUARES)
        return reference_draw(zone, zone_visible_layers(zone),
                              (struct scene_rect){512 * chunk.cx, 512 * chunk.cy, 512, 512});
    int width = 64 * cut.chunk_size;
    int height = 32 * cut.chunk_size;
    struct scene_rect rect = {(chunk.cx - chunk.cy - 1) * width / 2,
                              (chunk.cx + chunk.cy) * height / 2 - 16, width, height};
    struct image *image = reference_draw(zone, zone_visible_layers(zone), rect);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            if (ABS(2 * x + 1 - width) + 2 * ABS(2 * y + 1 - height) >= width)
                image->pixels[y * width + x] = (struct pixel){0};
    return image;
}

struct image *decoded(struct bytes *png)
{
    struct error err;
    size_t budget = SIZE_MAX;
    struct image *image = png_decode(png, &budget, &err);
    ck_assert_msg(image, "%s", err.message);
    bytes_release(png);
    return image;
}

void assert_same_image(const struct image *actual, const struct image *expected, const char *what)
{
    ck_assert_int_eq(actual->width, expected->width);
    ck_assert_int_eq(actual->height, expected->height);
    size_t count = (size_t)actual->width * actual->height;
    if (memcmp(actual->pixels, expected->pixels, count * sizeof(struct pixel)) == 0)
        return;
    size_t i = 0;
    while (memcmp(&actual->pixels[i], &expected->pixels[i], sizeof(struct pixel)) == 0)
        i++;
    struct pixel a = actual->pixels[i];
    struct pixel e = expected->pixels[i];
    ck_abort_msg("%s: pixel (%zu, %zu) is %d %d %d %d, not %d %d %d %d", what, i % actual->width,
                 i / actual->width, a.r, a.g, a.b, a.a, e.r, e.g, e.b, e.a);
}
