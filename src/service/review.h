/* What has changed between two revisions, as data or as a picture. These read the store, so they
 * are not for the event loop. */
#ifndef ISOBAKE_SERVICE_REVIEW_H
#define ISOBAKE_SERVICE_REVIEW_H

#include "cache/cache.h"
#include "render/diff_picture.h"
#include "service/service.h"

enum { USUAL_REVISION = -1, BASE_REVISION = -2 };

struct review {
    const struct zone *zone;
    int64_t to; /* usually its newest */
    /* Usually a draft's base, or the newest of `from_zone`, or else the one before `to`. */
    int64_t from;
    const char *from_zone; /* NULL for the same zone */
};

/* ERROR_NOT_FOUND if a zone or a revision is not there. */
struct diff *review_compare(struct service *service, const struct review *review,
                            struct error *err);

/* A picture of a comparison. The caller sets the first three fields. */
struct review_picture {
    struct review review;
    struct diff_picture options;
    struct encoding encoding;
    struct scene_rect scene;
    struct hash version;
};

/* Sets the rest, and fixes the revisions. */
bool review_plan_picture(struct service *service, struct review_picture *picture,
                         struct error *err);
/* Then, as images_get_picture(): quick, and true for a hit. */
bool review_get_picture(struct service *service, const struct review_picture *picture,
                        struct cache_waiter *waiter);

#endif
