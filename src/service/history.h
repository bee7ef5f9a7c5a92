/* A zone's past revisions, as far back as the retention goes. These read the store, so they are
 * not for the event loop. */
#ifndef ISOBAKE_SERVICE_HISTORY_H
#define ISOBAKE_SERVICE_HISTORY_H

#include "service/parts.h"

/* The oldest revision that users can list and restore. */
int64_t history_oldest(const struct service *service, const struct zone *zone);

/* The zone as it was, prepared. The error says which revisions are kept. */
struct zone *history_restore(struct service *service, const struct zone *zone, int64_t revision,
                             struct error *err);

/* Told of each revision that this daemon commits; now and then it has old ones folded. Quick. */
void history_note_revision(struct service *service, const char *name, int64_t revision);

#endif
