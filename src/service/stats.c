#include "service/stats.h"

#include "service/parts.h"

struct service_stats service_stats(struct service *service)
{
    struct zone_totals zones = zones_totals(service->zones);
    struct service_stats stats = {
        .counters = &service->counters,
        .options = &service->options,
        .cache = cache_stats(service->cache),
        .zones = zones.count,
        .grid_bytes = zones.grid_bytes,
        .zone_bytes = zones.bytes + biomes_bytes(service->biomes),
    };
    for (int i = 0; i < ENCODING_KINDS; i++)
        stats.queued_bakes += pool_queued(service->bakers[i]);
    return stats;
}
