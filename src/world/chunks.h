/* A zone's chunks: which exist, and the version of each. A version is the hash of the sprites that
 * reach into the chunk, in drawing order, so equal versions mean equal pixels. */
#ifndef ISOBAKE_WORLD_CHUNKS_H
#define ISOBAKE_WORLD_CHUNKS_H

#include <glib.h>

#include "world/zone.h"

/* Hashes every chunk. `chunk_size` is 16 or 8. The functions below need this done. */
void zone_index_chunks(struct zone *zone, int chunk_size);

/* Gives `after`, a copy of `before` with other cells, its index by hashing only what the difference
 * reaches. Appends the dirty chunks (struct chunk_pos) to `dirty`, row by row. */
void zone_reindex_chunks(struct zone *after, const struct zone *before, GArray *dirty);

/* Appends the chunks of `after` that look different in `before`, which may be any zone. */
void zone_compare_chunks(const struct zone *after, const struct zone *before, GArray *dirty);

int zone_chunk_size(const struct zone *zone);
/* The chunks that can be asked for: the zone's own and the aprons around them. */
struct chunk_range zone_chunk_range(const struct zone *zone);
/* Outside the range, the empty version. */
struct hash zone_chunk_version(const struct zone *zone, struct chunk_pos chunk);
/* The version of a chunk that nothing reaches. */
struct hash zone_empty_version(const struct zone *zone);
/* True of the zone's own chunks, and of an apron that a sprite reaches. */
bool zone_lists_chunk(const struct zone *zone, struct chunk_pos chunk);
/* Appends all listed chunks, row by row. */
void zone_list_chunks(const struct zone *zone, GArray *chunks);

/* For zone.c. Accepts NULL. */
void chunk_index_free(struct chunk_index *index);

#endif
