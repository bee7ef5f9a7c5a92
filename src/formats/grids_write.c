/* Grids as raw bytes, CSV and JSON. Cells go out as codes, which need no quoting, so the text is
 * written directly: a JSON tree of the largest zone would take 150 MiB. */
#include "formats/grids.h"

#include <inttypes.h>

enum { MAX_DIGITS = 10 };

static void read_row(const struct zone *zone, int layer, struct tile_rect area, int y,
                     uint32_t *row)
{
    grid_read_row(zone->layers[layer].grid, (struct tile_pos){area.x, area.y + y}, area.width, row);
}

struct bytes *grid_write_raw(const struct zone *zone, int layer, struct tile_rect area,
                             struct error *err)
{
    size_t size = (size_t)area.width * area.height;
    g_autofree uint8_t *data = g_malloc(size);
    uint8_t *next = data;
    for (int y = 0; y < area.height; y++) {
        uint32_t row[MAX_ZONE_SIDE];
        read_row(zone, layer, area, y, row);
        for (int x = 0; x < area.width; x++) {
            if (row[x] > UINT8_MAX) {
                fail(err, ERROR_INVALID,
                     "the tile at (%d, %d) is %" PRIu32 ", which does not fit a byte; "
                     "use tiles.json or tiles.csv",
                     area.x + x, area.y + y, row[x]);
                return NULL;
            }
            *next++ = (uint8_t)row[x];
        }
    }
    return bytes_take(g_steal_pointer(&data), size);
}

/* Fills a line from its end, the order in which digits come. */
static void append_codes(GString *text, const uint32_t *row, int count)
{
    char line[MAX_ZONE_SIDE * (MAX_DIGITS + 1)];
    char *end = line + sizeof line, *start = end;
    for (int x = count - 1; x >= 0; x--) {
        uint32_t rest = row[x];
        do {
            *--start = (char)('0' + rest % 10);
            rest /= 10;
        } while (rest > 0);
        if (x > 0)
            *--start = ',';
    }
    g_string_append_len(text, start, end - start);
}

static struct bytes *finish_with_rows(GString *text, const struct zone *zone, int layer,
                                      struct tile_rect area, const char *between, const char *after)
{
    for (int y = 0; y < area.height; y++) {
        uint32_t row[MAX_ZONE_SIDE];
        read_row(zone, layer, area, y, row);
        append_codes(text, row, area.width);
        g_string_append(text, y + 1 < area.height ? between : after);
    }
    return bytes_take_string(text);
}

struct bytes *grid_write_csv(const struct zone *zone, int layer, struct tile_rect area,
                             G_GNUC_UNUSED struct error *err)
{
    return finish_with_rows(g_string_new(NULL), zone, layer, area, "\n", "\n");
}

struct bytes *grid_write_json(const struct zone *zone, int layer, struct tile_rect area,
                              G_GNUC_UNUSED struct error *err)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "{\"width\":%d,\"height\":%d,", area.width, area.height);
    if (zone->biome[0]) /* name_check() lets through nothing that needs an escape */
        g_string_append_printf(text, "\"biome\":\"%s\",", zone->biome);
    g_string_append(text, "\"tiles\":[\n[");
    return finish_with_rows(text, zone, layer, area, "],\n[", "]\n]}\n");
}
