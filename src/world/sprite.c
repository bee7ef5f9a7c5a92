#include "world/sprite.h"

#include <glib.h>
#include <string.h>

/* The bounds of the visible pixels, in the image's own coordinates. */
static struct bounds visible_bounds(const struct image *image)
{
    struct bounds bounds = bounds_empty();
    for (int y = 0; y < image->height; y++) {
        const struct pixel *row = image->pixels + (size_t)y * image->width;
        int first = 0;
        int end = image->width;
        while (first < end && row[first].a == 0)
            first++;
        while (first < end && row[end - 1].a == 0)
            end--;
        bounds =
            bounds_union(bounds, bounds_of_rect((struct scene_rect){first, y, end - first, 1}));
    }
    return bounds;
}

static bool same_kind_of_alpha(uint8_t a, uint8_t b)
{
    return (a == 0) == (b == 0) && (a == 255) == (b == 255);
}

static void cut_into_runs(struct sprite *sprite)
{
    int width = sprite->rect.width;
    GArray *runs = g_array_new(FALSE, FALSE, sizeof(struct run));
    sprite->row_runs = g_new0(uint32_t, sprite->rect.height + 1);
    for (int y = 0; y < sprite->rect.height; y++) {
        const struct pixel *row = sprite->pixels + (size_t)y * width;
        for (int start = 0, end = 0; start < width; start = end) {
            while (end < width && same_kind_of_alpha(row[start].a, row[end].a))
                end++;
            if (row[start].a == 0)
                continue;
            struct run run = {(uint16_t)start, (uint16_t)(end - start), row[start].a == 255};
            g_array_append_val(runs, run);
            sprite->blends |= !run.opaque;
        }
        sprite->row_runs[y + 1] = runs->len;
    }
    sprite->runs = g_memdup2(runs->data, runs->len * sizeof(struct run));
    g_array_free(runs, TRUE);
}

struct sprite *sprite_new(const struct image *image, struct scene_pos corner)
{
    struct sprite *sprite = g_new0(struct sprite, 1);
    struct bounds visible = visible_bounds(image);
    struct scene_rect cut = bounds_rect(visible);
    sprite->bounds = bounds_is_empty(visible) ? visible : bounds_moved(visible, corner);
    sprite->rect = bounds_rect(sprite->bounds);

    size_t count = (size_t)cut.width * cut.height;
    sprite->pixels = g_new0(struct pixel, count);
    for (int y = 0; y < cut.height; y++)
        memcpy(sprite->pixels + (size_t)y * cut.width,
               image->pixels + (size_t)(cut.top + y) * image->width + cut.left,
               sizeof(struct pixel) * cut.width);
    cut_into_runs(sprite);

    sprite->hash = hash_of(sprite->pixels, sizeof(struct pixel) * count);
    sprite->hash = hash_mix_number(sprite->hash, sprite->rect.left);
    sprite->hash = hash_mix_number(sprite->hash, sprite->rect.top);
    sprite->hash = hash_mix_number(sprite->hash, sprite->rect.width);
    return sprite;
}

struct sprite *sprite_with_indices(const struct sprite *original, uint8_t *indices)
{
    struct sprite *sprite = g_new0(struct sprite, 1);
    memcpy(sprite, original, offsetof(struct sprite, reduced));
    sprite->indices = indices;
    sprite->original = original;
    return sprite;
}

static void free_one(struct sprite *sprite)
{
    if (!sprite)
        return;
    if (!sprite->original) {
        g_free(sprite->pixels);
        g_free(sprite->runs);
        g_free(sprite->row_runs);
    }
    g_free(sprite->indices);
    g_free(sprite);
}

void sprite_free(struct sprite *sprite)
{
    for (int i = 0; sprite && i < MAX_SPRITE_LEVEL; i++)
        free_one(sprite->reduced[i]);
    free_one(sprite);
}

size_t sprite_bytes(const struct sprite *sprite)
{
    size_t count = (size_t)sprite->rect.width * sprite->rect.height;
    size_t own = count * sizeof(struct pixel) + sizeof(uint32_t) * sprite->rect.height +
                 sizeof(struct run) * sprite->row_runs[sprite->rect.height];
    /* Each reduction is a quarter of the one before: a third in all. */
    return own + own / 3 + (sprite->blends ? 0 : count) + sizeof *sprite * (1 + MAX_SPRITE_LEVEL);
}

static bool span_holds(struct span outer, struct span inner)
{
    return outer.min <= inner.min && inner.max <= outer.max;
}

bool sprite_reaches(const struct sprite *sprite, struct scene_pos at, struct bounds region)
{
    struct bounds own = sprite->bounds;
    region = bounds_moved(region, (struct scene_pos){-at.x, -at.y});
    if (!bounds_meet(own, region))
        return false;
    if (span_holds(region.u, own.u) && span_holds(region.v, own.v) && span_holds(region.x, own.x) &&
        span_holds(region.y, own.y))
        return true;

    for (int y = MAX(own.y.min, region.y.min); y <= MIN(own.y.max, region.y.max); y++) {
        struct span row = bounds_row(region, y);
        const uint32_t *limits = &sprite->row_runs[y - sprite->rect.top];
        for (uint32_t i = limits[0]; row.min <= row.max && i < limits[1]; i++) {
            int first = sprite->rect.left + sprite->runs[i].start;
            if (spans_meet(row, (struct span){first, first + sprite->runs[i].length - 1}))
                return true;
        }
    }
    return false;
}

static struct pixel pixel_at(const struct sprite *sprite, int x, int y)
{
    x -= sprite->rect.left;
    y -= sprite->rect.top;
    if (x < 0 || y < 0 || x >= sprite->rect.width || y >= sprite->rect.height)
        return (struct pixel){0};
    return sprite->pixels[(size_t)y * sprite->rect.width + x];
}

/* The mean of a square of pixels, but no more transparent than the pixel at its centre. Plain means
 * would leave gaps in the ground, since two half-covered edges blend to three quarters. Every tile
 * samples the same point of the scene, so whichever covers that point covers the whole pixel. */
static struct pixel reduce_square(const struct sprite *sprite, int left, int top, int side)
{
    unsigned r = 0, g = 0, b = 0, a = 0;
    for (int y = top; y < top + side; y++) {
        for (int x = left; x < left + side; x++) {
            struct pixel pixel = pixel_at(sprite, x, y);
            r += pixel.r;
            g += pixel.g;
            b += pixel.b;
            a += pixel.a;
        }
    }
    if (a == 0)
        return (struct pixel){0};
    unsigned area = (unsigned)(side * side);
    unsigned centre = pixel_at(sprite, left + side / 2, top + side / 2).a;
    unsigned alpha = MAX((a + area / 2) / area, centre);
    return (struct pixel){(uint8_t)((r * alpha + a / 2) / a), (uint8_t)((g * alpha + a / 2) / a),
                          (uint8_t)((b * alpha + a / 2) / a), (uint8_t)alpha};
}

static struct sprite *reduce(const struct sprite *sprite, int level)
{
    int side = 1 << level;
    struct scene_rect rect = sprite->rect;
    struct scene_pos corner = {floor_div(rect.left, side), floor_div(rect.top, side)};
    struct image *image = image_new(ceil_div(rect.left + rect.width, side) - corner.x,
                                    ceil_div(rect.top + rect.height, side) - corner.y);
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++)
            image->pixels[(size_t)y * image->width + x] =
                reduce_square(sprite, (corner.x + x) * side, (corner.y + y) * side, side);
    struct sprite *reduced = sprite_new(image, corner);
    g_free(image);
    return reduced;
}

const struct sprite *sprite_reduced(const struct sprite *sprite, int level)
{
    if (level == 0)
        return sprite;
    if (sprite->original)
        sprite = sprite->original;
    /* The slots are a memo, not part of the sprite's value. */
    _Atomic(struct sprite *) *slot = &((struct sprite *)sprite)->reduced[level - 1];
    struct sprite *known = atomic_load_explicit(slot, memory_order_acquire);
    if (known)
        return known;
    struct sprite *made = reduce(sprite, level);
    if (atomic_compare_exchange_strong(slot, &known, made))
        return made;
    sprite_free(made);
    return known;
}
