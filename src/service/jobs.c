#include "service/jobs.h"

#include "service/parts.h"

static void finish(struct job *job, struct bytes *content, const struct error *err)
{
    if (!content && err->kind == ERROR_DESERTED)
        atomic_fetch_add(&job->service->counters.dropped_jobs, 1);
    cache_land(job->service->cache, job->flight, content, err);
    bytes_release(content);
    zone_release(job->zone);
    g_free(job);
}

static void run(void *argument, void *scratch)
{
    struct job *job = argument;
    struct error err;
    bool awaited = cache_is_awaited(job->service->cache, job->flight, &err);
    finish(job, awaited ? job->make(job, scratch, &err) : NULL, &err);
}

bool job_get(const struct job *job, size_t size, const struct cache_key *key,
             struct cache_waiter *waiter)
{
    struct flight *flight;
    bool hit = cache_get(job->service->cache, key, waiter, &flight);
    if (!flight)
        return hit;

    struct job *own = g_memdup2(job, size);
    own->flight = flight;
    own->replaces = waiter->outcome == CACHE_STALE;
    zone_retain(own->zone);
    if (!pool_submit(own->pool, run, own)) {
        struct error err;
        fail(&err, ERROR_BUSY, "the %s queue is full, at its limit of %zu; try again shortly",
             own->queue, pool_queue_limit(own->pool));
        finish(own, NULL, &err);
    }
    return false;
}

struct collection {
    struct job *job;
    GByteArray *file;
};

static bool collect_if_awaited(void *context, const void *data, size_t size, struct error *err)
{
    struct collection *collection = context;
    g_byte_array_append(collection->file, data, (guint)size);
    return cache_is_awaited(collection->job->service->cache, collection->job->flight, err);
}

struct bytes *job_encode(struct job *job, const struct raster *raster, int threads,
                         struct error *err)
{
    g_autoptr(GByteArray) file = g_byte_array_new();
    struct encoding_job how = {job->encoding, .threads = threads};
    if (!raster_write(raster, how, collect_if_awaited, &(struct collection){job, file}, err))
        return NULL;
    return bytes_take_array(g_steal_pointer(&file));
}
