/* How the service is doing. Any thread. */
#ifndef ISOBAKE_SERVICE_STATS_H
#define ISOBAKE_SERVICE_STATS_H

#include "base/histogram.h"
#include "cache/cache.h"
#include "service/service.h"

struct bake_counters {
    struct histogram time;
    atomic_uint_least64_t bytes;
};

struct service_counters {
    atomic_uint_least64_t miss_bakes, dirty_bakes, pictures, sheets, dropped_jobs;
    struct histogram bake_time; /* of all the bakes below */
    struct bake_counters bakes[CUT_KINDS][ENCODING_KINDS];
    atomic_uint_least64_t edits, commits, store_errors;
    struct histogram commit_time;
    atomic_bool store_up;
};

struct service_stats {
    const struct service_counters *counters; /* which go on counting */
    const struct service_options *options;
    struct cache_stats cache;
    size_t zones, grid_bytes;
    size_t zone_bytes; /* with the stored biomes */
    size_t queued_bakes;
};

struct service_stats service_stats(struct service *service);

#endif
