/* A zone's list of revisions, as far back as the retention goes. What reads the store is not for
 * the event loop. */
#ifndef ISOBAKE_SERVICE_HISTORY_H
#define ISOBAKE_SERVICE_HISTORY_H

#include <jansson.h>

#include "service/service.h"

/* The oldest revision that users can list and restore, if the store still has it. Quick. */
int64_t history_oldest(const struct service *service, const struct zone *zone);

/* {revisions, next, oldest}: at most `limit` rows, newest first, from below revision `before`. */
json_t *history_json(struct service *service, const struct zone *zone, int64_t before,
                     int64_t limit, struct error *err);

/* The runs (struct cell_run) of cells that edits since `revision` gave the value they had. An edit
 * that has been taken back does not count. */
GArray *history_repainted(struct service *service, const struct zone *zone, int64_t revision,
                          struct error *err);

/* Told of each revision that this daemon commits; now and then it has old ones folded. Quick. */
void history_note_revision(struct service *service, const char *name, int64_t revision);

#endif
