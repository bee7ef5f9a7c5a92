#include "render/overlay.h"

#include <glib.h>
#include <math.h>

static const struct pixel BORDER_COLOUR = {255, 214, 64, 255};
static const struct pixel OUTLINE_COLOUR = {255, 64, 224, 255};

struct pen {
    const struct picture *picture;
    struct span rows;
    struct pixel *pixels;
    struct pixel colour;
};

/* From the scene to the picture. */
static struct point placed(const struct picture *picture, struct point at)
{
    return (struct point){(at.x - picture->scene.left) * picture->width / picture->scene.width,
                          (at.y - picture->scene.top) * picture->height / picture->scene.height};
}

/* The pixels whose centres lie between two places in a row. A steep line may pass between two
 * centres, and then gets the pixel that holds it. */
static void draw_across(const struct pen *pen, int row, double from, double to, bool is_steep)
{
    int width = pen->picture->width;
    double first = floor(fmin(from, to) + 0.5), end = floor(fmax(from, to) + 0.5);
    if (first == end && is_steep) {
        first = floor((from + to) / 2);
        end = first + 1;
    }
    struct pixel *pixels = pen->pixels + (size_t)(row - pen->rows.min) * width;
    for (int x = (int)CLAMP(first, 0, width); x < (int)CLAMP(end, 0, width); x++)
        pixels[x] = pen->colour;
}

static void draw_line(const struct pen *pen, struct point from, struct point to)
{
    struct point top = placed(pen->picture, from.y <= to.y ? from : to);
    struct point bottom = placed(pen->picture, from.y <= to.y ? to : from);
    double first = fmax(floor(top.y), pen->rows.min);
    double last = fmin(fmax(ceil(bottom.y) - 1, floor(top.y)), pen->rows.max);
    if (first > last)
        return;
    if (top.y == bottom.y) {
        draw_across(pen, (int)first, top.x, bottom.x, false);
        return;
    }
    double slope = (bottom.x - top.x) / (bottom.y - top.y);
    for (int row = (int)first; row <= (int)last; row++)
        draw_across(pen, row, top.x + slope * (fmax(row, top.y) - top.y),
                    top.x + slope * (fmin(row + 1, bottom.y) - top.y), fabs(slope) < 1);
}

/* The tile's top corner. */
static struct point corner_of(const struct zone *zone, int x, int y)
{
    return projection_point(&zone->projection, (struct point){x - 0.5, y - 0.5});
}

static void draw_diamonds(const struct pen *pen, const struct zone *zone, int size)
{
    for (int y = 0; y < zone->height + size; y += size)
        draw_line(pen, corner_of(zone, 0, MIN(y, zone->height)),
                  corner_of(zone, zone->width, MIN(y, zone->height)));
    for (int x = 0; x < zone->width + size; x += size)
        draw_line(pen, corner_of(zone, MIN(x, zone->width), 0),
                  corner_of(zone, MIN(x, zone->width), zone->height));
}

static void draw_squares(const struct pen *pen, const struct zone *zone)
{
    struct tile_rect tiles = {0, 0, zone->width, zone->height};
    struct bounds all = bounds_of_rect(projection_frame(&zone->projection, tiles));
    for (int y = ceil_div(all.y.min, SQUARE_SIDE) * SQUARE_SIDE; y <= all.y.max; y += SQUARE_SIDE)
        draw_line(pen, (struct point){all.x.min, y}, (struct point){all.x.max + 1, y});
    for (int x = ceil_div(all.x.min, SQUARE_SIDE) * SQUARE_SIDE; x <= all.x.max; x += SQUARE_SIDE)
        draw_line(pen, (struct point){x, all.y.min}, (struct point){x, all.y.max + 1});
}

/* As large at any scale. */
static void draw_cross(const struct pen *pen, struct point at)
{
    enum { ARM = 4 };
    double arm = (double)ARM * pen->picture->scene.width / pen->picture->width;
    draw_line(pen, (struct point){at.x - arm, at.y}, (struct point){at.x + arm, at.y});
    draw_line(pen, (struct point){at.x, at.y - arm}, (struct point){at.x, at.y + arm});
}

static void draw_outline(const struct pen *pen, const struct map_object *object)
{
    const struct point *points = object->points;
    bool has_size = false;
    for (int i = 1; i < object->point_count; i++) {
        draw_line(pen, points[i - 1], points[i]);
        has_size |= points[i].x != points->x || points[i].y != points->y;
    }
    if (!has_size)
        draw_cross(pen, *points);
    else if (object->closed)
        draw_line(pen, points[object->point_count - 1], *points);
}

bool picture_has_overlay(const struct picture *picture)
{
    return picture->grid || picture->objects;
}

void overlay_draw(const struct zone *zone, const struct picture *picture, struct span rows,
                  struct pixel *pixels)
{
    struct pen pen = {picture, rows, NULL, BORDER_COLOUR};
    pen.pixels = pixels;
    if (picture->grid && picture->cut.kind == CUT_DIAMONDS)
        draw_diamonds(&pen, zone, picture->cut.chunk_size);
    else if (picture->grid)
        draw_squares(&pen, zone);

    const struct annotations *all = picture->objects ? zone->annotations : NULL;
    pen.colour = OUTLINE_COLOUR;
    for (size_t i = 0; all && i < all->object_count; i++)
        if (map_object_is_outlined(&all->objects[i]))
            draw_outline(&pen, &all->objects[i]);
}
