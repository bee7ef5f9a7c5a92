/* The list of zones, and a zone's manifest. */
#include "http/handlers/handlers.h"
#include "http/query.h"
#include "service/listings.h"
#include "service/stats.h"

static bool list_zones(struct request *request, struct error *err)
{
    struct zone_search search = {query_text(request, "q"), query_text(request, "after"), 0};
    return query_integer(request, "limit", 1, INT_MAX, &search.limit, err) &&
           reply_document(request, TYPE_JSON, zone_list_json(request->service, search));
}

bool get_zones(struct request *request, struct error *err)
{
    return request_list_chunks(request, service_stats(request->service).zones, list_zones, err);
}

static bool reply_with_manifest(struct request *request, struct error *err)
{
    (void)err;
    return reply_document(request, TYPE_JSON,
                          manifest_json(request->edition, request->listing, NULL, NULL));
}

bool get_zone(struct request *request, struct error *err)
{
    struct chunk_range range = request_chunks(request)->range;
    int count = (range.last.cx - range.first.cx + 1) * (range.last.cy - range.first.cy + 1);
    return request_list_chunks(request, (size_t)count, reply_with_manifest, err);
}
