/* The three-way merge: two zones that have grown apart from one base, made into one. Publishing a
 * draft, taking a revision back and pushing over painted tiles are all this.
 *
 * The result is a copy of one side with the other's changed cells written into it, so it costs what
 * that other side has changed. Only cells are merged one by one. The size, the layers, the objects,
 * the art and the properties all come from the side that is copied. */
#ifndef ISOBAKE_WORLD_MERGE_H
#define ISOBAKE_WORLD_MERGE_H

#include "world/diff.h"

enum side { SIDE_NEITHER = -1, SIDE_OURS, SIDE_THEIRS, SIDES };

enum { MAX_LISTED_CONFLICTS = 10000 };

/* A cell that the sides have changed differently, or that one has changed and the other lacks. */
struct conflict {
    int layer;                   /* in ours, or UNMATCHED */
    char *layer_name;            /* a layer's own, which a list retains */
    struct tile_pos at;          /* in ours */
    uint32_t base, cells[SIDES]; /* each as its own zone has it */
};

struct conflicts {
    int64_t count;
    GArray *listed; /* the first of them */
};

/* The side that wins at one cell of ours. */
struct settlement {
    int layer;
    struct tile_pos at;
    enum side prefer;
};

struct merge {
    const struct zone *base, *sides[SIDES];
    const char *names[SIDES]; /* for messages, such as "the draft" */
    enum side copied;         /* unless only the other can be, or only the other has new files */
    enum side prefer;         /* where nothing is settled */
    GArray *settlements;      /* may be NULL; it gets sorted */

    struct conflicts settled, open; /* the copied side stands where one is open */
    int64_t carried;                /* cells that were written into the copy */
};

/* Fails with ERROR_CONFLICT, saying what cannot be merged. Clear the merge either way. */
struct zone *merge_zones(struct merge *merge, struct error *err);
void merge_clear(struct merge *merge);

void conflicts_add(struct conflicts *conflicts, const struct conflict *conflict);
void conflicts_clear(struct conflicts *conflicts);

#endif
