/* One cut of one snapshot: which chunks exist, and the version of each. A version is the hash of
 * the sprites that reach into the chunk, in drawing order, so equal versions mean equal pixels.
 * Immutable; any thread. */
#ifndef ISOBAKE_WORLD_CHUNKS_H
#define ISOBAKE_WORLD_CHUNKS_H

#include <glib.h>

#include "world/blocks.h"
#include "world/cut.h"
#include "world/diff.h"

struct chunks {
    const struct zone *zone; /* retained */
    struct cut cut;
    struct chunk_range range; /* those that can be asked for: all that the zone could ever reach */
    struct hash empty;        /* the version of a chunk that nothing reaches */
    struct blocks versions;   /* zero stands for `empty` */
};

/* Hashes every chunk. The cut suits the zone. */
struct chunks *chunks_new(const struct zone *zone, struct cut cut);
/* Of the zone after an edit, which has changed nothing but cells, by hashing only what the
 * difference reaches. Appends the dirty chunks (struct chunk_pos) to `dirty`, row by row. */
struct chunks *chunks_after_edit(const struct chunks *before, const struct diff *edit,
                                 GArray *dirty);
/* Accepts NULL. */
void chunks_free(struct chunks *chunks);

/* Outside the range, the empty version. */
struct hash chunks_version(const struct chunks *chunks, struct chunk_pos chunk);
/* True of a chunk that a sprite reaches, and of a diamond that has tiles of the zone's. */
bool chunks_lists(const struct chunks *chunks, struct chunk_pos chunk);
/* Appends all such chunks, row by row. */
void chunks_list(const struct chunks *chunks, GArray *listed);
/* Appends those of `after` that look different in `before`, which is any zone in the same cut. */
void chunks_compare(const struct chunks *after, const struct chunks *before, GArray *dirty);

#endif
