/* Writes, worked out in full but not yet committed: their records, their snapshots and their
 * outcomes, with the revisions that these rest on. Each write is judged against the zones as the
 * earlier ones leave them. One thread at a time. */
#ifndef ISOBAKE_SERVICE_PROPOSAL_H
#define ISOBAKE_SERVICE_PROPOSAL_H

#include "base/clock.h"
#include "service/write.h"

#define QUICK_NS (2 * NS_PER_MS)

/* One record, with what is published once that is committed. */
struct step {
    struct record record;  /* owns its payload and files */
    struct change *change; /* NULL for a biome's record */
    struct biome *biome;   /* its write's */
};

/* A name as it was published when the proposal first read it, and as the proposal leaves it. */
struct premise {
    struct standing read, left;
};

struct proposal {
    struct service *service;
    GPtrArray *writes; /* several only if they are edits of one zone */
    GArray *steps;
    GHashTable *premises; /* by the zone's name */
    uint64_t biomes_version;
    int64_t took_ns; /* to prepare */
    int losses;      /* how often it has been found out of date */
};

/* With no writes yet. */
struct proposal *proposal_new(struct service *service);

static inline struct write *proposal_first(const struct proposal *proposal)
{
    return proposal->writes->pdata[0];
}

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

#endif
