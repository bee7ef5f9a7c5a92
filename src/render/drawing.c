#include "render/drawing.h"

#include <glib.h>

#include "render/canvas.h"
#include "render/overlay.h"
#include "render/scale.h"

static bool is_scaled(const struct picture *picture)
{
    return picture->width != picture->scene.width || picture->height != picture->scene.height;
}

static struct canvas canvas_for(const struct drawing *drawing, struct span rows)
{
    struct scene_rect scene = drawing->picture.scene;
    return (struct canvas){
        .rect = {scene.left, scene.top + rows.min, scene.width, rows.max - rows.min + 1},
        .clip = drawing->clip};
}

static void draw_indices(const struct raster *raster, struct span rows, void *out, size_t stride)
{
    const struct drawing *drawing = (const struct drawing *)raster;
    struct canvas canvas = canvas_for(drawing, rows);
    canvas.indices = out;
    canvas.stride = stride;
    canvas_draw(&canvas, drawing->zone, drawing->picture.layers);
}

static void draw_pixels(const struct raster *raster, struct span rows, void *out, size_t stride)
{
    (void)stride;
    const struct drawing *drawing = (const struct drawing *)raster;
    if (is_scaled(&drawing->picture)) {
        scale_draw(drawing->zone, &drawing->picture, rows, out);
    } else {
        struct canvas canvas = canvas_for(drawing, rows);
        canvas.pixels = out;
        canvas_draw(&canvas, drawing->zone, drawing->picture.layers);
    }
    overlay_draw(drawing->zone, &drawing->picture, rows, out);
}

static bool shows_indexed_art(const struct raster *raster)
{
    const struct drawing *drawing = (const struct drawing *)raster;
    return scene_is_indexed(drawing->zone, drawing->picture.layers, drawing->clip);
}

static struct tile_spacing spacing_of(const struct projection *projection)
{
    struct scene_pos step = projection->step;
    if (projection->shape.orientation == ORIENTATION_ORTHOGONAL)
        return (struct tile_spacing){step.x / 2, step.y / 2, 0};
    return (struct tile_spacing){step.x, step.y / 2, step.x / 2};
}

static struct drawing drawing_of(const struct zone *zone, const struct picture *picture,
                                 struct bounds clip)
{
    struct bounds all = bounds_of_rect((struct scene_rect){0, 0, picture->width, picture->height});
    struct drawing drawing = {{picture->width, picture->height, all, spacing_of(&zone->projection),
                               .draw = draw_pixels, .shows_indexed_art = shows_indexed_art},
                              zone,
                              *picture,
                              bounds_intersection(clip, zone_extent(zone))};
    if (is_scaled(picture) || picture_has_overlay(picture))
        return drawing;

    struct raster *raster = &drawing.raster;
    raster->clip =
        bounds_moved(drawing.clip, (struct scene_pos){-picture->scene.left, -picture->scene.top});
    if (shows_indexed_art(raster)) {
        raster->colours = art_palette(zone->art, &raster->palette);
        raster->draw = draw_indices;
    }
    return drawing;
}

struct drawing drawing_of_picture(const struct zone *zone, const struct picture *picture)
{
    return drawing_of(zone, picture, bounds_of_rect(picture->scene));
}

struct drawing drawing_of_chunk(const struct zone *zone, struct cut cut, struct chunk_pos chunk)
{
    struct scene_rect rect = chunk_rect(cut, chunk);
    struct picture picture = {rect, rect.width, rect.height, .layers = zone_visible_layers(zone)};
    return drawing_of(zone, &picture, chunk_bounds(cut, chunk));
}

struct image *picture_draw(const struct zone *zone, const struct picture *picture)
{
    struct drawing drawing = drawing_of_picture(zone, picture);
    struct image *image = image_new(picture->width, picture->height);
    draw_pixels(&drawing.raster, (struct span){0, picture->height - 1}, image->pixels, 0);
    return image;
}
