#include "formats/snapshot.h"

#include <string.h>

#include "formats/payload.h"
#include "formats/tiled/tiled.h"
#include "world/diff.h"
#include "world/lineage.h"

/* What follows a draft's own cells. */
enum base_form { BASE_IS_THE_SAME, BASE_HAS_THE_SAME_FILES, BASE_HAS_OTHER_FILES };

static void swap_little_endian(uint32_t *cells, size_t count)
{
    for (size_t i = 0; i < count; i++)
        cells[i] = GUINT32_TO_LE(cells[i]);
}

static void put_name(GByteArray *out, const char *name)
{
    put_number(out, strlen(name), 1);
    g_byte_array_append(out, (const guint8 *)name, (guint)strlen(name));
}

static void put_options(GByteArray *out, const struct import_options *options)
{
    put_number(out, (uint64_t)options->rules, 1);
    put_number(out, options->native, 1);
    put_number(out, options->area.width != 0, 1);
    put_number(out, options->hidden ? g_strv_length(options->hidden) : 0, 4);
    for (char **name = options->hidden; name && *name; name++)
        put_bytes(out, *name, strlen(*name));
}

static void put_zone(GByteArray *out, const struct zone *zone)
{
    put_number(out, (uint64_t)zone->width, 2);
    put_number(out, (uint64_t)zone->height, 2);
    put_number(out, (uint64_t)zone->layer_count, 1);
    put_name(out, zone->biome);
    put_number(out, (uint32_t)zone->origin.x, 4);
    put_number(out, (uint32_t)zone->origin.y, 4);
    if (zone->source)
        put_options(out, zone_options(zone));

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
}

static bool base_has_other_files(const struct zone *zone)
{
    const struct zone *base = zone->lineage ? zone->lineage->base : NULL;
    return base && base->source &&
           !(zone->source && hash_equal(zone->source->hash, base->source->hash));
}

static enum base_form base_form_of(const struct zone *zone, const struct zone *base)
{
    if (base_has_other_files(zone))
        return BASE_HAS_OTHER_FILES;
    if (!zone_same_shape(base, zone))
        return BASE_HAS_THE_SAME_FILES;
    g_autoptr(owned_diff) diff = diff_new(base, zone);
    return diff->changed ? BASE_HAS_THE_SAME_FILES : BASE_IS_THE_SAME;
}

struct bytes *snapshot_write(const struct zone *zone, const json_t *note)
{
    static const struct lineage none;
    const struct lineage *lineage = zone->lineage ? zone->lineage : &none;
    enum base_form form = lineage->base ? base_form_of(zone, lineage->base) : BASE_IS_THE_SAME;
    GByteArray *out = payload_begin(note);
    put_number(out, (uint64_t)lineage->created, 8);
    put_name(out, lineage->draft_of);
    if (lineage->base) {
        put_number(out, (uint64_t)lineage->live_created, 8);
        put_number(out, (uint64_t)lineage->base_revision, 8);
        put_number(out, form, 1);
        put_number(out, zone->source ? zone->source->count : 0, 4);
    }
    put_zone(out, zone);
    put_bytes(out, lineage->upload ? lineage->upload->data : NULL,
              lineage->upload ? lineage->upload->size : 0);
    if (form != BASE_IS_THE_SAME)
        put_zone(out, lineage->base);
    return bytes_take_array(out);
}

static void add_files(struct bundle *to, const struct bundle *from, size_t first, size_t end)
{
    for (size_t i = first; from && i < MIN(end, from->count); i++)
        bundle_add(to, from->files[i].path, from->files[i].content);
}

struct bundle *snapshot_files(const struct zone *zone)
{
    if (!base_has_other_files(zone))
        return bundle_retain(zone->source);
    struct bundle *both = bundle_new();
    add_files(both, zone->source, 0, SIZE_MAX);
    add_files(both, zone->lineage->base->source, 0, SIZE_MAX);
    return both;
}

/* All that a payload says of a zone before its cells. */
struct outline {
    struct tile_rect area;
    int layer_count;
    char *biome;
    struct import_options options;
};

static void take_options(struct payload_reader *reader, struct outline *outline)
{
    struct import_options *options = &outline->options;
    options->rules = (int)take_number(reader, 1);
    options->native = take_number(reader, 1);
    if (take_number(reader, 1))
        options->area = outline->area;
    g_autoptr(GStrvBuilder) hidden = g_strv_builder_new();
    uint64_t count = take_number(reader, 4);
    for (uint64_t i = 0; i < count && !reader->broken; i++) {
        g_autofree char *name = take_text(reader, 4);
        g_strv_builder_add(hidden, name);
    }
    options->hidden = count ? g_strv_builder_end(hidden) : NULL;
}

static struct outline take_outline(struct payload_reader *reader)
{
    struct outline outline = {.options.rules = FIRST_IMPORT_RULES};
    outline.area.width = (int)take_number(reader, 2);
    outline.area.height = (int)take_number(reader, 2);
    outline.layer_count = (int)take_number(reader, 1);
    outline.biome = take_text(reader, 1);
    if (reader->format == FIRST_PAYLOAD_FORMAT)
        return outline;
    outline.area.x = (int32_t)take_number(reader, 4);
    outline.area.y = (int32_t)take_number(reader, 4);
    if (!*outline.biome)
        take_options(reader, &outline);
    return outline;
}

static struct zone *import_again(const struct outline *outline, const struct bundle *files,
                                 const struct snapshot_reading *reading, struct error *err)
{
    const struct zone *similar = reading->similar;
    if (!files || files->count == 0) {
        fail_damaged_payload(err);
        return NULL;
    }
    if (outline->options.rules > IMPORT_RULES) {
        fail(err, ERROR_SYSTEM, "it was imported by rules %d; this isobake knows up to %d",
             outline->options.rules, IMPORT_RULES);
        return NULL;
    }
    if (similar && similar->source && hash_equal(similar->source->hash, files->hash) &&
        import_options_equal(zone_options(similar), &outline->options))
        return zone_copy(similar);
    return tiled_read(files, files->files[0].path, &outline->options, reading->shelf, NULL, err);
}

static struct zone *new_in_biome(const struct outline *outline,
                                 const struct snapshot_reading *reading, struct error *err)
{
    const struct zone *similar = reading->similar;
    struct tile_rect area = outline->area;
    struct biome *biome = reading->biomes.find(reading->biomes.context, outline->biome, err);
    if (!biome)
        return NULL;
    bool shares = similar && !similar->source && similar->width == area.width &&
                  similar->height == area.height;
    struct zone *zone =
        shares ? zone_copy(similar) : zone_new_in_biome(area.width, area.height, biome, err);
    if (zone) {
        zone_set_biome(zone, biome);
        zone->origin = (struct tile_pos){area.x, area.y};
    }
    biome_release(biome);
    return zone;
}

static bool take_cells(struct payload_reader *reader, struct zone *zone, struct error *err)
{
    size_t count = (size_t)zone->width * zone->height;
    for (int i = 0; i < zone->layer_count; i++) {
        if (!zone->layers[i].grid)
            continue;
        size_t size = 0;
        g_autofree uint32_t *cells = take_frame(reader, count * sizeof *cells, &size);
        if (!cells || size != count * sizeof *cells)
            return fail_damaged_payload(err);
        swap_little_endian(cells, count);
        for (int y = 0; y < zone->height; y++)
            grid_write_row(zone_grid_to_write(zone, i), (struct tile_pos){0, y}, zone->width,
                           cells + (size_t)y * zone->width);
    }
    return !zone->source || zone_prepare(zone, err);
}

static struct zone *take_zone(struct payload_reader *reader, const struct bundle *files,
                              const struct snapshot_reading *reading, struct error *err)
{
    struct outline outline = take_outline(reader);
    struct zone *zone = NULL;
    if (reader->broken)
        fail_damaged_payload(err);
    else if (*outline.biome)
        zone = new_in_biome(&outline, reading, err);
    else
        zone = import_again(&outline, files, reading, err);
    g_free(outline.biome);
    import_options_clear(&outline.options);
    if (!zone)
        return NULL;

    bool fits = zone->width == outline.area.width && zone->height == outline.area.height &&
                zone->layer_count == outline.layer_count;
    if (fits ? take_cells(reader, zone, err) : fail_damaged_payload(err))
        return zone;
    zone_release(zone);
    return NULL;
}

/* What comes before the zone. */
struct heading {
    struct lineage lineage; /* without its upload and base */
    enum base_form base_form;
    size_t own_files;
};

static bool take_heading(struct payload_reader *reader, const struct bytes *payload,
                         struct heading *heading, struct error *err)
{
    *heading = (struct heading){.base_form = BASE_IS_THE_SAME};
    if (!payload_open(reader, payload, err))
        return false;
    if (reader->format == FIRST_PAYLOAD_FORMAT)
        return true;
    heading->lineage.created = (int64_t)take_number(reader, 8);
    g_autofree char *draft_of = take_text(reader, 1);
    g_strlcpy(heading->lineage.draft_of, draft_of, sizeof heading->lineage.draft_of);
    if (*draft_of) {
        heading->lineage.live_created = (int64_t)take_number(reader, 8);
        heading->lineage.base_revision = (int64_t)take_number(reader, 8);
        heading->base_form = (enum base_form)take_number(reader, 1);
        heading->own_files = take_number(reader, 4);
    }
    return true;
}

static bool take_upload(struct payload_reader *reader, struct bytes *payload, struct zone *zone,
                        struct error *err)
{
    size_t size = reader->format == FIRST_PAYLOAD_FORMAT ? 0 : take_number(reader, 4);
    const void *upload = take(reader, size);
    if (reader->broken)
        return fail_damaged_payload(err);
    if (!zone->source)
        zone->lineage->upload = size ? bytes_copy(upload, size) : bytes_retain(payload);
    return true;
}

/* A base is only compared, so a draft need not be lost with a biome that it has left. */
static struct biome *find_any_biome(void *context, const char *name, struct error *err)
{
    const struct biome_lookup *biomes = context;
    struct biome *biome = biomes->find(biomes->context, name, err);
    struct biome *usual = biome ? NULL : biomes->find(biomes->context, DEFAULT_BIOME, err);
    if (usual)
        biome = biome_new(name, usual->art, usual->source);
    biome_release(usual);
    return biome;
}

static bool take_base(struct payload_reader *reader, enum base_form form,
                      const struct bundle *files, struct snapshot_reading reading,
                      struct zone *draft, struct error *err)
{
    struct biome_lookup biomes = reading.biomes;
    reading.biomes = (struct biome_lookup){find_any_biome, &biomes};
    reading.similar = draft;
    const struct zone *base =
        form == BASE_IS_THE_SAME ? zone_retain(draft) : take_zone(reader, files, &reading, err);
    if (base)
        lineage_set_base(draft->lineage, base, draft->lineage->base_revision);
    zone_release(base);
    return base != NULL;
}

struct zone *snapshot_read(struct bytes *payload, const struct bundle *files,
                           const struct snapshot_reading *reading, struct error *err)
{
    struct payload_reader reader;
    struct heading heading;
    if (!take_heading(&reader, payload, &heading, err))
        return NULL;
    bool is_split = heading.base_form == BASE_HAS_OTHER_FILES;
    struct bundle *own = bundle_new();
    struct bundle *rest = bundle_new();
    if (is_split) {
        add_files(own, files, 0, heading.own_files);
        add_files(rest, files, heading.own_files, SIZE_MAX);
    }

    struct zone *zone = take_zone(&reader, is_split ? own : files, reading, err);
    if (zone)
        zone_own_lineage(zone, &heading.lineage);
    if (zone &&
        (!take_upload(&reader, payload, zone, err) ||
         (*heading.lineage.draft_of &&
          !take_base(&reader, heading.base_form, is_split ? rest : files, *reading, zone, err))))
        zone_release(g_steal_pointer(&zone));
    bundle_release(rest);
    bundle_release(own);
    return zone;
}

char *snapshot_draft_of(const struct bytes *payload)
{
    struct payload_reader reader;
    struct heading heading;
    struct error unreadable;
    take_heading(&reader, payload, &heading, &unreadable);
    return g_strdup(heading.lineage.draft_of);
}

struct zone *snapshot_upload(const struct zone *zone, const struct snapshot_reading *reading,
                             struct error *err)
{
    if (zone->source) {
        struct import_options options = *zone_options(zone);
        options.area = (struct tile_rect){0};
        return tiled_read(zone->source, zone->source->files[0].path, &options, reading->shelf, NULL,
                          err);
    }
    struct payload_reader reader;
    struct heading heading;
    return take_heading(&reader, zone->lineage->upload, &heading, err)
               ? take_zone(&reader, NULL, reading, err)
               : NULL;
}
