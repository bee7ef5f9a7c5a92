#include "render/band.h"

#include <glib.h>
#include <string.h>

#include "formats/png/alpha.h"
#include "render/borders.h"
#include "render/canvas.h"
#include "render/scale.h"

/* Of a band's pixels and scanlines together. An indexed chunk is one band. */
enum { BAND_BYTES = 1 << 19, MIN_BAND_ROWS = 32 };

struct buffer {
    void *data;
    size_t capacity;
};

struct band_scratch {
    struct buffer pixels, scanlines;
    struct deflater *deflater;
};

static bool is_scaled(const struct picture *picture)
{
    return picture->width != picture->scene.width || picture->height != picture->scene.height;
}

static size_t row_bytes(const struct png_header *header)
{
    return header->width * (header->palette ? 1 : sizeof(struct pixel));
}

struct band_plan band_plan(const struct zone *zone, const struct picture *picture,
                           struct bounds clip)
{
    clip = bounds_intersection(clip, zone_extent(zone));
    struct band_plan plan = {zone, *picture, clip, .header = {picture->width, picture->height}};
    if (!is_scaled(picture) && !picture->grid && scene_is_indexed(zone, picture->layers, clip))
        plan.header.colours = art_palette(zone->art, &plan.header.palette);
    size_t row_memory = row_bytes(&plan.header) * (plan.header.palette ? 1 : 2);
    plan.band_rows = MAX((int)(BAND_BYTES / row_memory), MIN_BAND_ROWS);
    plan.band_count = ceil_div(picture->height, plan.band_rows);
    return plan;
}

struct band_scratch *band_scratch_new(void)
{
    struct band_scratch *scratch = g_new0(struct band_scratch, 1);
    scratch->deflater = deflater_new();
    return scratch;
}

void band_scratch_free(struct band_scratch *scratch)
{
    deflater_free(scratch->deflater);
    g_free(scratch->pixels.data);
    g_free(scratch->scanlines.data);
    g_free(scratch);
}

static void *reserve(struct buffer *buffer, size_t size)
{
    if (buffer->capacity < size) {
        g_free(buffer->data);
        *buffer = (struct buffer){g_malloc(size), size};
    }
    return buffer->data;
}

static struct canvas canvas_for(const struct band_plan *plan, struct span rows)
{
    struct scene_rect scene = plan->picture.scene;
    return (struct canvas){
        .rect = {scene.left, scene.top + rows.min, scene.width, rows.max - rows.min + 1},
        .clip = plan->clip};
}

/* The columns of a row that may hold anything: half of them, in a chunk or a whole zone. */
static struct span columns_in_use(const struct band_plan *plan, int row)
{
    const struct picture *picture = &plan->picture;
    if (is_scaled(picture) || picture->grid)
        return (struct span){0, picture->width - 1};
    struct span used = bounds_row(plan->clip, picture->scene.top + row);
    if (used.min > used.max)
        return (struct span){0, -1};
    return (struct span){used.min - picture->scene.left, used.max - picture->scene.left};
}

/* No filter is set: on tile art, filters cost time and save nothing. */
static void make_scanline(uint8_t *scanline, struct pixel *pixels, int width, struct span used)
{
    size_t count = (size_t)(used.max - used.min + 1);
    size_t start = 1 + used.min * sizeof *pixels;
    alpha_divide(pixels + used.min, count);
    memset(scanline, 0, start);
    memset(mempcpy(scanline + start, pixels + used.min, count * sizeof *pixels), 0,
           (width - 1 - used.max) * sizeof *pixels);
}

static void draw_rgba(struct band_scratch *scratch, const struct band_plan *plan, struct span rows,
                      uint8_t *scanlines)
{
    const struct picture *picture = &plan->picture;
    size_t size = row_bytes(&plan->header);
    struct pixel *pixels = reserve(&scratch->pixels, size * (rows.max - rows.min + 1));
    if (is_scaled(picture)) {
        scale_draw(plan->zone, picture, rows, pixels);
    } else {
        struct canvas canvas = canvas_for(plan, rows);
        canvas.pixels = pixels;
        canvas_draw(&canvas, plan->zone, picture->layers);
    }
    for (int row = rows.min; row <= rows.max; row++, pixels += picture->width) {
        if (picture->grid)
            borders_draw(plan->zone, picture, row, pixels);
        make_scanline(scanlines, pixels, picture->width, columns_in_use(plan, row));
        scanlines += 1 + size;
    }
}

struct png_band band_make(struct band_scratch *scratch, const struct band_plan *plan, int index)
{
    int first = index * plan->band_rows;
    struct span rows = {first, MIN(first + plan->band_rows, plan->picture.height) - 1};
    struct scanlines lines = {NULL, 1 + row_bytes(&plan->header), (size_t)(rows.max - rows.min + 1),
                              plan->header.palette != NULL};
    uint8_t *scanlines = reserve(&scratch->scanlines, lines.stride * lines.count);
    lines.data = scanlines;
    if (lines.indexed) {
        struct canvas canvas = canvas_for(plan, rows);
        canvas.scanlines = scanlines;
        canvas_draw(&canvas, plan->zone, plan->picture.layers);
    } else {
        draw_rgba(scratch, plan, rows, scanlines);
    }
    return png_band_deflate(scratch->deflater, &lines, index == plan->band_count - 1);
}

bool band_collect(void *array, const void *data, size_t size, struct error *err)
{
    (void)err;
    g_byte_array_append(array, data, (guint)size);
    return true;
}
