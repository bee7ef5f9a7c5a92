/* How the daemon is doing, for people and for load balancers. */
#include "base/clock.h"
#include "base/process.h"
#include "http/connections.h"
#include "http/handlers/handlers.h"
#include "http/subscribers.h"
#include "service/stats.h"

static double share(double part, uint64_t whole)
{
    return whole ? part / (double)whole : 0;
}

static json_t *describe_cache(struct cache_stats cache)
{
    return json_pack("{s:I, s:I, s:I, s:I, s:I, s:I, s:I, s:I, s:f}", //
                     "bytes", (json_int_t)cache.bytes,                //
                     "limit_bytes", (json_int_t)cache.byte_limit,     //
                     "entries", (json_int_t)cache.entries,            //
                     "slots", (json_int_t)cache.slot_limit,           //
                     "dirty", (json_int_t)cache.dirty,                //
                     "hits", (json_int_t)cache.hits,                  //
                     "misses", (json_int_t)cache.misses,              //
                     "evictions", (json_int_t)cache.evictions,        //
                     "hit_rate", share((double)cache.hits, cache.hits + cache.misses));
}

static json_t *describe_bakes(const struct service_stats *service)
{
    uint64_t miss = service->counters->miss_bakes;
    uint64_t dirty = service->counters->dirty_bakes;
    double total_ms = (double)service->counters->bake_time.sum_ns / NS_PER_MS;
    return json_pack("{s:I, s:I, s:I, s:f, s:I}",              //
                     "total", (json_int_t)(miss + dirty),      //
                     "miss", (json_int_t)miss,                 //
                     "dirty", (json_int_t)dirty,               //
                     "mean_ms", share(total_ms, miss + dirty), //
                     "queued", (json_int_t)service->queued_bakes);
}

static json_t *describe_store(const struct service_stats *service, bool shared)
{
    return json_pack("{s:b, s:b, s:I, s:I}",                            //
                     "up", (bool)service->counters->store_up,           //
                     "shared", shared,                                  //
                     "commits", (json_int_t)service->counters->commits, //
                     "errors", (json_int_t)service->counters->store_errors);
}

static void set_count(json_t *object, const char *key, uint64_t count)
{
    json_object_set_new(object, key, json_integer((json_int_t)count));
}

bool get_stats(struct request *request, struct error *err)
{
    (void)err;
    const struct server *server = request->server;
    const struct service_stats now = service_stats(request->service);
    const struct service_stats *service = &now;
    struct cache_stats cache = now.cache;
    size_t size = (size_t)service->options->chunk_size;
    size_t canvas_bytes = size * TILE_WIDTH * size * TILE_HEIGHT * sizeof(struct pixel);
    size_t total = service->grid_bytes + cache.bytes;

    json_t *stats = json_object();
    set_count(stats, "zones", service->zones);
    set_count(stats, "grid_bytes", service->grid_bytes);
    set_count(stats, "zone_bytes", service->zone_bytes);
    set_count(stats, "zone_limit_bytes", service->options->zone_memory);
    set_count(stats, "total_bytes", total);
    json_object_set_new(stats, "total_mb", json_real((double)total / MIB));
    set_count(stats, "canvas_equivalent_bytes", cache.entries * canvas_bytes);
    set_count(stats, "chunk_size", size);
    json_object_set_new(stats, "cache", describe_cache(cache));
    json_object_set_new(stats, "bakes", describe_bakes(service));
    set_count(stats, "edits", service->counters->edits);
    set_count(stats, "subscribers", (uint64_t)subscribers_count(server->subscribers));
    set_count(stats, "connections", (uint64_t)connections_count(server->connections));
    json_object_set_new(stats, "store",
                        describe_store(service, service_is_shared(request->service)));
    set_count(stats, "resident_bytes", process_usage().resident_bytes);
    set_count(stats, "uptime_seconds",
              (uint64_t)MAX(0, clock_wall_ms() - server->started_ms) / 1000);
    request->reply.freshness = FRESH_NEVER;
    return reply_json(request, MHD_HTTP_OK, stats);
}

bool get_health(struct request *request, struct error *err)
{
    (void)err;
    request->reply.freshness = FRESH_NEVER;
    return reply_bytes(request, MHD_HTTP_OK, "text/plain; charset=utf-8", bytes_static("ok\n", 3));
}

bool get_readiness(struct request *request, struct error *err)
{
    if (request->server->draining)
        return fail(err, ERROR_UNAVAILABLE, "the daemon is stopping");
    if (!service_stats(request->service).counters->store_up)
        return fail(err, ERROR_UNAVAILABLE, "the store takes no writes; reads go on");
    return get_health(request, err);
}
