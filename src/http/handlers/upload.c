#include "http/handlers/upload.h"

#include "formats/json.h"
#include "formats/tiled/tiled.h"
#include "formats/zone_file.h"
#include "http/query.h"
#include "service/biomes.h"
#include "service/parts.h"
#include "service/zones.h"

/* Raw bytes or CSV. */
static struct zone *read_grid(struct request *request, GPtrArray *warnings, struct error *err)
{
    bool raw = request->body.type == BODY_RAW;
    int64_t width = 0;
    int64_t height = 0;
    if (raw && !(query_require(request, (const char *const[]){"width", "height", NULL}, err) &&
                 query_integer(request, "width", 1, MAX_ZONE_SIDE, &width, err) &&
                 query_integer(request, "height", 1, MAX_ZONE_SIDE, &height, err)))
        return NULL;
    const char *name = query_text(request, "biome");
    struct biome *biome =
        biomes_acquire(request->service->biomes, name ? name : DEFAULT_BIOME, err);
    if (!biome)
        return NULL;
    struct bytes *body = body_bytes(request);
    struct zone *zone = raw ? grid_read_raw(body, width, height, biome, err)
                            : grid_read_csv(body, biome, warnings, err);
    bytes_release(body);
    biome_release(biome);
    return zone;
}

static struct zone *read_copy(struct request *request, const json_t *document, struct error *err)
{
    const char *name;
    if (!json_expect_object(document, "the body", (const char *const[]){"copy", NULL}, err) ||
        !json_expect_string(json_object_get(document, "copy"), "copy", &name, err))
        return NULL;
    const struct zone *original = zones_acquire(request->service->zones, name);
    if (!original) {
        fail(err, ERROR_INVALID, "copy is \"%.80s\"; there is no such zone", name);
        return NULL;
    }
    struct zone *copy = zone_copy(original);
    zone_release(original);
    return copy;
}

static struct zone *read_json(struct request *request, const struct bytes *text, struct error *err)
{
    json_auto_t *document = json_parse(text->data, text->size, err);
    if (!document && text->size > 0 && file_syntax("", text) == SYNTAX_OTHER)
        fail(err, ERROR_MALFORMED,
             "the body is not JSON; send a spreadsheet with Content-Type: text/csv, and one byte a "
             "tile with application/octet-stream");
    if (!document)
        return NULL;
    if (json_object_get(document, "copy"))
        return read_copy(request, document, err);
    return grid_read_json(document, query_text(request, "biome"),
                          biomes_lookup(request->service->biomes), err);
}

struct zone *upload_read_zone(struct request *request, GPtrArray *warnings, struct error *err)
{
    enum body_type type = request->body.type;
    if (type == BODY_RAW || type == BODY_CSV)
        return read_grid(request, warnings, err);

    struct bundle *files = body_files(request, "map", err);
    if (!files)
        return NULL;
    struct zone *zone;
    if (type == BODY_FILES)
        zone = zone_file_read(files, query_text(request, "map"), query_text(request, "biome"),
                              biomes_lookup(request->service->biomes), warnings, err);
    else if (type == BODY_XML || tiled_is_map(files->files->content))
        zone = tiled_import(files, files->files->path, warnings, err);
    else
        zone = read_json(request, files->files->content, err);
    bundle_release(files);
    return zone;
}
