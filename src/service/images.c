#include "service/images.h"

#include "base/clock.h"
#include "base/decimal.h"
#include "render/drawing.h"
#include "service/jobs.h"
#include "service/parts.h"

/* "zone/" and a chunk's cut, position and encoding, or a picture's version. */
struct entry_name {
    char text[MAX_NAME + 40];
};

static struct entry_name chunk_name(const char *zone, enum cut_kind cut, struct chunk_pos chunk,
                                    enum encoding_kind encoding)
{
    struct entry_name name;
    const int parts[] = {cut, chunk.cx, chunk.cy, encoding};
    char *end = stpcpy(name.text, zone);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        end = put_decimal(end, "/", parts[i]);
    return name;
}

struct bake_job {
    struct job job;
    struct cut cut;
    struct chunk_pos chunk;
};

/* Once begun it is finished, whoever has left: a bake is short, and others will want it. */
static struct bytes *bake(struct job *job, void *encoder, struct error *err)
{
    const struct bake_job *what = (struct bake_job *)job;
    int64_t started = clock_now_ns();
    struct drawing drawing = drawing_of_chunk(job->zone, what->cut, what->chunk);
    struct bytes *file =
        raster_encode(&drawing.raster, (struct encoding_job){job->encoding, encoder, 1}, err);
    int64_t duration = clock_now_ns() - started;

    struct service_counters *counters = &job->service->counters;
    struct bake_counters *of_kind = &counters->bakes[what->cut.kind][job->encoding.kind];
    histogram_observe(&counters->bake_time, duration);
    histogram_observe(&of_kind->time, duration);
    atomic_fetch_add(&of_kind->bytes, file ? file->size : 0);
    atomic_fetch_add(job->replaces ? &counters->dirty_bakes : &counters->miss_bakes, 1);
    return file;
}

bool images_get_chunk(struct service *service, const struct chunks *chunks,
                      struct encoding encoding, struct chunk_pos chunk, struct cache_waiter *waiter)
{
    const struct zone *zone = chunks->zone;
    struct entry_name name = chunk_name(zone->name, chunks->cut.kind, chunk, encoding.kind);
    struct cache_key key = {name.text, encoding_version(encoding, chunks_version(chunks, chunk)),
                            zone->revision, CACHE_SLOTTED};
    struct bake_job job = {
        {service, zone, encoding, bake, service->bakers[encoding.kind], .queue = "bake"},
        chunks->cut,
        chunk};
    return job_get(&job.job, sizeof job, &key, waiter);
}

struct paint_job {
    struct job job;
    struct picture picture;
};

static bool is_poster(const struct picture *picture, struct encoding encoding)
{
    enum { POSTER_PIXELS = 1 << 22, WEBP_POSTER_PIXELS = POSTER_PIXELS / 8 };
    return (int64_t)picture->width * picture->height >=
           (encoding.kind == ENCODING_WEBP ? WEBP_POSTER_PIXELS : POSTER_PIXELS);
}

/* However small the picture, each of them is visited. */
static size_t cells_in_sight(const struct zone *zone, const struct picture *picture)
{
    const struct projection_shape *tile = &zone->projection.shape;
    double tiles =
        2.0 * picture->scene.width / tile->tile_width * picture->scene.height / tile->tile_height;
    return (size_t)MIN(tiles, (double)zone->width * zone->height) * (size_t)zone->layer_count;
}

static struct bytes *paint(struct job *job, void *scratch, struct error *err)
{
    (void)scratch;
    const struct picture *picture = &((struct paint_job *)job)->picture;
    bool large = job->pool != job->service->painters;
    struct drawing drawing = drawing_of_picture(job->zone, picture);
    struct bytes *file =
        job_encode(job, &drawing.raster, large ? job->service->options.workers : 1, err);
    atomic_fetch_add(&job->service->counters.pictures, file != NULL);
    return file;
}

bool images_get_picture(struct service *service, const struct zone *zone,
                        const struct picture *picture, struct encoding encoding,
                        struct hash version, struct cache_waiter *waiter)
{
    struct entry_name name;
    g_snprintf(name.text, sizeof name.text, "%s/%s", zone->name, hash_text(version).digits);
    struct cache_key key = {name.text, version, zone->revision, CACHE_SPARE};
    struct pool *lane = is_poster(picture, encoding)
                            ? service->poster_painters
                            : pool_for(service->painters, cells_in_sight(zone, picture));
    struct paint_job job = {{service, zone, encoding, paint, lane, .queue = "picture"}, *picture};
    return job_get(&job.job, sizeof job, &key, waiter);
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

static bool part_is_deserted(const struct cache_waiter *waiter)
{
    const struct view_bake *frame = waiter->context;
    return frame->has_left && frame->has_left(frame->context);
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
        part->waiter = (struct cache_waiter){part_done, frame, .err = &part->err, part_is_deserted};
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
