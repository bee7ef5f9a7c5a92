#include "formats/tiled/cells.h"

#include <string.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "formats/tiled/cell_format.h"

enum { MAX_POSITION = 1 << 28 };

const char *const cell_encodings[] = {"csv", "base64", NULL};
const char *const cell_compressions[] = {"none", "gzip", "zlib", "zstd", NULL};

uint32_t cell_of_gid(uint32_t gid, uint32_t flips)
{
    return gid & CELL_ID_MASK ? gid & (CELL_ID_MASK | flips) : 0;
}

bool cell_format_read(const struct element *data, struct cell_format *format, struct error *err)
{
    *format = (struct cell_format){CSV, PLAIN};
    return element_choice(data, "encoding", cell_encodings, &format->encoding, err) &&
           element_choice(data, "compression", cell_compressions, &format->compression, err);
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

bool cells_measure(const struct element *layer, bool infinite, struct tile_rect *area,
                   struct error *err)
{
    /* A blank layer of a finite map counts with its size, if it has one. */
    struct tile_rect size;
    struct error unused;
    bool may_be_blank = infinite || !read_area(layer, layer, &size, &unused);
    for (const struct element *at = first_holder(layer, may_be_blank); at; at = next_holder(at)) {
        struct tile_rect own = {0};
        if (!read_area(layer, at, &own, err))
            return false;
        tile_rect_include(area, own);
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

/* With `lacking`, it may be short, and adds there by how much. With `is_signed`, an id may be
 * negative, as a script's 32-bit arithmetic leaves one that is flipped. */
static bool decode_csv(const char *text, bool is_signed, struct tile_rect area, uint32_t *gids,
                       size_t *lacking, struct error *err)
{
    size_t wanted = (size_t)area.width * area.height, found = 0;
    for (text = skip_blanks(text); *text && found < wanted; found++) {
        const char *start = text;
        bool is_negative = is_signed && *text == '-' && g_ascii_isdigit(text[1]);
        text += is_negative;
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
        gids[found] = (uint32_t)(is_negative ? -gid : gid);
        text = skip_blanks(end + (*end == ','));
    }
    if (lacking && found < wanted) {
        *lacking += wanted - found;
        return true;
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
                    cell_compressions[compression]);
    }
    if (!check_count(size > count * sizeof *gids ? count + 1 : size / sizeof *gids, area, err))
        return false;
    for (size_t i = 0; i < count; i++)
        gids[i] = GUINT32_FROM_LE(gids[i]);
    return true;
}

static bool holds(struct tile_rect rect, int x, int y)
{
    return x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height;
}

static void write_row(struct cell_reading *reading, struct tile_pos start, int count,
                      uint32_t *cells, struct grid *grid)
{
    for (int i = 0; i < count; i++) {
        cells[i] = cell_of_gid(cells[i], reading->flips);
        if (cells[i] && !holds(reading->filled, start.x + i, start.y))
            tile_rect_include(&reading->filled,
                              (struct tile_rect){(start.x + i) & -CHUNK_SIDE, start.y & -CHUNK_SIDE,
                                                 CHUNK_SIDE, CHUNK_SIDE});
    }
    struct tile_rect area = reading->area;
    int left = MAX(start.x, area.x), right = MIN(start.x + count, area.x + area.width);
    if (left < right && start.y >= area.y && start.y < area.y + area.height)
        grid_write_row(grid, (struct tile_pos){left - area.x, start.y - area.y}, right - left,
                       cells + (left - start.x));
}

static bool read_holder(const struct element *holder, struct cell_format format,
                        struct tile_rect area, struct cell_reading *reading, struct grid *grid,
                        struct error *err)
{
    g_autofree uint32_t *cells = g_new0(uint32_t, (size_t)area.width * area.height + 1);
    const char *text = holder->text ? holder->text->str : "";
    if (!*skip_blanks(text))
        return true;
    size_t *lacking = holder->lists_tiles ? &reading->cells_lacking : NULL;
    if (format.encoding == CSV ? !decode_csv(text, holder->from_json, area, cells, lacking, err)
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
    struct cell_format format;
    if (!cell_format_read(data, &format, err))
        return false;
    reading->cells_lacking = 0;
    for (const struct element *at = first_holder(layer, true); at; at = next_holder(at)) {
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
