/* The atlas of a zone or a biome: its JSON, and its images. */
#include <string.h>

#include "http/handlers/handlers.h"
#include "http/query.h"
#include "service/atlases.h"

static bool query_tiles(const struct request *request, struct atlas_order *order, struct error *err)
{
    const char *text = query_text(request, "tiles");
    if (!text)
        return true;
    order->kind = ATLAS_OF_TILES;
    order->unused = strcmp(text, "unused") == 0;
    if (order->unused)
        return true;
    g_auto(GStrv) parts = g_strsplit(text, ",", -1);
    if (g_strv_length(parts) > MAX_ORDERED_TILES)
        return fail(err, ERROR_INVALID, "tiles has %u cells; the limit is %d a request",
                    g_strv_length(parts), MAX_ORDERED_TILES);
    for (char **part = parts; *part; part++) {
        guint64 cell;
        if (!g_ascii_string_to_unsigned(g_strstrip(*part), 10, 0, UINT32_MAX, &cell, NULL))
            return fail(err, ERROR_INVALID,
                        "tiles has \"%.40s\"; it must be cells' codes, with commas", *part);
        order->tiles[order->tile_count++] = (uint32_t)cell;
    }
    int64_t look = EVERY_LOOK;
    bool valid = query_integer(request, "look", 0, MAX_LAYERS - 1, &look, err);
    order->look = (int)look;
    return valid;
}

static bool order_of_zone(struct request *request, struct atlas_order *order, struct error *err)
{
    *order = (struct atlas_order){ATLAS_OF_ZONE, request->zone, request->listing.names_revision,
                                  .look = EVERY_LOOK};
    return query_tiles(request, order, err);
}

static bool order_of_biome(struct request *request, struct atlas_order *order, struct error *err)
{
    struct zone *zone = zone_new_in_biome(1, 1, request->biome, err);
    *order = (struct atlas_order){ATLAS_OF_BIOME, zone, .look = EVERY_LOOK};
    return request_keep(request, zone, (GDestroyNotify)zone_release) != NULL;
}

static bool read_order(struct request *request, struct atlas_order *order, struct error *err)
{
    return (request->biome ? order_of_biome : order_of_zone)(request, order, err);
}

static bool reply_with_json(struct request *request, struct error *err)
{
    (void)err;
    return reply_document(request, TYPE_JSON, reply_take_cached(request));
}

bool get_atlas(struct request *request, struct error *err)
{
    struct atlas_order order;
    if (!read_order(request, &order, err) || !query_format(request, &order.encoding, err))
        return false;
    return request_then(request,
                        atlases_get_json(request->service, &order, request_waiter(request)),
                        reply_with_json, err);
}

static bool reply_with_sheet(struct request *request, struct error *err)
{
    (void)err;
    const char *type = encodings[path_encoding(request).kind].media_type;
    struct bytes *file = reply_take_cached(request);
    return *request->reply.etag ? reply_bytes(request, MHD_HTTP_OK, type, file)
                                : reply_document(request, type, file);
}

bool get_atlas_image(struct request *request, struct error *err)
{
    /* Another daemon may have given out this URL. */
    if (request_may_be_ahead(request))
        return request_catch_up(request, err);
    struct atlas_order order;
    int sheet;
    if (!read_order(request, &order, err) || !path_integer(request, 1, &sheet, err))
        return false;
    order.encoding = path_encoding(request);

    const char *text = query_text(request, "v");
    struct hash version = {0};
    if (text && !hash_parse(text, &version))
        return fail(err, ERROR_NOT_FOUND, "v is \"%.40s\", which is no image's version", text);
    if (text && reply_if_unmodified_at_url(request, version))
        return true;
    bool hit = atlases_get_sheet(request->service, &order, sheet, text ? &version : NULL,
                                 request_waiter(request));
    return request_then(request, hit, reply_with_sheet, err);
}
