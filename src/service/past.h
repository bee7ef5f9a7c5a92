/* Zones as they were. A revision is reached by undoing the deltas since the nearest later one at
 * hand, so it costs what has changed and shares the rest. Only where that cannot be done is it
 * built up from a stored state. The latest that were asked for are kept. Any thread. */
#ifndef ISOBAKE_SERVICE_PAST_H
#define ISOBAKE_SERVICE_PAST_H

#include "service/service.h"

/* It keeps that many bytes of them, or else just the last two. */
struct past *past_new(size_t limit);
void past_free(struct past *past);
void past_forget(struct past *past, const char *name);

/* The zone that `now` is an edition of, at that revision, with its biome as it is now. Release it.
 * ERROR_NOT_FOUND unless it is kept. It reads the store, so it is not for the event loop. */
struct edition *past_edition(struct service *service, struct edition *now, int64_t revision,
                             struct error *err);
/* The same if it is at hand, and else NULL. Quick. */
struct edition *past_peek(struct service *service, struct edition *now, int64_t revision);
/* As past_edition(), for those who need no chunks. */
const struct zone *past_zone(struct service *service, const struct zone *now, int64_t revision,
                             struct error *err);

#endif
