/* PUT of a zone, or of one of its layers.
 *
 * An importer waits for the commit, so that unpacked uploads cannot pile up in the writer's queue.
 */
#include <string.h>

#include "formats/json.h"
#include "formats/tiled/tiled.h"
#include "http/handlers/handlers.h"
#include "http/handlers/writes.h"
#include "http/query.h"
#include "service/listings.h"

enum { MAX_NAMING_BODY = 4096 }; /* bytes of a body that may just name another zone */

struct upload {
    struct write *write;
    struct bundle *files;
    GPtrArray *warnings;
    bool is_large;
};

static void free_upload(void *data)
{
    struct upload *upload = data;
    write_free(upload->write);
    bundle_release(upload->files);
    g_ptr_array_unref(upload->warnings);
    g_free(upload);
}

/* Makes it a copy or a draft if the body says so, and else leaves it as it is. */
static bool read_original(struct request *request, struct write *write, const struct bytes *text,
                          struct error *err)
{
    struct error not_json;
    json_auto_t *document =
        text->size <= MAX_NAMING_BODY ? json_parse(text->data, text->size, &not_json) : NULL;
    bool is_draft = json_object_get(document, "draft_of");
    const char *key = is_draft ? "draft_of" : "copy";
    const char *name;
    if (!json_object_get(document, key))
        return true;
    if (!json_expect_object(document, "the body", (const char *const[]){key, NULL}, err) ||
        !json_expect_string(json_object_get(document, key), key, &name, err))
        return false;
    if (write->merges)
        return fail(err, ERROR_INVALID, "merge is for an upload; to merge a zone, publish a draft");

    request_wait_for_peers(request, name);
    struct edition *original = service_zone(request->service, name);
    write->kind = is_draft ? WRITE_DRAFT : WRITE_COPY;
    write->zone = zone_retain(edition_zone(original));
    edition_release(original);
    return write->zone ||
           fail(err, ERROR_INVALID, "%s is \"%.80s\"; there is no such zone", key, name);
}

static bool read_raw_size(const struct request *request, struct map_reading *reading,
                          struct error *err)
{
    return query_require(request, (const char *const[]){"width", "height", NULL}, err) &&
           query_integer(request, "width", 1, MAX_ZONE_SIDE, &reading->width, err) &&
           query_integer(request, "height", 1, MAX_ZONE_SIDE, &reading->height, err);
}

static bool read_options(const struct request *request, struct map_reading *reading,
                         struct error *err)
{
    bool keeps_biome = false;
    reading->entry =
        request->body.type & (BODY_FILES | BODY_ZIP) ? query_text(request, "map") : NULL;
    reading->biome = query_text(request, "biome");
    reading->options.hidden = query_all(request, "hide");
    if (!query_switch(request, "native", &reading->options.native, err) ||
        !query_switch(request, "strict", &reading->options.strict, err) ||
        !query_switch(request, "keep_biome", &keeps_biome, err))
        return false;
    if (keeps_biome && !reading->biome && request->zone && *request->zone->biome)
        reading->biome = request->zone->biome;
    return request->body.type != BODY_RAW || read_raw_size(request, reading, err);
}

static bool read_zone(struct request *request, struct upload *upload, struct error *err)
{
    struct write *write = upload->write;
    bool is_json = request->body.type == BODY_JSON;
    const struct bytes *text = is_json ? upload->files->files->content : NULL;
    if (is_json && (!read_original(request, write, text, err) || write->zone))
        return write->zone != NULL;
    if (is_json && text->size > 0 && map_format_of_file("", text) == &map_formats[MAP_CSV])
        return fail(err, ERROR_MALFORMED,
                    "the body is not JSON; send a spreadsheet with Content-Type: text/csv, and one "
                    "byte a tile with application/octet-stream");

    request_wait_for_peers(request, NULL); /* its biome may be new */
    struct map_reading reading = service_map_reading(request->service);
    reading.files = upload->files;
    reading.format = request->body.format;
    reading.warnings = upload->warnings;
    if (read_options(request, &reading, err))
        write->zone = map_read(&reading, err);
    import_options_clear(&reading.options);
    return write->zone != NULL;
}

static json_t *describe_upload(const struct upload *upload)
{
    const struct write *write = upload->write;
    const struct outcome *outcome = &write->outcome;
    json_t *warnings = json_array();
    for (guint i = 0; i < upload->warnings->len; i++)
        json_array_append_new(warnings, json_text(upload->warnings->pdata[i]));
    json_t *report = json_pack("{so}", "warnings", warnings);
    if (!outcome->revised)
        json_object_set_new(report, "unchanged", json_true());
    if (outcome->discarded)
        json_object_set_new(report, "discarded",
                            json_pack("{sI sI}", "tiles", (json_int_t)outcome->discarded,
                                      "revision", (json_int_t)outcome->replaced));
    if (write->merges)
        json_object_set_new(report, "kept", json_integer(outcome->kept));
    if (write->dry_run)
        json_object_update_new(report, json_pack("{sb sI sI}", "exists", !outcome->created,
                                                 "revision", (json_int_t)outcome->revision,
                                                 "changed", (json_int_t)outcome->changed));
    describe_merge(report, write);
    return report;
}

static bool store_zone(struct request *request, struct error *err)
{
    struct upload *upload = request->state;
    struct write *write = upload->write;
    if (!upload->files)
        upload->files = body_files(request, "map", err);
    if (!upload->files || !read_zone(request, upload, err))
        return false;
    /* A few bytes can unpack to millions of cells. Those are read again, in their own lane. */
    if (!upload->is_large && cells_of(write->zone) >= LARGE_JOB) {
        zone_release(g_steal_pointer(&write->zone));
        g_ptr_array_set_size(upload->warnings, 0);
        upload->is_large = true;
        return true;
    }
    bundle_release(g_steal_pointer(&upload->files));

    const struct outcome *outcome = &write->outcome;
    bool stored = write_perform(request->service, write, err);
    zone_release(g_steal_pointer(&write->zone));
    if (!stored)
        return reply_with_outcome(request, write, err);
    if (write->dry_run)
        return reply_json(request, MHD_HTTP_OK, describe_upload(upload));
    return reply_bytes(
        request, outcome->created ? MHD_HTTP_CREATED : MHD_HTTP_OK, TYPE_JSON,
        manifest_json(outcome->result, write->listing, describe_upload(upload), outcome->dirty));
}

/* Unless it has its reply. */
static bool import_zone(struct request *request, struct error *err)
{
    const struct upload *upload = request->state;
    struct pool *lane = pool_for(request->server->importers, upload->is_large ? LARGE_JOB : 0);
    return request->reply.status || request_offload(request, lane, store_zone, import_zone, err);
}

static struct upload *upload_begin(struct request *request, enum write_kind kind, struct error *err)
{
    struct upload upload = {.write = write_of_request(request, kind, err)};
    if (!upload.write)
        return NULL;
    upload.warnings = g_ptr_array_new_with_free_func(g_free);
    upload.is_large = MAX(request->body.size, cells_of(request->zone)) >= LARGE_JOB;
    return request_keep(request, g_memdup2(&upload, sizeof upload), free_upload);
}

bool put_zone(struct request *request, struct error *err)
{
    request_set_edition(request, service_zone(request->service, request->arguments[0]));
    const struct upload *upload = upload_begin(request, WRITE_UPLOAD, err);
    if (!upload || !query_switch(request, "merge", &upload->write->merges, err))
        return false;
    struct write *write = upload->write;
    const char *prefer = query_text(request, "prefer");
    if (prefer && !write->merges)
        return fail(err, ERROR_INVALID, "prefer goes with merge=1");
    return read_side(prefer, "prefer", side_names(write), &write->prefer, err) &&
           import_zone(request, err);
}

/* Whatever biome a layer's grid names, its codes are those of the zone. */
static struct biome *tiles_of_zone(void *context, const char *name, struct error *err)
{
    (void)err;
    const struct zone *zone = context;
    return biome_new(name, zone->art, NULL);
}

static bool store_layer(struct request *request, struct error *err)
{
    struct upload *upload = request->state;
    struct write *write = upload->write;
    const struct zone *zone = request->zone;
    const struct map_format *format = map_format_of_path(request->path);
    struct replaced_layer replaced = {.zone = zone};
    write->layer = g_strdup(query_text(request, "layer"));
    if (!zone_find_tile_layer(zone, write->layer, &replaced.layer, err))
        return false;
    struct bundle_file file = {"", .content = body_bytes(request)};
    if (format == &map_formats[MAP_JSON] && tiled_is_map(file.content))
        fail(err, ERROR_INVALID, "this is a whole map; PUT it to the zone itself");
    else
        write->zone = format->read(&(struct map_reading){.format = format,
                                                         .biomes = {tiles_of_zone, (void *)zone},
                                                         .width = zone->width,
                                                         .height = zone->height,
                                                         .replaced = replaced},
                                   &file, err);
    bytes_release(file.content);
    if (!write->zone)
        return false;
    write_perform(request->service, write, err);
    return reply_with_outcome(request, write, err);
}

bool put_layer(struct request *request, struct error *err)
{
    const struct upload *upload = upload_begin(request, WRITE_LAYER, err);
    return upload &&
           request_offload(request,
                           pool_for(request->server->importers, upload->is_large ? LARGE_JOB : 0),
                           store_layer, NULL, err);
}
