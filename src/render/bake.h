/* Chunks as PNG files. */
#ifndef ISOBAKE_RENDER_BAKE_H
#define ISOBAKE_RENDER_BAKE_H

#include "base/bytes.h"
#include "world/zone.h"

/* One thread's scratch memory. */
struct baker *baker_new(void);
void baker_free(struct baker *baker);

/* The part of the scene that the chunk owns, on transparency. `zone` has its chunks indexed. */
struct bytes *bake_chunk(struct baker *baker, const struct zone *zone, struct chunk_pos chunk);

#endif
