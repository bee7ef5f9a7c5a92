#include "service/review.h"

#include <string.h>

#include "service/change.h"
#include "service/jobs.h"
#include "service/parts.h"
#include "service/past.h"
#include "world/lineage.h"

static const struct zone *base_of(struct service *service, const struct zone *draft,
                                  struct error *err)
{
    if (!draft->lineage->base) {
        fail(err, ERROR_INVALID, "from is \"base\", but zone \"%s\" is not a draft", draft->name);
        return NULL;
    }
    struct zone *base = zone_copy(draft->lineage->base);
    struct error gone; /* then it keeps the art that it has */
    zone_follow_biome(service, base, &gone);
    return base;
}

static const struct zone *from_other(struct service *service, const struct review *review,
                                     struct error *err)
{
    const struct zone *other = zones_acquire(service->zones, review->from_zone);
    if (!other) {
        fail_no_zone(review->from_zone, err);
        return NULL;
    }
    int64_t revision = review->from == USUAL_REVISION ? other->revision : review->from;
    const struct zone *zone = revision == BASE_REVISION ? base_of(service, other, err)
                                                        : past_zone(service, other, revision, err);
    zone_release(other);
    return zone;
}

static const struct zone *from_own(struct service *service, const struct review *review,
                                   const struct zone *after, struct error *err)
{
    bool is_usual = review->from == USUAL_REVISION;
    if (review->from == BASE_REVISION || (is_usual && after->lineage->base))
        return base_of(service, after, err);
    /* A zone's first revision has changed nothing that was there. */
    if (is_usual && after->revision == MAX(1, after->lineage->created))
        return zone_retain(after);
    return past_zone(service, review->zone, is_usual ? after->revision - 1 : review->from, err);
}

struct diff *review_compare(struct service *service, const struct review *review, struct error *err)
{
    int64_t to = review->to == USUAL_REVISION ? review->zone->revision : review->to;
    const struct zone *after = past_zone(service, review->zone, to, err);
    if (!after) {
        fail_in(err, "to");
        return NULL;
    }
    const struct zone *before = review->from_zone ? from_other(service, review, err)
                                                  : from_own(service, review, after, err);
    if (!before && err->kind == ERROR_NOT_FOUND)
        fail_in(err, "from");
    struct diff *diff = before ? diff_new(before, after) : NULL;
    zone_release(before);
    zone_release(after);
    return diff;
}

static struct hash mix_zone(struct hash hash, const struct zone *zone)
{
    hash = hash_mix(hash, hash_of(zone->name, strlen(zone->name)));
    return hash_mix(hash_mix_number(hash, zone->revision), art_identity(zone->art));
}

static struct hash version_of(const struct review_picture *picture, const struct diff *diff)
{
    uint64_t words[] = {picture->options.side, picture->options.unmarked,
                        (uint64_t)picture->options.width};
    struct hash options = hash_of_words(words, G_N_ELEMENTS(words));
    return encoding_version(picture->encoding,
                            mix_zone(mix_zone(options, diff->before), diff->after));
}

bool review_plan_picture(struct service *service, struct review_picture *picture, struct error *err)
{
    struct review *review = &picture->review;
    g_autoptr(owned_diff) diff = review_compare(service, review, err);
    if (!diff)
        return false;
    if (review->from_zone && review->from == USUAL_REVISION)
        review->from = diff->before->revision;
    picture->scene = diff_scene(diff);
    picture->version = version_of(picture, diff);
    return true;
}

struct review_job {
    struct job job;
    struct review_picture picture;
    char from_zone[MAX_NAME + 1]; /* the job may outlive the request that has the name */
    struct error *err;
};

static bool is_awaited(void *context)
{
    struct review_job *job = context;
    return cache_is_awaited(job->job.service->cache, job->job.flight, job->err);
}

static struct bytes *draw(struct job *job, void *scratch, struct error *err)
{
    (void)scratch;
    struct review_job *own = (struct review_job *)job;
    struct review_picture *picture = &own->picture;
    own->err = err;
    picture->review.from_zone = *own->from_zone ? own->from_zone : NULL;
    picture->options.is_wanted = is_awaited;
    picture->options.context = own;
    g_autoptr(owned_diff) diff = review_compare(job->service, &picture->review, err);
    if (!diff)
        return NULL;
    if (!hash_equal(version_of(picture, diff), picture->version)) {
        fail(err, ERROR_BUSY, "a biome or a draft's base changed meanwhile; try again");
        return NULL;
    }
    g_autofree struct image *image = diff_draw(diff, picture->options);
    return image ? image_encode(image, job->encoding) : NULL;
}

bool review_get_picture(struct service *service, const struct review_picture *picture,
                        struct cache_waiter *waiter)
{
    const struct zone *zone = picture->review.zone;
    const struct projection_shape *tile = &zone->projection.shape;
    size_t tiles = 2 * (size_t)(picture->scene.width / tile->tile_width) *
                   (size_t)(picture->scene.height / tile->tile_height);
    size_t cost =
        2 * MIN(tiles, (size_t)zone->width * zone->height) * zone->layer_count; /* both sides */
    struct review_job job = {{service, zone, picture->encoding, draw,
                              pool_for(service->painters, cost), .queue = "picture"},
                             .picture = *picture};
    if (picture->review.from_zone)
        g_strlcpy(job.from_zone, picture->review.from_zone, sizeof job.from_zone);
    g_autofree char *name = g_strconcat(zone->name, "/", hash_text(picture->version).digits, NULL);
    struct cache_key key = {name, picture->version, zone->revision, CACHE_SPARE};
    return job_get(&job.job, sizeof job, &key, waiter);
}
