/* What has changed between two revisions, as data or as a picture. These read the store, so they
 * are not for the event loop. */
#ifndef ISOBAKE_SERVICE_REVIEW_H
#define ISOBAKE_SERVICE_REVIEW_H

#include "service/service.h"
#include "world/diff.h"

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

#endif
