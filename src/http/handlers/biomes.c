/* Biomes: their list, their descriptions, PUT and DELETE. */
#include "formats/biome/biome_file.h"
#include "formats/json.h"
#include "http/handlers/handlers.h"
#include "http/handlers/writes.h"

static int count_tiles(const struct art *art)
{
    int count = 0;
    for (uint32_t id = 0; id < art_id_limit(art); id++)
        count += art_has(art, id);
    return count;
}

bool get_biomes(struct request *request, struct error *err)
{
    (void)err;
    g_autoptr(GPtrArray) all = service_biomes(request->service);
    json_t *list = json_array();
    for (guint i = 0; i < all->len; i++) {
        const struct biome *biome = all->pdata[i];
        bool is_stored = service_biome_revision(request->service, biome->name) > 0;
        json_array_append_new(list, json_pack("{s:s, s:s, s:i}", "name", biome->name, "origin",
                                              is_stored ? "stored" : "configured", "tiles",
                                              count_tiles(biome->art)));
    }
    return reply_json(request, MHD_HTTP_OK, json_pack("{s:o}", "biomes", list));
}

static bool describe_biome(struct request *request, struct error *err)
{
    /* In this order, a race leaves the tag too old, which only fails a write that matches it. */
    int64_t revision = service_biome_revision(request->service, request->arguments[0]);
    struct biome *biome = service_biome(request->service, request->arguments[0], err);
    if (!biome)
        return false;
    struct bytes *description = json_to_bytes(biome_describe(biome));
    biome_release(biome);
    return reply_revised_document(request, TYPE_JSON, description, revision);
}

bool get_biome(struct request *request, struct error *err)
{
    if (request_may_be_ahead(request))
        return request_catch_up(request, err);
    return request_offload(request, request->server->scribes, describe_biome, NULL, err);
}

static bool import_biome(struct request *request, struct error *err)
{
    struct write *write = write_of_request(request, WRITE_BIOME, err);
    struct bundle *files = write ? body_files(request, "biome.json", err) : NULL;
    if (files)
        write->biome = biome_read(write->name, files, err);
    bool stored = files && write->biome && write_perform(request->service, write, err) &&
                  reply_json(request, write->outcome.created ? MHD_HTTP_CREATED : MHD_HTTP_OK,
                             biome_describe(write->biome));
    bundle_release(files);
    write_free(write);
    return stored;
}

bool put_biome(struct request *request, struct error *err)
{
    return name_check("biome", request->arguments[0], err) &&
           request_offload(request, pool_for(request->server->importers, request->body.size),
                           import_biome, NULL, err);
}

bool delete_biome(struct request *request, struct error *err)
{
    return name_check("biome", request->arguments[0], err) &&
           write_from_body(request, WRITE_DELETE_BIOME, NULL, err);
}
