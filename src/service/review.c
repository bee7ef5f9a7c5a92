#include "service/review.h"

#include "service/change.h"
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
