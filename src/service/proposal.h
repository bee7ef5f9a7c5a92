/* Writes, worked out in full but not yet committed: their records, their snapshots and their
 * outcomes, with the revisions that these rest on. Each write is judged against the zones as the
 * earlier ones leave them. One thread at a time. */
#ifndef ISOBAKE_SERVICE_PROPOSAL_H
#define ISOBAKE_SERVICE_PROPOSAL_H

#include <jansson.h>

#include "base/clock.h"
#include "service/write.h"

#define QUICK_NS (2 * NS_PER_MS)

struct proposal {
    struct service *service;
    GPtrArray *writes; /* several only if they are edits of one zone */
    GArray *steps;
    GHashTable *premises; /* what it has read, by the zone's name */
    uint64_t biomes_version;
    int64_t took_ns; /* to prepare */
    int losses;      /* how often it has been found out of date */
};

/* With no writes yet. */
struct proposal *proposal_new(struct service *service);

/* Works it out afresh, against what is published. A write that is refused gets its error. */
void proposal_prepare(struct proposal *proposal);

/* Sweeps up after it, calls its writes' `done`, and frees it. */
void proposal_finish(struct proposal *proposal);
/* Whether preparing it took so little that the writer may as well do any more of its work. */
bool proposal_is_quick(const struct proposal *proposal);

/* ---- For the writer, with the store locked. ---- */

/* Whether all that it rests on is still what is published. */
bool proposal_is_current(const struct proposal *proposal);
/* The names of the zones that it rests on. Free just the list, with g_free. */
const char **proposal_zones(const struct proposal *proposal);
/* Whether it rests on a zone that the other changes. */
bool proposal_depends_on(const struct proposal *proposal, const struct proposal *other);
/* The bytes that the store has to write for it, at most. */
size_t proposal_bytes(const struct proposal *proposal);
/* Refuses its write if that would pass the memory limit, after the proposals in `earlier`. */
void proposal_check_memory(struct proposal *proposal, const GPtrArray *earlier);
/* Moves `*sequence` to its last record. */
void proposal_append(struct proposal *proposal, int64_t *sequence);
/* Only once it is committed. */
void proposal_publish(struct proposal *proposal);
/* Gives all its writes that error, in the place of their outcomes. */
void proposal_fail(struct proposal *proposal, const struct error *err);

/* ---- For the functions that work out each kind of write. ---- */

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

/* The first argument after the write is its zone, which exists unless the write can make one. */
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
/* Whether a write of biomes bears on that zone. */
bool biome_write_concerns(const struct write *write, const struct zone *zone);

#endif
