/* Zones and biomes from the store's log. */
#ifndef ISOBAKE_SERVICE_REPLAY_H
#define ISOBAKE_SERVICE_REPLAY_H

#include "formats/snapshot.h"
#include "service/service.h"

/* Publishes all that the log holds, before anything is served. Gives its last sequence. */
bool replay_all(struct service *service, int64_t *sequence, struct error *err);

/* These publish another daemon's record, unless that has been done: a biome's on the writer, and a
 * zone's in its line. */
bool replay_biome(struct service *service, const struct record *record, struct error *err);
bool replay_news(struct service *service, const struct record *record, struct error *err);

/* A zone as it was at a revision, from its last state up to there, with its biome as it is now. It
 * shares what it can with `similar`. `note`, unless NULL, gets that revision's. Any thread that may
 * wait. */
struct zone *replay_revision(struct service *service, const struct zone *similar, int64_t revision,
                             json_t **note, struct error *err);

struct snapshot_reading replay_reading(struct service *service, const struct zone *similar);

#endif
