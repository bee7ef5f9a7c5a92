/* Files that are made on a worker and kept in the cache: chunks, pictures and atlases. */
#ifndef ISOBAKE_SERVICE_JOBS_H
#define ISOBAKE_SERVICE_JOBS_H

#include "base/pool.h"
#include "cache/cache.h"
#include "service/service.h"
#include "world/zone.h"

/* The first member of whatever else says what to make. */
struct job {
    struct service *service;
    const struct zone *zone; /* retained while the job lasts */
    struct encoding encoding;
    /* `scratch` is the pool's. */
    struct bytes *(*make)(struct job *job, void *scratch, struct error *err);
    struct pool *pool;
    const char *queue; /* what the error calls the pool when it is full */

    struct flight *flight;
    bool replaces; /* the cache has another version under that name, or a dirty one */
};

/* True for a hit. Otherwise the waiter is parked, and unless it joins a flight, a copy of the
 * `size` bytes at `job` is queued. A job whose waiters have all left by its turn is dropped. */
bool job_get(const struct job *job, size_t size, const struct cache_key *key,
             struct cache_waiter *waiter);

/* Gives up between bands once nobody waits. */
struct bytes *job_encode(struct job *job, const struct raster *raster, int threads,
                         struct error *err);

#endif
