#include "formats/resize.h"

#include <string.h>

#include "formats/tiled/tiled.h"

/* How far a zone's corner may lie from its map's. */
enum { MAX_ORIGIN = 1 << 28 };

/* Everything but an imported zone's cells follows from its files and the area. */
static struct zone *import_over(const struct zone *zone, struct tile_rect area, struct error *err)
{
    struct import_options options = *zone_options(zone);
    options.area = area;
    return tiled_read(zone->source, zone->source->files[0].path, &options, art_shelf(zone->art),
                      NULL, err);
}

static struct zone *empty_grid(const struct zone *zone, struct tile_rect area, struct error *err)
{
    struct zone *empty = zone_new(area.width, area.height, zone->art, err);
    memcpy(empty->biome, zone->biome, sizeof empty->biome);
    empty->origin = (struct tile_pos){area.x, area.y};
    zone_add_layer(empty, zone->layers[0].name, NULL, err);
    return empty;
}

static void copy_cells(const struct zone *from, int layer, struct tile_rect area, struct grid *to)
{
    int left = MAX(area.x, 0), count = MIN(area.x + area.width, from->width) - left;
    for (int y = 0; y < area.height; y++) {
        uint32_t row[MAX_ZONE_SIDE] = {0};
        if (count > 0 && area.y + y >= 0 && area.y + y < from->height)
            grid_read_row(from->layers[layer].grid, (struct tile_pos){left, area.y + y}, count,
                          row + (left - area.x));
        grid_write_row(to, (struct tile_pos){0, y}, area.width, row);
    }
}

struct zone *zone_resize(const struct zone *zone, struct tile_rect area, struct error *err)
{
    int64_t x = (int64_t)zone->origin.x + area.x, y = (int64_t)zone->origin.y + area.y;
    if (!zone_check_size(area.width, area.height, err))
        return NULL;
    if (MAX(ABS(x), ABS(y)) > MAX_ORIGIN) {
        fail(err, ERROR_INVALID, "that moves the zone's origin past the limit of %d tiles",
             MAX_ORIGIN);
        return NULL;
    }
    struct tile_rect in_map = {(int)x, (int)y, area.width, area.height};
    struct zone *resized =
        zone->source ? import_over(zone, in_map, err) : empty_grid(zone, in_map, err);
    if (!resized)
        return NULL;

    g_assert(resized->layer_count == zone->layer_count);
    memcpy(resized->name, zone->name, sizeof resized->name);
    resized->revision = zone->revision;
    for (int i = 0; i < zone->layer_count; i++)
        if (zone->layers[i].grid)
            copy_cells(zone, i, area, zone_grid_to_write(resized, i));
    /* A grid may hold codes that its biome has lost, and has all its sprites already. */
    if (!zone->source || zone_prepare(resized, err))
        return resized;
    zone_release(resized);
    return NULL;
}
