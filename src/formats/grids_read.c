/* Grids from JSON and from raw bytes. */
#include "formats/grids.h"

#include "formats/json.h"

bool grid_check_cell(const struct art *art, struct replaced_layer replaced, struct tile_pos at,
                     uint32_t cell, struct error *err)
{
    const struct zone *zone = replaced.zone;
    return (zone && at.x < zone->width && at.y < zone->height &&
            grid_get(zone->layers[replaced.layer].grid, at) == cell) ||
           art_check(art, cell, err);
}

struct zone *grid_read_raw(const struct bytes *data, int64_t width, int64_t height,
                           const struct biome *biome, struct replaced_layer replaced,
                           struct error *err)
{
    struct zone *zone = zone_new_in_biome(width, height, biome, err);
    if (!zone)
        return NULL;
    size_t size = (size_t)zone->width * zone->height;
    bool read = data->size == size ||
                fail(err, ERROR_INVALID, "the grid has %zu bytes; %dx%d tiles need %zu, one each",
                     data->size, zone->width, zone->height, size);

    const uint8_t *next = data->data;
    for (int y = 0; read && y < zone->height; y++) {
        uint32_t row[MAX_ZONE_SIDE];
        for (int x = 0; x < zone->width; x++) {
            row[x] = *next++;
            read = read &&
                   (grid_check_cell(zone->art, replaced, (struct tile_pos){x, y}, row[x], err) ||
                    fail_in(err, "layer \"%s\" at (%d, %d)", zone->layers->name, x, y));
        }
        grid_write_row(zone_grid_to_write(zone, 0), (struct tile_pos){0, y}, zone->width, row);
    }
    if (read)
        return zone;
    zone_release(zone);
    return NULL;
}

/* A document's cells: `tiles`, flat or in rows, over `fill`. Either may be absent. */
struct cells {
    const json_t *tiles;
    bool in_rows;
    bool has_fill;
    uint32_t fill;
    struct replaced_layer replaced;
};

/* The caller puts the place before the message, which spares formatting one for every cell. */
static bool read_tile(const json_t *value, struct art *art, uint32_t *cell, struct error *err)
{
    if (json_is_string(value))
        return art_find(art, json_string_value(value), cell, err);
    int64_t code;
    if (!json_expect_integer(value, "", 0, UINT32_MAX, &code, err))
        return json_refuse(value, "the tile", "a name or a code, a whole number from 0", err);
    *cell = (uint32_t)code;
    return true;
}

static bool check_counts(const struct cells *cells, const struct zone *zone, struct error *err)
{
    size_t count = json_array_size(cells->tiles);
    size_t area = (size_t)zone->width * zone->height;
    if (!cells->in_rows)
        return count == area || fail(err, ERROR_INVALID, "tiles has %zu entries; %dx%d needs %zu",
                                     count, zone->width, zone->height, area);
    if (count != (size_t)zone->height)
        return fail(err, ERROR_INVALID, "tiles has %zu rows, but height is %d", count,
                    zone->height);

    for (size_t y = 0; y < count; y++) {
        const json_t *row = json_array_get(cells->tiles, y);
        char place[32];
        g_snprintf(place, sizeof place, "tiles[%zu]", y);
        if (!json_is_array(row))
            return json_refuse(row, place, "a row of tiles, as tiles[0] is", err);
        if (json_array_size(row) != (size_t)zone->width)
            return fail(err, ERROR_INVALID, "%s has %zu entries, but width is %d", place,
                        json_array_size(row), zone->width);
    }
    return true;
}

static bool read_row(const struct cells *cells, const struct zone *zone, int y, uint32_t *row,
                     struct error *err)
{
    const json_t *list = cells->in_rows ? json_array_get(cells->tiles, y) : cells->tiles;
    int first = cells->in_rows ? 0 : y * zone->width;
    for (int x = 0; x < zone->width; x++) {
        const json_t *value = list ? json_array_get(list, first + x) : NULL;
        if (!value || (cells->has_fill && json_is_null(value)))
            row[x] = cells->fill;
        else if (!read_tile(value, zone->art, &row[x], err) ||
                 !grid_check_cell(zone->art, cells->replaced, (struct tile_pos){x, y}, row[x], err))
            return cells->in_rows ? fail_in(err, "tiles[%d][%d]", y, x)
                                  : fail_in(err, "tiles[%d], at (%d, %d)", first + x, x, y);
    }
    return true;
}

static bool read_cells(const json_t *document, struct zone *zone, struct replaced_layer replaced,
                       struct error *err)
{
    const json_t *fill = json_object_get(document, "fill");
    const json_t *tiles = json_object_get(document, "tiles");
    struct cells cells = {tiles, json_is_array(json_array_get(tiles, 0)), fill != NULL, 0,
                          replaced};
    if (fill &&
        (!read_tile(fill, zone->art, &cells.fill, err) || !art_check(zone->art, cells.fill, err)))
        return fail_in(err, "fill");
    if (tiles && !json_is_array(tiles))
        return json_refuse(tiles, "tiles", "a list of tiles, or a list of rows of tiles", err);
    if (tiles && !check_counts(&cells, zone, err))
        return false;

    for (int y = 0; y < zone->height; y++) {
        uint32_t row[MAX_ZONE_SIDE];
        if (!read_row(&cells, zone, y, row, err))
            return false;
        grid_write_row(zone_grid_to_write(zone, 0), (struct tile_pos){0, y}, zone->width, row);
    }
    return true;
}

/* A document in rows may leave a side out; `measure` is then a list of that length. */
static bool read_side(const json_t *document, const char *key, const json_t *measure,
                      int64_t *tiles, struct error *err)
{
    const json_t *value = json_object_get(document, key);
    *tiles = (int64_t)json_array_size(measure);
    return (!value && measure) || json_expect_integer(value, key, 1, MAX_ZONE_SIDE, tiles, err);
}

struct zone *grid_read_json(const json_t *document, const char *biome, struct biome_lookup biomes,
                            struct replaced_layer replaced, struct error *err)
{
    static const char *const keys[] = {"width", "height", "biome", "fill", "tiles", NULL};
    const json_t *named = json_object_get(document, "biome");
    const json_t *tiles = json_object_get(document, "tiles");
    const json_t *first = json_array_get(tiles, 0);
    bool in_rows = json_is_array(first);
    int64_t width, height;
    if (!json_expect_object(document, "the grid", keys, err) ||
        !read_side(document, "width", in_rows ? first : NULL, &width, err) ||
        !read_side(document, "height", in_rows ? tiles : NULL, &height, err) ||
        (named && !json_expect_string(named, "biome", &biome, err)))
        return NULL;

    struct biome *found = biomes.find(biomes.context, biome ? biome : DEFAULT_BIOME, err);
    struct zone *zone = found ? zone_new_in_biome(width, height, found, err) : NULL;
    biome_release(found);
    if (zone && read_cells(document, zone, replaced, err))
        return zone;
    zone_release(zone);
    return NULL;
}
