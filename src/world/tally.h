/* The memory of some zones, with what they share counted once. One thread at a time. */
#ifndef ISOBAKE_WORLD_TALLY_H
#define ISOBAKE_WORLD_TALLY_H

#include "world/zone.h"

struct tally *tally_new(void);
void tally_free(struct tally *tally);

/* Both accept NULL. A zone must stay alive until it is removed. What the tally has already costs
 * no time, so add a zone's next snapshot before removing its last. */
void tally_add(struct tally *tally, const struct zone *zone);
void tally_remove(struct tally *tally, const struct zone *zone);

/* Without biomes' art. */
size_t tally_bytes(const struct tally *tally);

#endif
