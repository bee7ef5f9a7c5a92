/* A revision as the store keeps it when only cells have changed. */
#ifndef ISOBAKE_FORMATS_DELTA_H
#define ISOBAKE_FORMATS_DELTA_H

#include <jansson.h>

#include "world/diff.h"

/* Each list is of struct cell_run. */
struct delta {
    GArray *forward;
    GArray *backward;     /* what those cells held before; NULL if that is not kept */
    GArray *repainted;    /* cells that an edit gave the value they had; may be NULL */
    int64_t rebased;      /* if not 0, the draft now equals its zone at that revision */
    struct bytes *upload; /* NULL unless the zone's last upload is now another */
};

/* Of two zones of one shape. NULL if so much differs that a whole state is the better form.
 * `repainted` may be NULL. */
struct bytes *delta_write(const struct diff *diff, const GArray *repainted, int64_t rebased,
                          const json_t *note);

/* `payload` may be NULL, for no difference. Clear the delta afterwards, also on failure. */
bool delta_read(struct delta *delta, const struct bytes *payload, struct error *err);
void delta_clear(struct delta *delta);
/* Whether it has `backward`. Quick. */
bool delta_is_reversible(const struct bytes *payload);

bool run_fits(const struct cell_run *run, const struct zone *zone);
/* Writes stored runs into a zone that is not yet shared. */
bool runs_apply(struct zone *zone, const GArray *runs, struct error *err);

#endif
