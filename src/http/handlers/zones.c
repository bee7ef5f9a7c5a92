/* Zones as wholes: their list, their manifests, PUT and DELETE. */
#include "service/zones.h"

#include "formats/json.h"
#include "http/handlers/handlers.h"
#include "http/handlers/upload.h"
#include "http/handlers/writes.h"
#include "render/picture.h"
#include "service/chunk_list.h"
#include "service/parts.h"
#include "service/writer.h"

static json_t *summarise(const struct zone *zone)
{
    return json_pack("{s:s, s:i, s:i, s:s?, s:I}", "name", zone->name, "width", zone->width,
                     "height", zone->height, "biome", *zone->biome ? zone->biome : NULL, "revision",
                     (json_int_t)zone->revision);
}

static bool list_zones(struct request *request, struct error *err)
{
    (void)err;
    g_autoptr(GPtrArray) zones = zones_list(request->service->zones);
    json_t *list = json_array();
    for (guint i = 0; i < zones->len; i++)
        json_array_append_new(list, summarise(zones->pdata[i]));
    return reply_json(request, MHD_HTTP_OK, json_pack("{s:o}", "zones", list));
}

bool get_zones(struct request *request, struct error *err)
{
    return request_list_chunks(request, zones_totals(request->service->zones).count, list_zones,
                               err);
}

static json_t *describe_layer(const struct layer *layer)
{
    return json_pack("{s:s, s:s, s:b, s:f, s:{s:i, s:i}}", "name", layer->name, "kind",
                     layer->grid ? "tiles" : "objects", "visible", layer->visible, "opacity",
                     layer->tint.a / 255.0, "offset", "x", layer->offset.x, "y", layer->offset.y);
}

static json_t *describe_layers(const struct zone *zone)
{
    json_t *list = json_array();
    for (int i = 0; i < zone->layer_count; i++)
        json_array_append_new(list, describe_layer(&zone->layers[i]));
    return list;
}

static json_t *describe(const struct chunks *chunks, struct encoding encoding)
{
    const struct zone *zone = chunks->zone;
    struct scene_rect image = chunk_rect(chunks->cut, (struct chunk_pos){0, 0});
    struct bounds extent = zone_extent(zone);
    struct scene_rect box = bounds_rect(extent);
    struct map_layout map = map_layout(zone);
    json_t *manifest = summarise(zone);
    json_object_update_new(
        manifest,
        json_pack("{s:s, s:i, s:i, s:i, s:o, s:s}", "cut", cut_names[chunks->cut.kind],
                  "chunk_size", chunks->cut.chunk_size, "chunk_width", image.width, "chunk_height",
                  image.height, "layers", describe_layers(zone), "empty_version",
                  hash_text(encoding_version(encoding, chunks->empty)).digits));
    json_object_set_new(manifest, "origin",
                        json_pack("{s:i, s:i}", "x", zone->origin.x, "y", zone->origin.y));
    json_object_set_new(manifest, "extent",
                        json_pack("{s:i, s:i, s:i, s:i}", "u_min", extent.u.min, "u_max",
                                  extent.u.max, "v_min", extent.v.min, "v_max", extent.v.max));
    json_object_set_new(manifest, "bounds",
                        json_pack("{s:i, s:i, s:i, s:i}", "left", box.left, "top", box.top, "width",
                                  box.width, "height", box.height));
    json_object_set_new(manifest, "map",
                        json_pack("{s:i, s:i, s:i, s:i}", "left", map.corner.x, "top", map.corner.y,
                                  "tile_size", MAP_TILE_SIZE, "max_zoom", map.max_zoom));
    return manifest;
}

/* Takes over `head`. `dirty` may be NULL. */
static struct bytes *write_manifest(json_t *head, const struct chunks *chunks,
                                    struct encoding encoding, const GArray *dirty)
{
    g_autoptr(GArray) listed = chunk_list_new();
    chunks_list(chunks, listed);
    const struct chunk_list lists[] = {{"chunks", listed, NULL}, {"dirty", dirty, NULL}};
    return chunk_lists_json(head, chunks, encoding, lists, dirty ? 2 : 1);
}

static bool reply_with_manifest(struct request *request, struct error *err)
{
    (void)err;
    const struct chunks *chunks = request_chunks(request);
    struct encoding encoding = request->listing.encoding;
    return reply_bytes(request, MHD_HTTP_OK, TYPE_JSON,
                       write_manifest(describe(chunks, encoding), chunks, encoding, NULL));
}

bool get_zone(struct request *request, struct error *err)
{
    struct chunk_range range = request_chunks(request)->range;
    int count = (range.last.cx - range.first.cx + 1) * (range.last.cy - range.first.cy + 1);
    return request_list_chunks(request, (size_t)count, reply_with_manifest, err);
}

/* It waits for the commit here, so that unpacked uploads cannot pile up in the writer's queue. */
static bool import_zone(struct request *request, struct error *err)
{
    request_wait_for_peers(request);
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    struct zone *zone = upload_read_zone(request, warnings, err);
    if (!zone)
        return false;
    struct write *write = write_begin(request, WRITE_ZONE);
    write->only_create = g_strcmp0(request_header(request, "If-None-Match"), "*") == 0;
    write_set_zone(write, request->service, zone);
    if (!writer_perform(request->service->writer, write, err))
        return false;

    json_t *texts = json_array();
    for (guint i = 0; i < warnings->len; i++)
        json_array_append_new(texts, json_text(warnings->pdata[i]));
    const struct chunks *chunks = edition_chunks(write->result, write->listing.cut);
    json_t *head = describe(chunks, write->listing.encoding);
    json_object_set_new(head, "warnings", texts);
    return reply_bytes(request, write->created ? MHD_HTTP_CREATED : MHD_HTTP_OK, TYPE_JSON,
                       write_manifest(head, chunks, write->listing.encoding, write->dirty));
}

bool put_zone(struct request *request, struct error *err)
{
    return request_offload(request, request->server->importers, import_zone, NULL, err);
}

static bool report_deletion(struct request *request, struct error *err)
{
    (void)err;
    return reply_empty(request, MHD_HTTP_NO_CONTENT);
}

bool delete_zone(struct request *request, struct error *err)
{
    write_begin(request, WRITE_DELETE);
    return write_await(request, report_deletion, err);
}
