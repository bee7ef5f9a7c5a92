/* A zone's cells, in the forms that PUT takes back. */
#include <inttypes.h>

#include "formats/grids.h"
#include "formats/tiled/tiled.h"
#include "http/handlers/handlers.h"
#include "http/query.h"
#include "service/write.h"

enum { BYTES_A_CELL = 8 }; /* of a file, which take as long to pack as a cell does */

static void note_revision(struct request *request)
{
    reply_header_printf(request, "Isobake-Revision", "%" PRId64, request->zone->revision);
}

static bool reply_with_grid(struct request *request, const char *type, grid_writer *write,
                            struct error *err)
{
    const struct zone *zone = request->zone;
    struct tile_rect area = {0, 0, zone->width, zone->height};
    int layer;
    note_revision(request);
    return zone_find_tile_layer(zone, query_text(request, "layer"), &layer, err) &&
           query_region(request, &area, err) &&
           reply_document(request, type, write(zone, layer, area, err));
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
    note_revision(request);
    return reply_bytes(request, MHD_HTTP_OK, TYPE_ZIP, tiled_export(request->zone, err));
}

static bool write_grid_off_loop(struct request *request, step *write, struct error *err)
{
    struct tile_rect area = {0, 0, request->zone->width, request->zone->height};
    if (!query_region(request, &area, err))
        return false;
    struct pool *lane = pool_for(request->server->scribes, (size_t)area.width * area.height);
    return request_offload(request, lane, write, NULL, err);
}

bool get_tiles_raw(struct request *request, struct error *err)
{
    return write_grid_off_loop(request, write_raw, err);
}

bool get_tiles_json(struct request *request, struct error *err)
{
    return write_grid_off_loop(request, write_json, err);
}

bool get_tiles_csv(struct request *request, struct error *err)
{
    return write_grid_off_loop(request, write_csv, err);
}

bool get_export(struct request *request, struct error *err)
{
    const struct zone *zone = request->zone;
    size_t cost = cells_of(zone);
    for (size_t i = 0; zone->source && i < zone->source->count; i++)
        cost += zone->source->files[i].content->size / BYTES_A_CELL;
    return request_offload(request, pool_for(request->server->importers, cost), write_export, NULL,
                           err);
}
