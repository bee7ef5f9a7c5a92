/* Feeds every reader of users' files. An input is one file, or several: a line "@@ PATH" starts the
 * next. Two images, a.png and b.png, always come with them. */
#include <stdlib.h>
#include <string.h>

#include "formats/annotations_json.h"
#include "formats/biome/biome_file.h"
#include "formats/edits.h"
#include "formats/encoding.h"
#include "formats/json.h"
#include "formats/map_formats.h"
#include "formats/resize.h"
#include "formats/tiled/export.h"
#include "formats/tiled/tiled.h"
#include "render/drawing.h"
#include "world/chunks.h"

/* Larger zones are read, but drawing and exporting them would only slow the search. */
enum { SMALL_ZONE_BYTES = 1 << 14, SMALL_EXTENT = 4096, MAX_FILES = 8 };

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);

static struct {
    struct bytes *images[2];
    struct biome *biome;
    struct zone *zone; /* for edits */
    struct encoder *encoder;
} fixed;

static struct bytes *make_png(int width, int height)
{
    g_autofree struct image *image = image_new(width, height);
    for (int i = 0; i < width * height; i++) {
        uint8_t alpha = (uint8_t[]){255, 255, 90, 0}[i / 5 % 4];
        image->pixels[i] = (struct pixel){alpha, channel_product(i % 256, alpha), 0, alpha};
    }
    return image_encode(image, (struct encoding){0});
}

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    (void)argc;
    (void)argv;
    struct error err;
    json_setup();
    g_autoptr(GPtrArray) biomes = biomes_load(NULL, &err);
    fixed.images[0] = make_png(32, 16);
    fixed.images[1] = make_png(7, 11);
    fixed.biome = biome_retain(biomes->pdata[0]);
    fixed.zone = zone_new_in_biome(20, 18, fixed.biome, &err);
    fixed.encoder = encoder_new();
    return 0;
}

static struct biome *find_biome(void *context, const char *name, struct error *err)
{
    (void)context;
    (void)name;
    (void)err;
    return biome_retain(fixed.biome);
}

/* Each file has an allocation of its own, so that reading past its end is seen. */
static struct bundle *split(const uint8_t *data, size_t size)
{
    static const char mark[] = "\n@@ ";
    struct bundle *files = bundle_new();
    g_autofree char *path = g_strdup("input");
    for (const uint8_t *end = data + size;;) {
        const uint8_t *next = memmem(data, (size_t)(end - data), mark, strlen(mark));
        const uint8_t *name = next ? next + strlen(mark) : end;
        const uint8_t *line_end = memchr(name, '\n', (size_t)(end - name));
        struct bytes *content = bytes_copy(data, (size_t)((next ? next : end) - data));
        bundle_add(files, path, content);
        bytes_release(content);
        if (!line_end || files->count == MAX_FILES)
            break;
        g_free(path);
        path = g_strndup((const char *)name, (size_t)(line_end - name));
        data = line_end + 1;
    }
    bundle_add(files, "a.png", fixed.images[0]);
    bundle_add(files, "b.png", fixed.images[1]);
    return files;
}

static void require_same(const struct zone *zone, const struct bundle *files, const char *what)
{
    struct error err;
    struct zone *again = tiled_read(files, files->files[0].path, zone_options(zone),
                                    art_shelf(zone->art), NULL, &err);
    if (!again)
        g_error("%s cannot be imported: %s", what, err.message);
    g_autoptr(owned_diff) diff = diff_new(zone, again);
    if (diff->changed != 0 || diff->alterations.kinds & (ALTERS_SIZE | ALTERS_LAYERS))
        g_error("%s imports as another zone", what);
    zone_release(again);
}

static void look_at_tiles(const struct art *art)
{
    struct error err;
    struct sprite_batch batch = {0};
    for (uint32_t id = 0; id < MIN(art_id_limit(art), 4); id++)
        art_frames(art, id | CELL_FLIP_DIAGONAL, &batch, &err);
    sprite_batch_clear(&batch);
}

static void require_valid_annotations(const struct zone *zone)
{
    struct bytes *text = annotations_json(zone);
    json_error_t problem;
    json_auto_t *parsed = json_loadb((const char *)text->data, text->size, 0, &problem);
    if (!parsed)
        g_error("the objects are not JSON: %s", problem.text);
    bytes_release(text);
}

static void resize_and_export(const struct zone *zone)
{
    struct error err;
    struct zone *resized = zone_resize(zone, (struct tile_rect){-1, 1, 3, 2}, &err);
    struct bundle *exported = resized ? export_source(resized, &err) : NULL;
    if (resized && !exported)
        g_error("a resized zone cannot be exported: %s", err.message);
    bundle_release(exported);
    zone_release(resized);
}

static void use_zone(struct zone *zone)
{
    struct scene_rect extent = bounds_rect(zone_extent(zone));
    if (zone_grid_bytes(zone) > SMALL_ZONE_BYTES || MAX(extent.width, extent.height) > SMALL_EXTENT)
        return;
    struct cut cut = {default_cut(&zone->projection), 8};
    chunks_free(chunks_new(zone, cut));
    struct drawing drawing = drawing_of_chunk(zone, cut, (struct chunk_pos){0, 0});
    struct error err;
    bytes_release(
        raster_encode(&drawing.raster, (struct encoding_job){.encoder = fixed.encoder}, &err));
    if (!zone->source)
        return;

    look_at_tiles(zone->art);
    require_valid_annotations(zone);
    resize_and_export(zone);
    require_same(zone, zone->source, "the stored source");
    struct bundle *exported = export_source(zone, &err);
    if (!exported)
        g_error("an imported zone cannot be exported: %s", err.message);
    require_same(zone, exported, "the export");
    bundle_release(exported);
}

static void read_as_zone(const struct bundle *files)
{
    struct error err = {0};
    g_autoptr(GPtrArray) strings = g_ptr_array_new_with_free_func(g_free);
    /* The input's length chooses the options. */
    char *hidden[] = {(char *)"a", NULL};
    struct map_reading reading = {
        .files = files,
        .entry = "input",
        .biomes = {find_biome, NULL},
        .options = {.rules = files->size & 6 ? IMPORT_RULES : FIRST_IMPORT_RULES,
                    .native = files->size & 1,
                    .hidden = hidden},
        .warnings = strings};
    struct zone *zone = map_read(&reading, &err);
    if (zone)
        use_zone(zone);
    else if (!err.message[0])
        g_error("a file was refused with no message");
    zone_release(zone);
    tiled_references("input", files->files[0].content, strings, &err);
}

static void read_as_edits(const struct bytes *text)
{
    struct error err;
    json_t *document = json_parse(text->data, text->size, &err);
    struct edit_batch batch = {0};
    if (document && edits_read(document, &batch, &err))
        zone_release(zone_edit(fixed.zone, &batch, &(struct edit_report){0}, &err));
    edit_batch_clear(&batch);
    json_decref(document);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct error err;
    struct bundle *files = split(data, size);
    read_as_zone(files);
    read_as_edits(files->files[0].content);
    biome_release(biome_read("fuzzed", files, &err));
    bundle_release(files);
    return 0;
}

/* Random bytes mostly break the syntax. Half the time, put an awkward number in another's place. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed)
{
    static const char *const numbers[] = {
        "0",       "1",   "2",     "3",         "-1",        "0.5",        "1e-300",
        "1e-9",    "45",  "90",    "1024",      "2048",      "9000",       "-300",
        "1048575", "1e7", "-1e13", "268435456", "536870913", "2147483647", "4294967295",
    };
    unsigned choice = seed / 2;
    size_t start = size ? choice / G_N_ELEMENTS(numbers) % size : 0;
    while (start < size && !g_ascii_isdigit(data[start]))
        start++;
    size_t end = start;
    while (end < size && g_ascii_isdigit(data[end]))
        end++;
    const char *number = numbers[choice % G_N_ELEMENTS(numbers)];
    size_t length = strlen(number);
    if (seed % 2 || start == size || start + length + (size - end) > capacity)
        return LLVMFuzzerMutate(data, size, capacity);
    memmove(data + start + length, data + end, size - end);
    for (size_t i = 0; i < length; i++)
        data[start + i] = (uint8_t)number[i];
    return start + length + (size - end);
}
