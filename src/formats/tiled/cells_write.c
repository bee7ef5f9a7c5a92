#include "formats/tiled/cells.h"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include "formats/tiled/cell_format.h"

/* A zone with more cells is always written compressed: as text they take 11 bytes each. */
enum { MAX_PLAIN_CELLS = 1 << 22 };

static GString *encode_csv(const uint32_t *gids, size_t count, int width)
{
    GString *text = g_string_new("\n");
    for (size_t i = 0; i < count; i++) {
        char digits[10];
        size_t first = sizeof digits;
        for (uint32_t rest = gids[i]; rest || first == sizeof digits; rest /= 10)
            digits[--first] = (char)('0' + rest % 10);
        g_string_append_len(text, digits + first, (gssize)(sizeof digits - first));
        g_string_append(text, i + 1 == count ? "\n" : (i + 1) % width ? "," : ",\n");
    }
    return text;
}

static size_t pack_zlib(const void *data, size_t size, bool gzip, void *out, size_t room)
{
    enum { LEVEL = 3, MEMORY_LEVEL = 8, GZIP_HEADER = 16 };
    z_stream stream = {
        .next_in = data, .avail_in = (uInt)size, .next_out = out, .avail_out = (uInt)room};
    if (deflateInit2(&stream, LEVEL, Z_DEFLATED, MAX_WBITS + (gzip ? GZIP_HEADER : 0), MEMORY_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK ||
        deflate(&stream, Z_FINISH) != Z_STREAM_END)
        g_error("zlib could not compress a layer");
    deflateEnd(&stream);
    return stream.total_out;
}

static GString *encode_base64(uint32_t *gids, size_t count, int compression)
{
    for (size_t i = 0; i < count; i++)
        gids[i] = GUINT32_TO_LE(gids[i]);
    size_t size = count * sizeof *gids;
    size_t room = ZSTD_compressBound(size); /* more than zlib needs */
    g_autofree guchar *packed = compression == PLAIN ? NULL : g_malloc(room);
    if (compression == ZSTD)
        size = ZSTD_compress(packed, room, gids, size, ZSTD_CLEVEL_DEFAULT);
    else if (compression != PLAIN)
        size = pack_zlib(gids, size, compression == GZIP, packed, room);
    g_assert(size <= room);
    g_autofree char *text = g_base64_encode(packed ? packed : (guchar *)gids, size);
    return g_string_new(text);
}

/* NULL if the area is all void, unless `even_void`. */
static GString *encode(const struct grid *grid, struct tile_rect area, struct cell_format format,
                       bool even_void)
{
    size_t count = (size_t)area.width * area.height;
    g_autofree uint32_t *gids = g_new0(uint32_t, count);
    for (int y = 0; y < area.height; y++)
        grid_read_row(grid, (struct tile_pos){area.x, area.y + y}, area.width,
                      gids + (size_t)y * area.width);
    bool wanted = even_void;
    for (size_t i = 0; i < count && !wanted; i++)
        wanted = gids[i] != 0;
    if (!wanted)
        return NULL;
    return format.encoding == CSV ? encode_csv(gids, count, area.width)
                                  : encode_base64(gids, count, format.compression);
}

static void set_area(struct element *element, struct tile_rect area)
{
    if (area.x || area.y || element_get(element, "x", NULL) || element_get(element, "y", NULL) ||
        element_is(element, "chunk")) {
        element_set_integer(element, "x", area.x);
        element_set_integer(element, "y", area.y);
    }
    element_set_integer(element, "width", area.width);
    element_set_integer(element, "height", area.height);
}

static void write_chunks(struct element *data, const struct zone *zone, const struct grid *grid,
                         struct tile_pos origin, struct cell_format format, bool is_lowest)
{
    for (int y = 0; y < zone->height; y += CHUNK_SIDE) {
        for (int x = 0; x < zone->width; x += CHUNK_SIDE) {
            struct tile_rect area = {x, y, MIN(CHUNK_SIDE, zone->width - x),
                                     MIN(CHUNK_SIDE, zone->height - y)};
            /* The two corners keep the zone's size and origin, even where they are void. */
            bool is_corner = (x == 0 && y == 0) ||
                             (x + area.width == zone->width && y + area.height == zone->height);
            GString *text = encode(grid, area, format, is_lowest && is_corner);
            if (!text)
                continue;
            struct element *chunk = element_new(data, "chunk");
            chunk->text = text;
            area.x += origin.x;
            area.y += origin.y;
            set_area(chunk, area);
        }
    }
}

void cells_write(struct element *layer, bool infinite, struct tile_pos origin,
                 const struct zone *zone, int index)
{
    struct element *data = element_child(layer, "data");
    if (!data)
        data = element_new(layer, "data");
    struct cell_format format;
    struct error unused; /* the layer has been read before */
    cell_format_read(data, &format, &unused);
    if ((format.encoding == CSV || format.compression == PLAIN) &&
        zone_grid_bytes(zone) / sizeof(uint32_t) > MAX_PLAIN_CELLS)
        format = (struct cell_format){BASE64, ZLIB};
    element_empty(data);
    element_set(data, "encoding", cell_encodings[format.encoding]);
    if (format.encoding == BASE64 && format.compression != PLAIN)
        element_set(data, "compression", cell_compressions[format.compression]);

    const struct grid *grid = zone->layers[index].grid;
    if (!infinite) {
        data->text =
            encode(grid, (struct tile_rect){0, 0, zone->width, zone->height}, format, true);
        set_area(layer, (struct tile_rect){origin.x, origin.y, zone->width, zone->height});
        return;
    }
    if (element_get(layer, "x", NULL) || element_get(layer, "y", NULL)) {
        element_set(layer, "x", "0");
        element_set(layer, "y", "0");
    }
    int lowest = 0;
    zone_find_tile_layer(zone, NULL, &lowest, &unused);
    write_chunks(data, zone, grid, origin, format, index == lowest);
}
