/* Biomes: their list, their descriptions, and PUT. */
#include "service/biomes.h"

#include "formats/biome/biome_file.h"
#include "http/handlers/handlers.h"
#include "http/handlers/writes.h"
#include "service/parts.h"
#include "service/writer.h"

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
    struct biomes *biomes = request->service->biomes;
    g_autoptr(GPtrArray) all = biomes_list(biomes);
    json_t *list = json_array();
    for (guint i = 0; i < all->len; i++) {
        const struct biome *biome = all->pdata[i];
        const char *origin = biomes_revision(biomes, biome->name) > 0 ? "stored" : "configured";
        json_array_append_new(list, json_pack("{s:s, s:s, s:i}", "name", biome->name, "origin",
                                              origin, "tiles", count_tiles(biome->art)));
    }
    return reply_json(request, MHD_HTTP_OK, json_pack("{s:o}", "biomes", list));
}

static bool describe_biome(struct request *request, struct error *err)
{
    struct biome *biome = biomes_acquire(request->service->biomes, request->arguments[0], err);
    if (!biome) {
        err->kind = ERROR_NOT_FOUND;
        return false;
    }
    json_t *description = biome_describe(biome);
    biome_release(biome);
    return reply_json(request, MHD_HTTP_OK, description);
}

bool get_biome(struct request *request, struct error *err)
{
    if (request_may_be_ahead(request))
        return request_catch_up(request, err);
    return request_offload(request, request->server->scribes, describe_biome, NULL, err);
}

static bool import_biome(struct request *request, struct error *err)
{
    struct bundle *files = body_files(request, "biome.json", err);
    if (!files)
        return false;
    struct write *write = write_begin(request, WRITE_BIOME);
    write->biome = biome_read(write->name, files, err);
    bundle_release(files);
    return write->biome && writer_perform(request->service->writer, write, err) &&
           reply_json(request, write->created ? MHD_HTTP_CREATED : MHD_HTTP_OK,
                      biome_describe(write->biome));
}

bool put_biome(struct request *request, struct error *err)
{
    return name_check("biome", request->arguments[0], err) &&
           request_offload(request, request->server->importers, import_biome, NULL, err);
}
