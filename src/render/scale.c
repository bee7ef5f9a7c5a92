#include "render/scale.h"

#include <glib.h>
#include <string.h>

#include "render/canvas.h"

enum {
    UNIT = 256, /* positions in the fine drawing count in these parts of its pixels */
    CHANNELS = sizeof(struct pixel),
    GROUP = 16, /* channels added at a time: a fixed count, which compilers vectorise */
    STRIP_PIXELS = 1 << 17,
    MIN_STRIP_ROWS = 32, /* or most of the time would go to finding sprites that miss the strip */
};

/* How the picture's pixels lie over the fine drawing, along one axis. */
struct axis {
    int start, length; /* in the scene */
    int pixels;
    int level;
};

static int edge_of(struct axis axis, int pixel)
{
    return axis.start * (UNIT >> axis.level) +
           (int)((int64_t)pixel * axis.length * (UNIT >> axis.level) / axis.pixels);
}

/* In UNITs; never empty. */
static struct span cover_of(struct axis axis, int pixel)
{
    int start = edge_of(axis, pixel);
    return (struct span){start, MAX(edge_of(axis, pixel + 1) - 1, start)};
}

static struct span fine_pixels(struct span cover)
{
    return (struct span){floor_div(cover.min, UNIT), floor_div(cover.max, UNIT)};
}

static unsigned weight_of(int fine_pixel, struct span cover)
{
    return (unsigned)(MIN(cover.max + 1, (fine_pixel + 1) * UNIT) -
                      MAX(cover.min, fine_pixel * UNIT));
}

/* Pre-scaled tiles meet only at a level where their centres are whole pixels apart. */
static bool tiles_meet_at(const struct projection *projection, int level)
{
    return (projection->step.x | projection->step.y) % (2 << level) == 0;
}

static int level_for(const struct zone *zone, const struct picture *picture)
{
    int level = 0;
    while (level < MAX_SPRITE_LEVEL && tiles_meet_at(&zone->projection, level + 1) &&
           picture->scene.width >> (level + 2) >= picture->width)
        level++;
    return level;
}

struct scaling {
    const struct zone *zone;
    const struct picture *picture;
    struct axis across, down;
    struct span *covers;    /* of each of the picture's columns */
    struct scene_rect fine; /* the part of the fine drawing that is needed and can hold anything */
    struct canvas strip;    /* some of its rows */
    int strip_rows;
    uint32_t *sums; /* of each channel of each fine column, over one of the picture's rows */
};

static struct span fine_range(struct axis axis, struct span pixels, struct span extent)
{
    struct span needed =
        fine_pixels((struct span){cover_of(axis, pixels.min).min, cover_of(axis, pixels.max).max});
    return (struct span){MAX(needed.min, (extent.min >> axis.level) - 1),
                         MIN(needed.max, (extent.max >> axis.level) + 1)};
}

/* Rows are asked for from the top down. */
static const struct pixel *fine_row(struct scaling *scaling, int y)
{
    struct canvas *strip = &scaling->strip;
    if (y >= strip->rect.top + strip->rect.height) {
        strip->rect.top = y;
        strip->rect.height = MIN(scaling->strip_rows, scaling->fine.top + scaling->fine.height - y);
        canvas_draw(strip, scaling->zone, scaling->picture->layers);
    }
    return strip->pixels + (size_t)(y - strip->rect.top) * strip->rect.width;
}

static void add_row(uint32_t *restrict sums, const uint8_t *restrict channels, size_t count,
                    uint16_t weight)
{
    for (size_t i = 0; i < count; i += GROUP)
        for (size_t k = 0; k < GROUP; k++)
            sums[i + k] += (uint16_t)(channels[i + k] * weight);
}

static struct pixel mean_of(const struct scaling *scaling, struct span cover, int height)
{
    struct scene_rect fine = scaling->fine;
    struct span columns = fine_pixels(cover);
    uint64_t r = 0, g = 0, b = 0, a = 0;
    int last = MIN(columns.max, fine.left + fine.width - 1);
    for (int x = MAX(columns.min, fine.left); x <= last; x++) {
        const uint32_t *sums = scaling->sums + (size_t)(x - fine.left) * CHANNELS;
        uint64_t weight = weight_of(x, cover);
        r += sums[0] * weight;
        g += sums[1] * weight;
        b += sums[2] * weight;
        a += sums[3] * weight;
    }
    if (a == 0)
        return (struct pixel){0};
    uint64_t area = (uint64_t)(cover.max - cover.min + 1) * height;
    return (struct pixel){(uint8_t)((r + area / 2) / area), (uint8_t)((g + area / 2) / area),
                          (uint8_t)((b + area / 2) / area), (uint8_t)((a + area / 2) / area)};
}

static void scale_row(struct scaling *scaling, int row, struct pixel *pixels)
{
    struct scene_rect fine = scaling->fine;
    size_t channels = (size_t)fine.width * CHANNELS;
    memset(scaling->sums, 0, channels * sizeof *scaling->sums);
    struct span cover = cover_of(scaling->down, row);
    struct span rows = fine_pixels(cover);
    for (int y = MAX(rows.min, fine.top); y <= MIN(rows.max, fine.top + fine.height - 1); y++)
        add_row(scaling->sums, (const uint8_t *)fine_row(scaling, y), channels,
                (uint16_t)weight_of(y, cover));
    for (int x = 0; x < scaling->picture->width; x++)
        pixels[x] = mean_of(scaling, scaling->covers[x], cover.max - cover.min + 1);
}

void scale_draw(const struct zone *zone, const struct picture *picture, struct span rows,
                struct pixel *pixels)
{
    int level = level_for(zone, picture);
    struct scaling scaling = {
        zone, picture, .across = {picture->scene.left, picture->scene.width, picture->width, level},
        .down = {picture->scene.top, picture->scene.height, picture->height, level}};
    struct bounds extent = zone_extent(zone);
    struct span xs = fine_range(scaling.across, (struct span){0, picture->width - 1}, extent.x);
    struct span ys = fine_range(scaling.down, rows, extent.y);
    if (xs.min > xs.max || ys.min > ys.max) {
        memset(pixels, 0, sizeof *pixels * picture->width * (rows.max - rows.min + 1));
        return;
    }

    int width = ceil_div(xs.max - xs.min + 1, GROUP / CHANNELS) * (GROUP / CHANNELS);
    scaling.fine = (struct scene_rect){xs.min, ys.min, width, ys.max - ys.min + 1};
    scaling.strip_rows = MAX(STRIP_PIXELS / width, MIN_STRIP_ROWS);
    scaling.strip =
        (struct canvas){level,
                        {xs.min, ys.min, width, 0},
                        bounds_of_rect(scaling.fine),
                        .pixels = g_new(struct pixel, (size_t)width * scaling.strip_rows)};
    scaling.sums = g_new(uint32_t, (size_t)width * CHANNELS);
    scaling.covers = g_new(struct span, picture->width);
    for (int x = 0; x < picture->width; x++)
        scaling.covers[x] = cover_of(scaling.across, x);

    for (int row = rows.min; row <= rows.max; row++)
        scale_row(&scaling, row, pixels + (size_t)(row - rows.min) * picture->width);
    g_free(scaling.covers);
    g_free(scaling.sums);
    g_free(scaling.strip.pixels);
}
