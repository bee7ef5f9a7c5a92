#include "service/atlases.h"

#include <inttypes.h>

#include "formats/atlas_json.h"
#include "render/atlas_image.h"
#include "service/jobs.h"
#include "service/parts.h"
#include "service/write.h"

struct atlas_job {
    struct job job;
    struct atlas_order order;
    int sheet;
    bool any_version;
    struct hash version;
};

static struct atlas *build(const struct atlas_order *order, struct error *err)
{
    if (order->unused)
        return atlas_of_unused(order->zone, err);
    if (order->kind == ATLAS_OF_TILES)
        return atlas_of_tiles(order->zone, order->tiles, (size_t)order->tile_count, order->look,
                              err);
    return (order->kind == ATLAS_OF_ZONE ? atlas_of_zone : atlas_of_biome)(order->zone, err);
}

static struct hash sheet_version(const struct atlas *atlas, int sheet, struct encoding encoding)
{
    return encoding_version(encoding, atlas_sheet_version(atlas, sheet));
}

/* The zones of a biome share its sheets, in our cache and in their players'. */
static bool has_sheets_of_biome(const struct atlas_order *order)
{
    return *order->zone->biome && order->kind != ATLAS_OF_TILES;
}

/* Names need no escaping. */
static char *sheet_url(const struct atlas_order *order, int sheet, struct hash version)
{
    const struct zone *zone = order->zone;
    bool shared = has_sheets_of_biome(order);
    GString *url = g_string_new(NULL);
    g_string_printf(url, "/v1/%s/%s/atlas/%d.%s?v=%s", shared ? "biomes" : "zones",
                    shared ? zone->biome : zone->name, sheet, encodings[order->encoding.kind].name,
                    hash_text(version).digits);
    if (order->is_past && !shared)
        g_string_append_printf(url, "&revision=%" PRId64, zone->revision);
    if (order->kind == ATLAS_OF_TILES && order->look != EVERY_LOOK)
        g_string_append_printf(url, "&look=%d", order->look);
    if (order->unused)
        g_string_append(url, "&tiles=unused");
    for (int i = 0; i < order->tile_count; i++)
        g_string_append_printf(url, "%s%" PRIu32, i ? "," : "&tiles=", order->tiles[i]);
    return g_string_free(url, FALSE);
}

static struct bytes *make_json(struct job *job, void *scratch, struct error *err)
{
    (void)scratch;
    const struct atlas_order *order = &((struct atlas_job *)job)->order;
    struct atlas *atlas = build(order, err);
    if (!atlas)
        return NULL;
    g_auto(GStrv) urls = g_new0(char *, atlas->sheets->len + 1);
    for (int i = 0; i < (int)atlas->sheets->len; i++)
        urls[i] = sheet_url(order, i, sheet_version(atlas, i, job->encoding));
    struct bytes *json = atlas_json(atlas, (const char *const *)urls);
    atlas_free(atlas);
    return json;
}

static bool check_sheet(const struct atlas_job *job, const struct atlas *atlas, struct error *err)
{
    if (job->sheet < 0 || job->sheet >= (int)atlas->sheets->len)
        return fail(err, ERROR_NOT_FOUND, "there is no image %d; this atlas has %u", job->sheet,
                    atlas->sheets->len);
    return job->any_version ||
           hash_equal(job->version, sheet_version(atlas, job->sheet, job->job.encoding)) ||
           fail(err, ERROR_NOT_FOUND,
                "the atlas has changed, and no longer has that image; fetch atlas.json again");
}

static struct bytes *make_sheet(struct job *base, void *scratch, struct error *err)
{
    (void)scratch;
    const struct atlas_job *job = (struct atlas_job *)base;
    struct atlas *atlas = build(&job->order, err);
    struct bytes *file = NULL;
    if (atlas && check_sheet(job, atlas, err)) {
        g_autofree struct image *image = atlas_draw(atlas, job->sheet);
        file = atlas_image_encode(image, base->encoding);
        atomic_fetch_add(&base->service->counters.sheets, 1);
    }
    atlas_free(atlas);
    return file;
}

/* Of all that the order asks for, whatever the zone holds. */
static struct hash order_hash(const struct atlas_order *order)
{
    struct hash hash = hash_of(order->tiles, sizeof *order->tiles * (size_t)order->tile_count);
    uint64_t words[] = {order->kind, order->is_past ? (uint64_t)order->zone->revision : 0,
                        order->encoding.kind, (uint64_t)order->look, order->unused};
    return hash_mix(hash, hash_of_words(words, G_N_ELEMENTS(words)));
}

static bool reads_cells(const struct atlas_order *order)
{
    return order->kind == ATLAS_OF_ZONE || order->unused;
}

static struct hash content_version(const struct atlas_order *order)
{
    return hash_mix_number(atlas_art_version(order->zone),
                           reads_cells(order) ? order->zone->revision : 0);
}

/* Entries begin with their zone's name, so that they go when it does. No zone's has a colon. */
static char *entry_name(const struct atlas_order *order, int sheet, struct hash what)
{
    const struct zone *zone = order->zone;
    bool of_biome = order->kind == ATLAS_OF_BIOME;
    return g_strdup_printf("%s%s/atlas/%d.%d/%s", of_biome ? "biome:" : "",
                           of_biome ? zone->biome : zone->name, sheet, order->encoding.kind,
                           hash_text(what).digits);
}

static bool get(struct service *service, struct atlas_job *job, size_t cost,
                struct cache_waiter *waiter)
{
    const struct atlas_order *order = &job->order;
    job->job.service = service;
    job->job.zone = order->zone;
    job->job.encoding = order->encoding;
    job->job.pool = pool_for(service->packers, cost);
    job->job.queue = "atlas";

    g_autofree char *name =
        entry_name(order, job->sheet, job->any_version ? order_hash(order) : job->version);
    /* Every player needs a whole atlas, but few need any one choice of tiles. */
    struct cache_key key = {name, job->any_version ? content_version(order) : job->version,
                            order->zone->revision,
                            order->kind == ATLAS_OF_TILES ? CACHE_SPARE : CACHE_UNSLOTTED};
    return job_get(&job->job, sizeof *job, &key, waiter);
}

bool atlases_get_json(struct service *service, const struct atlas_order *order,
                      struct cache_waiter *waiter)
{
    enum { NO_SHEET = INT_MIN };
    struct atlas_job job = {{.make = make_json}, *order, NO_SHEET, .any_version = true};
    return get(service, &job, reads_cells(order) ? cells_of(order->zone) : 0, waiter);
}

bool atlases_get_sheet(struct service *service, const struct atlas_order *order, int sheet,
                       const struct hash *version, struct cache_waiter *waiter)
{
    struct atlas_job job = {{.make = make_sheet},
                            *order,
                            MAX(sheet, -1),
                            !version,
                            version ? *version : (struct hash){0}};
    return get(service, &job, reads_cells(order) ? LARGE_JOB : 0, waiter);
}
