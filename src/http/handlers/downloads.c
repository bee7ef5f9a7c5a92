/* A zone's cells, in the forms that PUT takes back. */
#include <inttypes.h>

#include "formats/grids.h"
#include "formats/tiled/tiled.h"
#include "http/handlers/handlers.h"
#include "http/query.h"

static bool reply_with_file(struct request *request, const char *type, struct bytes *content)
{
    reply_header_printf(request, "Isobake-Revision", "%" PRId64, request->zone->revision);
    return reply_bytes(request, MHD_HTTP_OK, type, content);
}

static bool reply_with_grid(struct request *request, const char *type, grid_writer *write,
                            struct error *err)
{
    const struct zone *zone = request->zone;
    struct tile_rect area = {0, 0, zone->width, zone->height};
    int layer;
    return zone_find_tile_layer(zone, query_text(request, "layer"), &layer, err) &&
           query_region(request, &area, err) &&
           reply_with_file(request, type, write(zone, layer, area, err));
}

static bool write_raw(struct request *request, struct error *err)
{
    return reply_with_grid(request, "application/octet-stream", grid_write_raw, err);
}

static bool write_json(struct request *request, struct error *err)
{
    return reply_with_grid(request, TYPE_JSON, grid_write_json, err);
}

static bool write_csv(struct request *request, struct error *err)
{
    return reply_with_grid(request, "text/csv; charset=utf-8", grid_write_csv, err);
}

static bool write_export(struct request *request, struct error *err)
{
    /* A zone's name needs no escaping. */
    reply_header_printf(request, "Content-Disposition", "attachment; filename=\"%s.zip\"",
                        request->zone->name);
    return reply_with_file(request, "application/zip", tiled_export(request->zone, err));
}

bool get_tiles_raw(struct request *request, struct error *err)
{
    return request_offload(request, request->server->scribes, write_raw, NULL, err);
}

bool get_tiles_json(struct request *request, struct error *err)
{
    return request_offload(request, request->server->scribes, write_json, NULL, err);
}

bool get_tiles_csv(struct request *request, struct error *err)
{
    return request_offload(request, request->server->scribes, write_csv, NULL, err);
}

bool get_export(struct request *request, struct error *err)
{
    return request_offload(request, request->server->importers, write_export, NULL, err);
}
