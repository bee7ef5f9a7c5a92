/* One new revision of a zone, on its way to readers. Our own writes and those read from the log
 * both take this path, so every daemon arrives at the same versions and events. */
#ifndef ISOBAKE_SERVICE_CHANGE_H
#define ISOBAKE_SERVICE_CHANGE_H

#include "service/parts.h"

struct change {
    char name[MAX_NAME + 1];
    int64_t revision;
    struct edition *edition; /* NULL for a deletion */
    bool follows[CUT_KINDS]; /* whether that cut had been asked for, so that `dirty` is of use */
    GArray *dirty[CUT_KINDS];
    GArray *gone[CUT_KINDS]; /* the chunks that it no longer has */
    bool is_edit;            /* subscribers can follow it by its dirty chunks alone */
};

/* Takes over `after`, which may be NULL, and whose zone has that name and revision. `before` may be
 * NULL unless it `is_edit`. */
struct change *change_new(const char *name, int64_t revision, struct edition *before,
                          struct edition *after, bool is_edit);
void change_free(struct change *change);

/* Only once it is committed. */
void change_publish(struct service *service, const struct change *change);

/* Gives a biome's zone the art that its biome has now. */
bool zone_follow_biome(struct service *service, struct zone *zone, struct error *err);

#endif
