/* Where a stored zone comes from: what its pushes and its publishing are merged against. Snapshots
 * share one until it changes. Immutable once a shared zone has it; any thread. */
#ifndef ISOBAKE_WORLD_LINEAGE_H
#define ISOBAKE_WORLD_LINEAGE_H

#include "base/bytes.h"
#include "world/limits.h"

struct zone;

struct lineage {
    /* The revision at which this zone of that name began; 0 if release 0.1.0 made it. */
    int64_t created;
    /* A biome's zone as it was last uploaded, as a stored state. An imported one has its files. */
    struct bytes *upload;

    char draft_of[MAX_NAME + 1]; /* empty unless it is a draft */
    int64_t live_created;        /* that zone's `created` */
    int64_t base_revision;
    const struct zone *base; /* that zone at that revision, without a lineage */
};

/* Both accept NULL. */
struct lineage *lineage_retain(struct lineage *lineage);
void lineage_release(struct lineage *lineage);

/* Retains `upload`, which may be NULL. */
void lineage_set_upload(struct lineage *lineage, struct bytes *upload);
/* Either may be NULL. */
bool lineage_same_upload(const struct lineage *a, const struct lineage *b);
/* `cells` is what the zone that it is a draft of holds at that revision. */
void lineage_set_base(struct lineage *lineage, const struct zone *cells, int64_t revision);

/* Gives a zone that is not yet shared a lineage of its own, and returns it: a copy of `model`, or
 * an empty one if that is NULL. */
struct lineage *zone_own_lineage(struct zone *zone, const struct lineage *model);

#endif
