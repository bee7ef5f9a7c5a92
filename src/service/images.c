#include "service/images.h"

#include "base/clock.h"
#include "render/bake.h"
#include "world/chunks.h"

enum { PARALLEL_PIXELS = 1 << 22 }; /* a picture this large is drawn on several threads */

/* "zone/" and a chunk's position or a picture's version. */
struct entry_name {
    char text[MAX_NAME + 40];
};

static struct entry_name chunk_name(const char *zone, struct chunk_pos chunk)
{
    struct entry_name name;
    g_snprintf(name.text, sizeof name.text, "%s/%d/%d", zone, chunk.cx, chunk.cy);
    return name;
}

struct job {
    struct service *service;
    struct flight *flight;
    const struct zone *zone;
    struct chunk_pos chunk;
    bool dirty;
    struct picture picture;
};

static void finish(struct job *job, struct bytes *content, const struct error *err)
{
    cache_land(job->service->cache, job->flight, content, err);
    bytes_release(content);
    zone_release(job->zone);
    g_free(job);
}

static void start(struct pool *pool, pool_job *run, struct job model, const char *queue)
{
    struct job *job = g_memdup2(&model, sizeof model);
    zone_retain(job->zone);
    if (pool_submit(pool, run, job))
        return;
    struct error err;
    fail(&err, ERROR_BUSY, "the %s queue is full, at its limit of %zu; try again shortly", queue,
         pool_queue_limit(pool));
    finish(job, NULL, &err);
}

static void bake(void *argument, void *baker)
{
    struct job *job = argument;
    struct service_counters *counters = &job->service->counters;
    int64_t started = clock_now_ns();
    struct bytes *png = bake_chunk(baker, job->zone, job->chunk);
    histogram_observe(&counters->bake_time, clock_now_ns() - started);
    atomic_fetch_add(job->dirty ? &counters->dirty_bakes : &counters->miss_bakes, 1);
    finish(job, png, NULL);
}

bool images_get_chunk(struct service *service, const struct zone *zone, struct chunk_pos chunk,
                      struct cache_waiter *waiter)
{
    struct entry_name name = chunk_name(zone->name, chunk);
    struct cache_key key = {name.text, zone_chunk_version(zone, chunk), zone->revision, false};
    struct flight *flight;
    bool hit = cache_get(service->cache, &key, waiter, &flight);
    if (flight)
        start(service->bakers, bake,
              (struct job){service, flight, zone, chunk, .dirty = waiter->outcome == CACHE_STALE},
              "bake");
    return hit;
}

static void paint(void *argument, void *scratch)
{
    (void)scratch;
    struct job *job = argument;
    bool large = (int64_t)job->picture.width * job->picture.height >= PARALLEL_PIXELS;
    struct error err;
    struct bytes *png =
        picture_render(job->zone, &job->picture, large ? job->service->options.workers : 1, &err);
    atomic_fetch_add(&job->service->counters.pictures, 1);
    finish(job, png, &err);
}

bool images_get_picture(struct service *service, const struct zone *zone,
                        const struct picture *picture, struct hash version,
                        struct cache_waiter *waiter)
{
    struct entry_name name;
    g_snprintf(name.text, sizeof name.text, "%s/%s", zone->name, hash_text(version).digits);
    struct cache_key key = {name.text, version, zone->revision, true};
    struct flight *flight;
    bool hit = cache_get(service->cache, &key, waiter, &flight);
    if (flight)
        start(service->painters, paint, (struct job){service, flight, zone, .picture = *picture},
              "picture");
    return hit;
}

struct frame_part {
    struct cache_waiter waiter;
    struct error err;
};

static struct entry_name part_name(const struct frame *frame, guint i)
{
    return chunk_name(frame->zone->name, g_array_index(frame->chunks, struct chunk_pos, i));
}

/* True if that was the last thing that the frame waited for. */
static bool count_down(struct frame *frame)
{
    if (atomic_fetch_sub(&frame->pending, 1) > 1)
        return false;
    for (guint i = 0; i < frame->chunks->len; i++) {
        const struct frame_part *part = &frame->parts[i];
        if (!part->waiter.content) {
            frame->refused = true;
            frame->err = part->err;
        }
        frame->baked += part->waiter.outcome != CACHE_HIT && !part->waiter.shared;
        bytes_release(part->waiter.content);
        cache_unpin(frame->service->cache, part_name(frame, i).text);
    }
    g_free(frame->parts);
    return true;
}

static void part_done(struct cache_waiter *waiter)
{
    struct frame *frame = waiter->context;
    if (count_down(frame))
        frame->done(frame);
}

bool images_get_frame(struct service *service, struct frame *frame)
{
    guint count = frame->chunks->len;
    frame->service = service;
    frame->parts = g_new(struct frame_part, count);
    atomic_init(&frame->pending, (int)count + 1);
    for (guint i = 0; i < count; i++)
        cache_pin(service->cache, part_name(frame, i).text);
    for (guint i = 0; i < count; i++) {
        struct frame_part *part = &frame->parts[i];
        part->waiter = (struct cache_waiter){part_done, frame, .err = &part->err};
        if (images_get_chunk(service, frame->zone,
                             g_array_index(frame->chunks, struct chunk_pos, i), &part->waiter))
            atomic_fetch_sub(&frame->pending, 1);
    }
    return count_down(frame);
}

void images_mark_dirty(struct service *service, const char *zone, const GArray *chunks,
                       int64_t revision)
{
    for (guint i = 0; i < chunks->len; i++)
        cache_mark_dirty(service->cache,
                         chunk_name(zone, g_array_index(chunks, struct chunk_pos, i)).text,
                         revision);
}

void images_forget_chunks(struct service *service, const char *zone, const GArray *chunks)
{
    for (guint i = 0; i < chunks->len; i++)
        cache_remove(service->cache,
                     chunk_name(zone, g_array_index(chunks, struct chunk_pos, i)).text);
}

void images_forget(struct service *service, const char *zone)
{
    g_autofree char *prefix = g_strconcat(zone, "/", NULL);
    cache_drop(service->cache, prefix);
}
