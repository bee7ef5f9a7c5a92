#include "formats/snapshot.h"

#include <string.h>
#include <zstd.h>

#include "formats/tiled/tiled.h"

enum { FORMAT = 1, COMPRESSION_LEVEL = 1, RUN_BYTES = 11 };

static void put_number(GByteArray *out, uint32_t number, unsigned size)
{
    uint32_t little = GUINT32_TO_LE(number);
    g_byte_array_append(out, (const guint8 *)&little, size);
}

static void put_frame(GByteArray *out, const void *data, size_t size)
{
    guint start = out->len;
    size_t room = ZSTD_compressBound(size);
    g_byte_array_set_size(out, start + (guint)room);
    size_t packed = ZSTD_compress(out->data + start, room, data, size, COMPRESSION_LEVEL);
    g_assert(!ZSTD_isError(packed));
    g_byte_array_set_size(out, start + (guint)packed);
}

struct reader {
    const uint8_t *next;
    size_t left;
    bool broken; /* it ran out; what was read since is zero */
};

static void take(struct reader *reader, void *into, size_t size)
{
    reader->broken |= size > reader->left;
    if (reader->broken)
        return;
    memcpy(into, reader->next, size);
    reader->next += size;
    reader->left -= size;
}

static uint32_t take_number(struct reader *reader, unsigned size)
{
    uint32_t little = 0;
    take(reader, &little, size);
    return GUINT32_FROM_LE(little);
}

/* The next frame's content, or NULL if it is broken or longer than `limit`. */
static void *take_frame(struct reader *reader, size_t limit, size_t *size)
{
    size_t packed = ZSTD_findFrameCompressedSize(reader->next, reader->left);
    unsigned long long declared = ZSTD_getFrameContentSize(reader->next, reader->left);
    if (reader->broken || ZSTD_isError(packed) || declared > limit)
        return NULL;
    *size = declared;
    g_autofree void *content = g_malloc(*size + 1);
    if (ZSTD_decompress(content, *size, reader->next, packed) != *size)
        return NULL;
    reader->next += packed;
    reader->left -= packed;
    return g_steal_pointer(&content);
}

static bool fail_damaged(struct error *err)
{
    return fail(err, ERROR_SYSTEM, "its stored cells are damaged");
}

static bool take_format(struct reader *reader, struct error *err)
{
    uint32_t format = take_number(reader, 1);
    return format == FORMAT ||
           fail(err, ERROR_SYSTEM,
                "its cells are stored in format %u; this isobake reads format %d", format, FORMAT);
}

static void swap_little_endian(uint32_t *cells, size_t count)
{
    for (size_t i = 0; i < count; i++)
        cells[i] = GUINT32_TO_LE(cells[i]);
}

struct bytes *snapshot_write(const struct zone *zone)
{
    GByteArray *out = g_byte_array_new();
    put_number(out, FORMAT, 1);
    put_number(out, (uint32_t)zone->width, 2);
    put_number(out, (uint32_t)zone->height, 2);
    put_number(out, (uint32_t)zone->layer_count, 1);
    put_number(out, (uint32_t)strlen(zone->biome), 1);
    g_byte_array_append(out, (const guint8 *)zone->biome, (guint)strlen(zone->biome));

    size_t count = (size_t)zone->width * zone->height;
    g_autofree uint32_t *cells = g_new0(uint32_t, count);
    for (int i = 0; i < zone->layer_count; i++) {
        if (!zone->layers[i].grid)
            continue;
        for (int y = 0; y < zone->height; y++)
            grid_read_row(zone->layers[i].grid, (struct tile_pos){0, y}, zone->width,
                          cells + (size_t)y * zone->width);
        swap_little_endian(cells, count);
        put_frame(out, cells, count * sizeof *cells);
    }
    return bytes_take_array(out);
}

static bool read_cells(struct reader *reader, struct zone *zone, struct error *err)
{
    size_t count = (size_t)zone->width * zone->height;
    for (int i = 0; i < zone->layer_count; i++) {
        if (!zone->layers[i].grid)
            continue;
        size_t size = 0;
        g_autofree uint32_t *cells = take_frame(reader, count * sizeof *cells, &size);
        if (!cells || size != count * sizeof *cells)
            return fail_damaged(err);
        swap_little_endian(cells, count);
        for (int y = 0; y < zone->height; y++)
            grid_write_row(zone->layers[i].grid, (struct tile_pos){0, y}, zone->width,
                           cells + (size_t)y * zone->width);
    }
    return !zone->source || zone_prepare(zone, err);
}

static struct zone *import_again(const struct bundle *source, const struct zone *similar,
                                 struct error *err)
{
    if (similar && similar->source && hash_equal(similar->source->hash, source->hash))
        return zone_copy(similar);
    return tiled_read(source, source->files[0].path,
                      &(struct import_options){.rules = FIRST_IMPORT_RULES}, NULL, NULL, err);
}

static struct zone *new_in_biome(int width, int height, const char *name,
                                 struct biome_lookup biomes, struct error *err)
{
    struct biome *biome = biomes.find(biomes.context, name, err);
    struct zone *zone = biome ? zone_new_in_biome(width, height, biome, err) : NULL;
    biome_release(biome);
    return zone;
}

struct zone *snapshot_read(const struct bytes *payload, const struct bundle *source,
                           const struct zone *similar, struct biome_lookup biomes,
                           struct error *err)
{
    struct reader reader = {payload ? payload->data : NULL, payload ? payload->size : 0, false};
    if (!take_format(&reader, err))
        return NULL;
    int width = (int)take_number(&reader, 2);
    int height = (int)take_number(&reader, 2);
    int layer_count = (int)take_number(&reader, 1);
    char biome[UINT8_MAX + 1] = "";
    take(&reader, biome, take_number(&reader, 1));
    if (reader.broken || (!*biome && (!source || source->count == 0))) {
        fail_damaged(err);
        return NULL;
    }

    struct zone *zone = *biome ? new_in_biome(width, height, biome, biomes, err)
                               : import_again(source, similar, err);
    if (!zone)
        return NULL;
    bool fits = zone->width == width && zone->height == height && zone->layer_count == layer_count;
    if (fits ? read_cells(&reader, zone, err) : fail_damaged(err))
        return zone;
    zone_release(zone);
    return NULL;
}

/* Cells rightwards from `at` that all take one value. */
struct cell_run {
    int layer;
    struct tile_pos at;
    int length;
    uint32_t cell;
};

struct delta {
    GByteArray *runs;
    struct cell_run open;
};

static void close_run(struct delta *delta)
{
    if (delta->open.length == 0)
        return;
    put_number(delta->runs, (uint32_t)delta->open.layer, 1);
    put_number(delta->runs, (uint32_t)delta->open.at.x, 2);
    put_number(delta->runs, (uint32_t)delta->open.at.y, 2);
    put_number(delta->runs, (uint32_t)delta->open.length, 2);
    put_number(delta->runs, delta->open.cell, 4);
    delta->open.length = 0;
}

static void note_change(void *context, struct tile_pos at, uint32_t before, uint32_t after)
{
    (void)before;
    struct delta *delta = context;
    struct cell_run *run = &delta->open;
    if (at.y != run->at.y || at.x != run->at.x + run->length || after != run->cell) {
        close_run(delta);
        run->at = at;
        run->cell = after;
    }
    run->length++;
}

struct bytes *delta_write(const struct zone *before, const struct zone *after)
{
    g_autoptr(GByteArray) runs = g_byte_array_new();
    for (int i = 0; i < after->layer_count; i++) {
        struct delta delta = {runs, {.layer = i}};
        if (after->layers[i].grid)
            grid_compare(before->layers[i].grid, after->layers[i].grid, note_change, &delta);
        close_run(&delta);
    }
    GByteArray *out = g_byte_array_new();
    put_number(out, FORMAT, 1);
    put_frame(out, runs->data, runs->len);
    return bytes_take_array(out);
}

static bool apply_run(struct zone *zone, struct reader *runs, struct error *err)
{
    struct cell_run run;
    run.layer = (int)take_number(runs, 1);
    run.at.x = (int)take_number(runs, 2);
    run.at.y = (int)take_number(runs, 2);
    run.length = (int)take_number(runs, 2);
    run.cell = take_number(runs, 4);
    if (runs->broken || run.layer >= zone->layer_count || !zone->layers[run.layer].grid ||
        run.at.x + run.length > zone->width || run.at.y >= zone->height)
        return fail_damaged(err);
    uint32_t cells[MAX_ZONE_SIDE];
    for (int i = 0; i < run.length; i++)
        cells[i] = run.cell;
    grid_write_row(zone->layers[run.layer].grid, run.at, run.length, cells);
    size_t culprit;
    return !zone->source || !art_has(zone->art, run.cell & CELL_ID_MASK) ||
           art_extend(&zone->art, &run.cell, 1, &culprit, err);
}

bool delta_apply(struct zone *zone, const struct bytes *payload, struct error *err)
{
    if (!payload || payload->size == 0)
        return true;
    struct reader reader = {payload->data, payload->size, false};
    if (!take_format(&reader, err))
        return false;
    size_t size = 0;
    g_autofree uint8_t *content = take_frame(&reader, (size_t)MAX_EDIT_AREA * RUN_BYTES, &size);
    if (!content)
        return fail_damaged(err);
    for (struct reader runs = {content, size, false}; runs.left > 0;)
        if (!apply_run(zone, &runs, err))
            return false;
    return true;
}
