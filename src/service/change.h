/* One new revision of a zone, on its way to readers. Our own writes and those read from the log
 * both take this path, so every daemon arrives at the same versions and events. */
#ifndef ISOBAKE_SERVICE_CHANGE_H
#define ISOBAKE_SERVICE_CHANGE_H

#include "service/parts.h"

struct change {
    char name[MAX_NAME + 1];
    int64_t revision;
    const struct zone *zone; /* NULL for a deletion */
    GArray *dirty;
    GArray *gone; /* the chunks that it no longer has */
    bool is_edit; /* subscribers can follow it by its dirty chunks alone */
};

/* Takes over `after`, which may be NULL, and gives it the name, the revision and a chunk index
 * unless it has one. `before` may be NULL unless it `is_edit`. */
struct change *change_new(const struct service *service, const char *name, int64_t revision,
                          const struct zone *before, struct zone *after, bool is_edit);
void change_free(struct change *change);

/* Only once it is committed. */
void change_publish(struct service *service, const struct change *change);

/* Gives a biome's zone the art that its biome has now, which may drop its chunk index. */
bool zone_follow_biome(struct service *service, struct zone *zone, struct error *err);

#endif
