/* /metrics, in Prometheus's text format. */
#include <inttypes.h>

#include "base/clock.h"
#include "base/process.h"
#include "http/connections.h"
#include "http/handlers/handlers.h"
#include "http/subscribers.h"
#include "http/traffic.h"
#include "service/stats.h"

static void declare(GString *out, const char *name, const char *type, const char *help)
{
    g_string_append_printf(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

/* Its name says whether it is a counter. */
static void single(GString *out, const char *name, double value, const char *help)
{
    declare(out, name, g_str_has_suffix(name, "_total") ? "counter" : "gauge", help);
    g_string_append_printf(out, "%s %.15g\n", name, value);
}

/* `labels` may be empty. */
static void write_histogram(GString *out, const char *name, const char *labels,
                            const struct histogram *histogram)
{
    const char *comma = *labels ? "," : "";
    g_autofree char *braced = *labels ? g_strdup_printf("{%s}", labels) : g_strdup("");
    uint64_t count = 0;
    for (int i = 0; i < HISTOGRAM_BOUNDS; i++) {
        count += histogram->counts[i];
        g_string_append_printf(out, "%s_bucket{%s%sle=\"%g\"} %" PRIu64 "\n", name, labels, comma,
                               (double)histogram_bounds_ns[i] / NS_PER_SECOND, count);
    }
    count += histogram->counts[HISTOGRAM_BOUNDS];
    g_string_append_printf(out, "%s_bucket{%s%sle=\"+Inf\"} %" PRIu64 "\n", name, labels, comma,
                           count);
    g_string_append_printf(out, "%s_sum%s %.9f\n", name, braced,
                           (double)histogram->sum_ns / NS_PER_SECOND);
    g_string_append_printf(out, "%s_count%s %" PRIu64 "\n", name, braced, count);
}

static void durations(GString *out, const char *name, const struct histogram *histogram,
                      const char *help)
{
    declare(out, name, "histogram", help);
    write_histogram(out, name, "", histogram);
}

static void write_bakes(GString *out, const struct service_stats *service)
{
    const struct service_counters *counters = service->counters;
    declare(out, "isobake_bakes_total", "counter", "Chunks baked, by why.");
    g_string_append_printf(out,
                           "isobake_bakes_total{reason=\"miss\"} %" PRIu64 "\n"
                           "isobake_bakes_total{reason=\"dirty\"} %" PRIu64 "\n",
                           (uint64_t)counters->miss_bakes, (uint64_t)counters->dirty_bakes);
    durations(out, "isobake_bake_duration_seconds", &counters->bake_time,
              "Time to draw and encode a chunk.");
    single(out, "isobake_bake_queue_length", service->queued_bakes,
           "Bakes that wait for a worker.");
    single(out, "isobake_pictures_total", counters->pictures,
           "Views, previews and zoom tiles drawn.");
    single(out, "isobake_atlas_images_total", counters->sheets, "Images of atlases drawn.");
    single(out, "isobake_dropped_jobs_total", counters->dropped_jobs,
           "Chunks, pictures and atlases given up because all who asked for them had left.");
}

/* Under names of their own, since a new label would end the series above. */
static void write_bakes_by_kind(GString *out, const struct service_counters *counters)
{
    const char *times = "isobake_cut_bake_duration_seconds";
    const char *sizes = "isobake_cut_bake_bytes_total";
    g_autoptr(GString) later = g_string_new(NULL);
    declare(out, times, "histogram", "Time to draw and encode a chunk, by cut and format.");
    declare(later, sizes, "counter", "Bytes of the chunks baked, by cut and format.");
    for (int cut = 0; cut < CUT_KINDS; cut++) {
        for (int kind = 0; kind < ENCODING_KINDS; kind++) {
            const struct bake_counters *bakes = &counters->bakes[cut][kind];
            g_autofree char *labels =
                g_strdup_printf("cut=\"%s\",format=\"%s\"", cut_names[cut], encodings[kind].name);
            write_histogram(out, times, labels, &bakes->time);
            g_string_append_printf(later, "%s{%s} %" PRIu64 "\n", sizes, labels,
                                   (uint64_t)bakes->bytes);
        }
    }
    g_string_append(out, later->str);
}

static void write_cache(GString *out, struct cache_stats cache)
{
    single(out, "isobake_cache_hits_total", cache.hits, "Chunks served from the cache.");
    single(out, "isobake_cache_misses_total", cache.misses,
           "Chunks asked for that were absent or dirty.");
    single(out, "isobake_cache_evictions_total", cache.evictions, "Chunks evicted to make room.");
    single(out, "isobake_cache_bytes", cache.bytes,
           "Bytes of cached chunks, atlases and pictures.");
    single(out, "isobake_cache_limit_bytes", cache.byte_limit, "The cache-bytes setting.");
    single(out, "isobake_cache_entries", cache.entries, "Chunks in the cache.");
    single(out, "isobake_dirty_chunks", cache.dirty, "Cached chunks that await a new bake.");
}

static void write_zones(GString *out, const struct service_stats *service)
{
    const struct service_counters *counters = service->counters;
    single(out, "isobake_zones", service->zones, "Zones held.");
    single(out, "isobake_grid_bytes", service->grid_bytes, "Bytes of the zones' grids.");
    single(out, "isobake_zone_bytes", service->zone_bytes,
           "Bytes of zones and stored biomes, art included.");
    single(out, "isobake_zone_limit_bytes", service->options->zone_memory,
           "The zone-memory setting.");
    single(out, "isobake_edits_total", counters->edits, "Batches of edits that made a revision.");
    single(out, "isobake_store_up", counters->store_up, "Whether the store takes writes.");
    single(out, "isobake_store_commits_total", counters->commits,
           "Commits, each of a group of writes.");
    single(out, "isobake_store_errors_total", counters->store_errors, "Failures of the store.");
    durations(out, "isobake_store_commit_duration_seconds", &counters->commit_time,
              "Time to make a group of writes durable.");
}

static void write_request_count(void *out, const char *route, unsigned status, uint64_t count)
{
    g_string_append_printf(out,
                           "isobake_http_requests_total{route=\"%s\",code=\"%u\"} %" PRIu64 "\n",
                           route, status, count);
}

static void write_process(GString *out, const struct server *server)
{
    struct process_usage usage = process_usage();
    single(out, "process_cpu_seconds_total", usage.cpu_seconds, "CPU time used, user and system.");
    single(out, "process_resident_memory_bytes", usage.resident_bytes, "Memory held in RAM.");
    single(out, "process_virtual_memory_bytes", usage.virtual_bytes, "Address space in use.");
    single(out, "process_open_fds", process_open_files(), "File descriptors in use.");
    single(out, "process_max_fds", usage.max_files, "The limit on file descriptors.");
    single(out, "process_start_time_seconds", (double)server->started_ms / 1000,
           "When the daemon started, in Unix time.");
}

static void write_http(GString *out, const struct server *server)
{
    declare(out, "isobake_http_requests_total", "counter",
            "Requests answered, by route and status.");
    traffic_visit(server->traffic, write_request_count, out);
    durations(out, "isobake_http_request_duration_seconds", traffic_durations(server->traffic),
              "Time from a request's first line to its reply's last byte, without event streams.");
    single(out, "isobake_http_connections", connections_count(server->connections),
           "Open connections.");
    single(out, "isobake_http_body_bytes", server->body_bytes,
           "Bytes of request bodies in flight.");
    single(out, "isobake_event_subscribers", subscribers_count(server->subscribers),
           "Open event streams.");
}

bool get_metrics(struct request *request, struct error *err)
{
    (void)err;
    g_autoptr(GString) out = g_string_new(NULL);
    declare(out, "isobake_build_info", "gauge", "Always 1; the label is the version.");
    g_string_append(out, "isobake_build_info{version=\"" PACKAGE_VERSION "\"} 1\n");
    struct service_stats service = service_stats(request->service);
    write_bakes(out, &service);
    write_bakes_by_kind(out, service.counters);
    write_cache(out, service.cache);
    write_zones(out, &service);
    write_http(out, request->server);
    write_process(out, request->server);
    request->reply.freshness = FRESH_NEVER;
    return reply_bytes(request, MHD_HTTP_OK, "text/plain; version=0.0.4; charset=utf-8",
                       bytes_copy(out->str, out->len));
}
