#include "render/borders.h"

#include <glib.h>
#include <math.h>

#include "world/chunks.h"

static const struct pixel LINE_COLOUR = {255, 214, 64, 255};

struct row {
    const struct picture *picture;
    double top, bottom; /* in the scene */
    struct pixel *pixels;
};

static int column_at(const struct picture *picture, double x)
{
    double column = (x - picture->scene.left) * picture->width / picture->scene.width;
    return (int)floor(CLAMP(column + 0.5, 0, picture->width));
}

/* Along `tiles` edges from the top corner of `start`: down to the right if `side` is 1, or to the
 * left if it is -1. */
static void draw_line(const struct row *row, struct tile_pos start, int tiles, int side)
{
    struct projection classic = projection_classic();
    struct scene_pos corner = projection_centre(&classic, start);
    corner.y -= TILE_HEIGHT / 2;
    double from = MAX(row->top - corner.y, 0);
    double to = MIN(row->bottom - corner.y, tiles * TILE_HEIGHT / 2.0);
    if (from >= to)
        return;
    int a = column_at(row->picture, corner.x + side * 2 * from);
    int b = column_at(row->picture, corner.x + side * 2 * to);
    for (int x = MIN(a, b); x < MAX(a, b); x++)
        row->pixels[x] = LINE_COLOUR;
}

void borders_draw(const struct zone *zone, const struct picture *picture, int row,
                  struct pixel *pixels)
{
    double step = (double)picture->scene.height / picture->height;
    struct row target = {picture, picture->scene.top + row * step,
                         picture->scene.top + (row + 1) * step, NULL};
    target.pixels = pixels;
    int size = zone_chunk_size(zone);
    for (int y = 0; y < zone->height + size; y += size)
        draw_line(&target, (struct tile_pos){0, MIN(y, zone->height)}, zone->width, 1);
    for (int x = 0; x < zone->width + size; x += size)
        draw_line(&target, (struct tile_pos){MIN(x, zone->width), 0}, zone->height, -1);
}
