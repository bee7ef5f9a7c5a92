/* Working a write out: a function for each kind, and what they add to a proposal with. */
#ifndef ISOBAKE_SERVICE_PROPOSE_H
#define ISOBAKE_SERVICE_PROPOSE_H

#include <jansson.h>

#include "service/proposal.h"

/* Adds the write's steps and gives it its outcome. After a failure, steps may have been added. */
bool propose(struct proposal *proposal, struct write *write, struct error *err);

/* The zone as the proposal leaves it so far, or NULL. From now on the proposal rests on it. */
const struct zone *proposal_zone(struct proposal *proposal, const char *name);
/* The revision that its next change gets, which counts on after a deletion. */
int64_t proposal_next_revision(struct proposal *proposal, const char *name);

struct revision {
    const char *name;
    struct zone *zone; /* taken over, with the lineage that it is to have; NULL deletes */
    const char *action;
    json_t *note;   /* taken over: more for its row in the history; may be NULL */
    bool is_whole;  /* store all of it, and have subscribers start afresh */
    bool is_needed; /* even if no cell differs */
    const GArray *repainted;
    int64_t rebased;
};

/* Adds a revision, unless it changes nothing or the write is a dry run. If it is of the write's
 * target, it gives the write its outcome. */
void proposal_revise(struct proposal *proposal, struct write *write, struct revision revision);
/* Adds the record of a stored biome, or of its deletion if `biome` is NULL. */
void proposal_store_biome(struct proposal *proposal, const struct write *write, struct biome *biome,
                          const char *action);

/* `now` is the write's zone, which exists unless the write can make one or is of biomes. */
typedef bool proposer(struct proposal *proposal, struct write *write, const struct zone *now,
                      struct error *err);

/* Gives `zone`, which is to follow `now`, the lineage of that. One of another shape keeps its own
 * last upload, if it has one. */
struct zone *zone_succeeding(const struct zone *now, struct zone *zone);

proposer propose_edit, propose_layer, propose_resize, propose_deletion; /* propose_cells.c */
proposer propose_upload, propose_copy;                                  /* propose_upload.c */
proposer propose_revert, propose_take_back, propose_publication;        /* propose_review.c */
proposer propose_biome, propose_biome_deletion, propose_configuration;  /* propose_biomes.c */

/* Gives the write the merge's conflicts, and fails if one is open, unless it is a dry run. `how`
 * tells the user what settles them. */
bool merge_report(struct merge *merge, struct write *write, const char *how, struct error *err);

#endif
