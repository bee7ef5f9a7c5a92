/* Zones and biomes from the store's log. */
#ifndef ISOBAKE_SERVICE_REPLAY_H
#define ISOBAKE_SERVICE_REPLAY_H

#include "service/parts.h"

/* Publishes all that the log holds, before anything is served. Gives its last sequence. */
bool replay_all(struct service *service, int64_t *sequence, struct error *err);

/* Publishes what other daemons wrote after `*sequence`, and moves that on. For the writer. */
bool replay_news(struct service *service, int64_t *sequence, struct error *err);

/* A zone as it was at a revision, with its biome as it is now; not indexed. Any thread. */
struct zone *replay_revision(struct service *service, const char *name, int64_t revision,
                             struct error *err);

#endif
