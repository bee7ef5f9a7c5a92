/* One new revision of a zone, on its way to readers. Our own writes and those read from the log
 * both take this path, so every daemon arrives at the same versions and events. */
#ifndef ISOBAKE_SERVICE_CHANGE_H
#define ISOBAKE_SERVICE_CHANGE_H

#include "service/service.h"
#include "world/diff.h"

struct change {
    char name[MAX_NAME + 1];
    int64_t revision;
    struct edition *edition;  /* NULL for a deletion */
    GArray *dirty[CUT_KINDS]; /* empty for a cut that nobody has asked for */
    GArray *gone[CUT_KINDS];  /* the chunks that it no longer has */
    struct edit_event *event; /* NULL if subscribers must start afresh */
};

/* Does all the work, so that publishing is quick. Either zone may be NULL; `after` has that name
 * and revision. `edit` is their diff if only cells and a biome's art differ, and else NULL. */
struct change *change_new(const struct service *service, const char *name, int64_t revision,
                          struct edition *before, const struct zone *after,
                          const struct diff *edit);
void change_free(struct change *change);

/* Once, when its record is committed. */
void change_publish(struct service *service, struct change *change, const struct record *record);
/* After that: keeps the caches' books. Versions alone keep stale pixels from being served. */
void change_sweep(struct service *service, const struct change *change);

/* Gives a biome's zone the art that its biome has now. */
bool zone_follow_biome(struct service *service, struct zone *zone, struct error *err);

#endif
