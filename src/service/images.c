#include "service/images.h"

#include "base/clock.h"
#include "render/drawing.h"

enum { PARALLEL_PIXELS = 1 << 22 }; /* a picture this large is drawn on several threads */

/* "zone/" and a chunk's cut, position and encoding, or a picture's version. */
struct entry_name {
    char text[MAX_NAME + 40];
};

static struct entry_name chunk_name(const char *zone, enum cut_kind cut, struct chunk_pos chunk,
                                    enum encoding_kind encoding)
{
    struct entry_name name;
    g_snprintf(name.text, sizeof name.text, "%s/%d/%d/%d/%d", zone, cut, chunk.cx, chunk.cy,
               encoding);
    return name;
}

struct job {
    struct service *service;
    struct flight *flight;
    const struct zone *zone;
    struct encoding encoding;
    struct cut cut;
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

static void bake(void *argument, void *encoder)
{
    struct job *job = argument;
    struct service_counters *counters = &job->service->counters;
    int64_t started = clock_now_ns();
    struct drawing drawing = drawing_of_chunk(job->zone, job->cut, job->chunk);
    struct error err;
    struct bytes *file =
        raster_encode(&drawing.raster, (struct encoding_job){job->encoding, encoder, 1}, &err);
    histogram_observe(&counters->bake_time, clock_now_ns() - started);
    atomic_fetch_add(job->dirty ? &counters->dirty_bakes : &counters->miss_bakes, 1);
    finish(job, file, &err);
}

bool images_get_chunk(struct service *service, const struct chunks *chunks,
                      struct encoding encoding, struct chunk_pos chunk, struct cache_waiter *waiter)
{
    const struct zone *zone = chunks->zone;
    struct entry_name name = chunk_name(zone->name, chunks->cut.kind, chunk, encoding.kind);
    struct cache_key key = {name.text, encoding_version(encoding, chunks_version(chunks, chunk)),
                            zone->revision, false};
    struct flight *flight;
    bool hit = cache_get(service->cache, &key, waiter, &flight);
    if (flight)
        start(service->bakers[encoding.kind], bake,
              (struct job){service, flight, zone, encoding, chunks->cut, chunk,
                           .dirty = waiter->outcome == CACHE_STALE},
              "bake");
    return hit;
}

static void paint(void *argument, void *scratch)
{
    (void)scratch;
    struct job *job = argument;
    bool large = (int64_t)job->picture.width * job->picture.height >= PARALLEL_PIXELS;
    struct error err;
    struct drawing drawing = drawing_of_picture(job->zone, &job->picture);
    struct encoding_job how = {job->encoding, .threads = large ? job->service->options.workers : 1};
    struct bytes *file = raster_encode(&drawing.raster, how, &err);
    atomic_fetch_add(&job->service->counters.pictures, 1);
    finish(job, file, &err);
}

bool images_get_picture(struct service *service, const struct zone *zone,
                        const struct picture *picture, struct encoding encoding,
                        struct hash version, struct cache_waiter *waiter)
{
    struct entry_name name;
    g_snprintf(name.text, sizeof name.text, "%s/%s", zone->name, hash_text(version).digits);
    struct cache_key key = {name.text, version, zone->revision, true};
    struct flight *flight;
    bool hit = cache_get(service->cache, &key, waiter, &flight);
    if (flight)
        start(service->painters, paint,
              (struct job){service, flight, zone, encoding, .picture = *picture}, "picture");
    return hit;
}

struct view_part {
    struct cache_waiter waiter;
    struct error err;
};

static struct entry_name part_name(const struct view_bake *frame, guint i)
{
    return chunk_name(frame->cut->zone->name, frame->cut->cut.kind,
                      g_array_index(frame->chunks, struct chunk_pos, i), frame->encoding.kind);
}

/* True if that was the last thing that the frame waited for. */
static bool count_down(struct view_bake *frame)
{
    if (atomic_fetch_sub(&frame->pending, 1) > 1)
        return false;
    for (guint i = 0; i < frame->chunks->len; i++) {
        const struct view_part *part = &frame->parts[i];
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
    struct view_bake *frame = waiter->context;
    if (count_down(frame))
        frame->done(frame);
}

bool images_bake_view(struct service *service, struct view_bake *frame)
{
    guint count = frame->chunks->len;
    frame->service = service;
    frame->parts = g_new(struct view_part, count);
    atomic_init(&frame->pending, (int)count + 1);
    for (guint i = 0; i < count; i++)
        cache_pin(service->cache, part_name(frame, i).text);
    for (guint i = 0; i < count; i++) {
        struct view_part *part = &frame->parts[i];
        part->waiter = (struct cache_waiter){part_done, frame, .err = &part->err};
        if (images_get_chunk(service, frame->cut, frame->encoding,
                             g_array_index(frame->chunks, struct chunk_pos, i), &part->waiter))
            atomic_fetch_sub(&frame->pending, 1);
    }
    return count_down(frame);
}

void images_mark_dirty(struct service *service, const char *zone, enum cut_kind cut,
                       const GArray *chunks, int64_t revision)
{
    for (guint i = 0; i < chunks->len; i++)
        for (int encoding = 0; encoding < ENCODING_KINDS; encoding++)
            cache_mark_dirty(
                service->cache,
                chunk_name(zone, cut, g_array_index(chunks, struct chunk_pos, i), encoding).text,
                revision);
}

void images_forget_chunks(struct service *service, const char *zone, enum cut_kind cut,
                          const GArray *chunks)
{
    for (guint i = 0; i < chunks->len; i++)
        for (int encoding = 0; encoding < ENCODING_KINDS; encoding++)
            cache_remove(
                service->cache,
                chunk_name(zone, cut, g_array_index(chunks, struct chunk_pos, i), encoding).text);
}

void images_forget(struct service *service, const char *zone)
{
    g_autofree char *prefix = g_strconcat(zone, "/", NULL);
    cache_drop(service->cache, prefix);
}
