#include "service/listings.h"

#include <string.h>

#include "formats/json.h"
#include "formats/projection_json.h"
#include "render/picture.h"
#include "service/chunk_list.h"
#include "service/parts.h"
#include "world/lineage.h"
#include "world/match.h"

static json_t *summarise(const struct zone *zone, bool with_lineage)
{
    json_t *summary =
        json_pack("{s:s, s:i, s:i, s:s?, s:I}", "name", zone->name, "width", zone->width, "height",
                  zone->height, "biome", *zone->biome ? zone->biome : NULL, "revision",
                  (json_int_t)zone->revision);
    const struct lineage *lineage = zone->lineage; /* NULL if it was read from a file */
    if (lineage && with_lineage)
        json_object_update_new(
            summary,
            json_pack("{s:I, s:s?, s:o}", "created", (json_int_t)lineage->created, "draft_of",
                      lineage->base ? lineage->draft_of : NULL, "base_revision",
                      lineage->base ? json_integer(lineage->base_revision) : json_null()));
    return summary;
}

struct bytes *zone_list_json(struct service *service, struct zone_search search)
{
    g_autoptr(GPtrArray) zones = zones_list(service->zones);
    bool is_search = search.part || search.after || search.limit > 0;
    json_t *page = json_array();
    json_int_t total = 0;
    const char *last = NULL;
    bool has_more = false;
    for (guint i = 0; i < zones->len; i++) {
        const struct zone *zone = zones->pdata[i];
        if (search.part && !strcasestr(zone->name, search.part))
            continue;
        total++;
        if (search.after && strcmp(zone->name, search.after) <= 0)
            continue;
        has_more = search.limit > 0 && (int64_t)json_array_size(page) == search.limit;
        if (!has_more) {
            json_array_append_new(page, summarise(zone, is_search));
            last = zone->name;
        }
    }
    json_t *list = json_pack("{s:o}", "zones", page);
    if (is_search)
        json_object_update_new(
            list, json_pack("{s:I, s:s?}", "total", total, "next", has_more ? last : NULL));
    return json_to_bytes(list);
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

static json_t *manifest_describe(const struct chunks *chunks, struct encoding encoding)
{
    const struct zone *zone = chunks->zone;
    struct scene_rect image = chunk_rect(chunks->cut, (struct chunk_pos){0, 0});
    struct bounds extent = zone_extent(zone);
    struct scene_rect box = bounds_rect(extent);
    struct map_layout map = map_layout(zone);
    json_t *manifest = summarise(zone, true);
    if (zone->lineage)
        json_object_set_new(manifest, "shape", json_string(hash_text(match_key(zone)).digits));
    json_object_update_new(
        manifest,
        json_pack("{s:s, s:i, s:i, s:i, s:o, s:s}", "cut", cut_names[chunks->cut.kind],
                  "chunk_size", chunks->cut.chunk_size, "chunk_width", image.width, "chunk_height",
                  image.height, "layers", describe_layers(zone), "empty_version",
                  hash_text(encoding_version(encoding, chunks->empty)).digits));
    json_object_set_new(manifest, "projection", projection_describe(&zone->projection));
    json_object_set_new(manifest, "background", json_pack("s?", zone_background(zone)));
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

struct bytes *manifest_json(struct edition *edition, struct listing listing, json_t *extra,
                            const GArray *dirty)
{
    const struct chunks *chunks = edition_chunks(edition, listing.cut);
    json_t *head = manifest_describe(chunks, listing.encoding);
    if (extra)
        json_object_update_new(head, extra);
    GString *text = members_new();
    members_add_all(text, head);
    g_autoptr(GArray) listed = chunk_list_new();
    chunks_list(chunks, listed);
    const struct chunk_list lists[] = {{"chunks", listed, .names_revision = listing.names_revision},
                                       {"dirty", .chunks = dirty}};
    return chunk_lists_json(text, chunks, listing.encoding, lists, dirty ? 2 : 1);
}
