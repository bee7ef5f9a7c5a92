/* A whole zone as the store keeps it, with its lineage. An imported zone's art and layers are not
 * in the payload: they come from its files, by the options and rules that are. */
#ifndef ISOBAKE_FORMATS_SNAPSHOT_H
#define ISOBAKE_FORMATS_SNAPSHOT_H

#include "base/shelf.h"
#include "formats/grids.h"

/* `note` may be NULL. A biome's zone whose lineage has no upload is its own. */
struct bytes *snapshot_write(const struct zone *zone, const json_t *note);
/* The files to store with it: its own, then those of a base that has others. NULL for none. */
struct bundle *snapshot_files(const struct zone *zone);

struct snapshot_reading {
    struct biome_lookup biomes;
    struct shelf *shelf; /* may be NULL */
    /* If not NULL, what is the same in this zone is shared with it, and not imported again. */
    const struct zone *similar;
};

/* A code that the biome no longer has is kept, and draws nothing. */
struct zone *snapshot_read(struct bytes *payload, const struct bundle *files,
                           const struct snapshot_reading *reading, struct error *err);
/* The zone that such a payload is a draft of; empty if none. Quick. Free it with g_free. */
char *snapshot_draft_of(const struct bytes *payload);

/* A stored zone as it was last uploaded, before anything was painted or resized. */
struct zone *snapshot_upload(const struct zone *zone, const struct snapshot_reading *reading,
                             struct error *err);

#endif
