#include "render/band.h"

#include <glib.h>
#include <string.h>

#include "formats/png/alpha.h"
#include "render/borders.h"
#include "render/canvas.h"
#include "render/scale.h"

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
    struct band_plan plan = {zone, *picture, clip, .header = {picture->width, picture->height}};
    if (!is_scaled(picture) && !picture->grid && scene_is_indexed(zone, picture->layers, clip))
        plan.header.colours = art_palette(zone->art, &plan.header.palette);
    plan.band_rows = MAX((int)(BAND_BYTES / row_bytes(&plan.header)), MIN_BAND_ROWS);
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
        alpha_divide(pixels, (size_t)picture->width);
        *scanlines++ = 0; /* no filter */
        scanlines = mempcpy(scanlines, pixels, size);
    }
}

struct png_band band_make(struct band_scratch *scratch, const struct band_plan *plan, int index)
{
    int first = index * plan->band_rows;
    struct span rows = {first, MIN(first + plan->band_rows, plan->picture.height) - 1};
    size_t size = (1 + row_bytes(&plan->header)) * (rows.max - rows.min + 1);
    uint8_t *scanlines = reserve(&scratch->scanlines, size);
    if (plan->header.palette) {
        struct canvas canvas = canvas_for(plan, rows);
        canvas.scanlines = scanlines;
        canvas_draw(&canvas, plan->zone, plan->picture.layers);
    } else {
        draw_rgba(scratch, plan, rows, scanlines);
    }
    return png_band_deflate(scratch->deflater, scanlines, size, index == plan->band_count - 1);
}

bool band_collect(void *array, const void *data, size_t size, struct error *err)
{
    (void)err;
    g_byte_array_append(array, data, (guint)size);
    return true;
}
