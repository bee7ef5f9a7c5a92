#include "formats/tiled/cells.h"

#include <string.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

enum {
    MAX_POSITION = 1 << 28,
    CHUNK_SIDE = 16,
    /* A zone with more cells is always written compressed: as text they take 11 bytes each. */
    MAX_PLAIN_CELLS = 1 << 22,
};

enum encoding { CSV, BASE64 };
enum compression { PLAIN, GZIP, ZLIB, ZSTD };
static const char *const encodings[] = {"csv", "base64", NULL};
static const char *const compressions[] = {"none", "gzip", "zlib", "zstd", NULL};

struct format {
    int encoding, compression;
};

uint32_t cell_of_gid(uint32_t gid, uint32_t flips)
{
    return gid & CELL_ID_MASK ? gid & (CELL_ID_MASK | flips) : 0;
}

static bool read_format(const struct element *data, struct format *format, struct error *err)
{
    *format = (struct format){CSV, PLAIN};
    return element_choice(data, "encoding", encodings, &format->encoding, err) &&
           element_choice(data, "compression", compressions, &format->compression, err);
}

/* The elements whose text holds cells: the chunks, or else the <data> itself. */
static const struct element *first_holder(const struct element *layer, bool may_be_blank)
{
    const struct element *data = element_child(layer, "data");
    const struct element *chunk = element_child(data, "chunk");
    if (chunk || !data)
        return chunk;
    bool blank = !data->text || !data->text->str[strspn(data->text->str, " \t\r\n")];
    return may_be_blank && blank ? NULL : data;
}

static const struct element *next_holder(const struct element *holder)
{
    return element_is(holder, "chunk") ? element_next(holder) : NULL;
}

static bool read_position(const struct element *element, struct tile_pos *at, struct error *err)
{
    *at = (struct tile_pos){0, 0};
    return element_integer(element, "x", -MAX_POSITION, MAX_POSITION, &at->x, err) &&
           element_integer(element, "y", -MAX_POSITION, MAX_POSITION, &at->y, err);
}

static bool read_area(const struct element *layer, const struct element *holder,
                      struct tile_rect *area, struct error *err)
{
    const struct element *chunk = element_is(holder, "chunk") ? holder : NULL;
    const struct element *sized = chunk ? chunk : layer;
    struct tile_pos of_layer, of_chunk;
    if (!read_position(layer, &of_layer, err) || !read_position(chunk, &of_chunk, err) ||
        !element_require(sized, "width", 1, MAX_ZONE_SIDE, &area->width, err) ||
        !element_require(sized, "height", 1, MAX_ZONE_SIDE, &area->height, err))
        return chunk && fail_in(err, "a chunk");
    area->x = of_layer.x + of_chunk.x;
    area->y = of_layer.y + of_chunk.y;
    return true;
}

/* 0x0 holds nothing. */
static struct tile_rect around(struct tile_rect old, struct tile_rect more)
{
    old = old.width ? old : more;
    int x = MIN(old.x, more.x), y = MIN(old.y, more.y);
    return (struct tile_rect){x, y, MAX(old.x + old.width, more.x + more.width) - x,
                              MAX(old.y + old.height, more.y + more.height) - y};
}

bool cells_measure(const struct element *layer, bool infinite, struct tile_rect *area,
                   struct error *err)
{
    for (const struct element *at = first_holder(layer, infinite); at; at = next_holder(at)) {
        struct tile_rect own = {0};
        if (!read_area(layer, at, &own, err))
            return false;
        *area = around(*area, own);
        if (area->width > MAX_ZONE_SIDE || area->height > MAX_ZONE_SIDE)
            return fail(err, ERROR_INVALID,
                        "the cells at (%d, %d) spread the map over %dx%d tiles; the limit is %d "
                        "tiles a side",
                        own.x, own.y, area->width, area->height, MAX_ZONE_SIDE);
    }
    return true;
}

static bool check_count(size_t found, struct tile_rect area, struct error *err)
{
    size_t wanted = (size_t)area.width * area.height;
    if (found > wanted)
        return fail(err, ERROR_INVALID, "the data has more than the %zu cells of %dx%d tiles",
                    wanted, area.width, area.height);
    return found == wanted ||
           fail(err, ERROR_INVALID,
                "the data is short: it has %zu of the %zu cells of %dx%d tiles, and ends before "
                "(%d, %d)",
                found, wanted, area.width, area.height, area.x + (int)(found % area.width),
                area.y + (int)(found / area.width));
}

static const char *skip_blanks(const char *text)
{
    while (g_ascii_isspace(*text))
        text++;
    return text;
}

static bool decode_csv(const char *text, struct tile_rect area, uint32_t *gids, struct error *err)
{
    size_t wanted = (size_t)area.width * area.height, found = 0;
    for (text = skip_blanks(text); *text && found < wanted; found++) {
        const char *start = text;
        uint64_t gid = 0;
        for (; g_ascii_isdigit(*text) && gid <= UINT32_MAX; text++)
            gid = gid * 10 + (uint64_t)(*text - '0');
        /* Scripts may write 3.0 for 3. */
        const char *number_end = *text == '.' ? text + 1 + strspn(text + 1, "0") : text;
        const char *end = skip_blanks(number_end);
        /* Rows pasted from a spreadsheet have no comma at their ends. */
        bool ends_row = memchr(number_end, '\n', (size_t)(end - number_end)) != NULL;
        if (text == start || gid > UINT32_MAX || (*end && *end != ',' && !ends_row))
            return fail(err, ERROR_INVALID,
                        "the cell at (%d, %d) is \"%.*s\"; it must be a tile id",
                        area.x + (int)(found % area.width), area.y + (int)(found / area.width),
                        (int)MIN(strcspn(start, ",\r\n"), 20), start);
        gids[found] = (uint32_t)gid;
        text = skip_blanks(end + (*end == ','));
    }
    return check_count(found + (*text != '\0'), area, err);
}

/* These stop at `*size` bytes, and leave there how many they wrote. */
static bool unpack_zlib(const void *packed, size_t packed_size, void *out, size_t *size)
{
    z_stream stream = {.next_in = packed,
                       .avail_in = (uInt)packed_size,
                       .next_out = out,
                       .avail_out = (uInt)*size};
    int either_header = MAX_WBITS + 32;
    if (inflateInit2(&stream, either_header) != Z_OK)
        return false;
    bool done = inflate(&stream, Z_FINISH) == Z_STREAM_END || stream.avail_out == 0;
    *size = stream.total_out;
    inflateEnd(&stream);
    return done;
}

static bool unpack_zstd(const void *packed, size_t packed_size, void *out, size_t *size)
{
    size_t result = ZSTD_decompress(out, *size, packed, packed_size);
    if (ZSTD_isError(result))
        return ZSTD_getErrorCode(result) == ZSTD_error_dstSize_tooSmall;
    *size = result;
    return true;
}

/* `gids` has room for one more than the area holds, which shows that there are too many. */
static bool decode_base64(const char *text, int compression, struct tile_rect area, uint32_t *gids,
                          struct error *err)
{
    size_t count = (size_t)area.width * area.height;
    size_t size = (count + 1) * sizeof *gids;
    gsize packed_size;
    g_autofree guchar *packed = g_base64_decode(text, &packed_size);
    if (compression == PLAIN) {
        size = MIN(size, packed_size);
        memcpy(gids, packed, size);
    } else if (!(compression == ZSTD ? unpack_zstd : unpack_zlib)(packed, packed_size, gids,
                                                                  &size)) {
        return fail(err, ERROR_MALFORMED, "the %s data is damaged or cut short",
                    compressions[compression]);
    }
    if (!check_count(size > count * sizeof *gids ? count + 1 : size / sizeof *gids, area, err))
        return false;
    for (size_t i = 0; i < count; i++)
        gids[i] = GUINT32_FROM_LE(gids[i]);
    return true;
}

static void write_row(struct cell_reading *reading, struct tile_pos start, int count,
                      uint32_t *cells, struct grid *grid)
{
    for (int i = 0; i < count; i++) {
        cells[i] = cell_of_gid(cells[i], reading->flips);
        if (cells[i] && reading->infinite)
            reading->filled = around(
                reading->filled, (struct tile_rect){(start.x + i) & -CHUNK_SIDE,
                                                    start.y & -CHUNK_SIDE, CHUNK_SIDE, CHUNK_SIDE});
    }
    struct tile_rect area = reading->area;
    int left = MAX(start.x, area.x), right = MIN(start.x + count, area.x + area.width);
    if (left < right && start.y >= area.y && start.y < area.y + area.height)
        grid_write_row(grid, (struct tile_pos){left - area.x, start.y - area.y}, right - left,
                       cells + (left - start.x));
}

static bool read_holder(const struct element *holder, struct format format, struct tile_rect area,
                        struct cell_reading *reading, struct grid *grid, struct error *err)
{
    g_autofree uint32_t *cells = g_new0(uint32_t, (size_t)area.width * area.height + 1);
    const char *text = holder->text ? holder->text->str : "";
    if (format.encoding == CSV ? !decode_csv(text, area, cells, err)
                               : !decode_base64(text, format.compression, area, cells, err))
        return element_is(holder, "chunk") && fail_in(err, "chunk (%d, %d)", area.x, area.y);
    for (int y = 0; y < area.height; y++)
        write_row(reading, (struct tile_pos){area.x, area.y + y}, area.width,
                  cells + (size_t)y * area.width, grid);
    return true;
}

bool cells_read(const struct element *layer, struct cell_reading *reading, struct grid *grid,
                struct error *err)
{
    const struct element *data = element_child(layer, "data");
    struct format format;
    if (!read_format(data, &format, err))
        return false;
    /* To Tiled, a layer that has no list of <tile> elements is empty. */
    bool may_be_blank = reading->infinite || !element_get(data, "encoding", NULL);
    for (const struct element *at = first_holder(layer, may_be_blank); at; at = next_holder(at)) {
        struct tile_rect area = {0};
        if (!read_area(layer, at, &area, err))
            return false;
        /* Only chunks that overlap can use it up. */
        if ((size_t)area.width * area.height > reading->cells_left)
            return fail(err, ERROR_INVALID, "the chunks pass the limit of %d cells",
                        MAX_ZONE_CELLS);
        reading->cells_left -= (size_t)area.width * area.height;
        if (!read_holder(at, format, area, reading, grid, err))
            return false;
    }
    return true;
}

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
static GString *encode(const struct grid *grid, struct tile_rect area, struct format format,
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
                         struct tile_pos origin, struct format format, bool is_lowest)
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
    struct format format;
    struct error unused; /* the layer has been read before */
    read_format(data, &format, &unused);
    if ((format.encoding == CSV || format.compression == PLAIN) &&
        zone_grid_bytes(zone) / sizeof(uint32_t) > MAX_PLAIN_CELLS)
        format = (struct format){BASE64, ZLIB};
    element_empty(data);
    element_set(data, "encoding", encodings[format.encoding]);
    if (format.encoding == BASE64 && format.compression != PLAIN)
        element_set(data, "compression", compressions[format.compression]);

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
