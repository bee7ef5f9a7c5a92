/* What differs between two zones. One comparison gives a write its count, its dirty chunks and its
 * delta, and a reader its diff. Blocks of cells that the two share are passed over unread, so it
 * costs what has changed. Immutable; any thread. */
#ifndef ISOBAKE_WORLD_DIFF_H
#define ISOBAKE_WORLD_DIFF_H

#include "world/alterations.h"

/* Places are in the tiles of the zone after, so they may lie outside it. A cell that a zone lacks
 * is void there. */
struct layer_diff {
    int before, after; /* its index in each, or UNMATCHED */
    int64_t changed;
    struct tile_rect area; /* around those cells; 0x0 for none */
};

struct diff {
    const struct zone *before, *after; /* retained */
    struct match match;
    int64_t changed;
    struct tile_rect area;
    struct layer_diff *layers; /* the layers after, by their index, then those that are gone */
    int layer_count;
    struct alterations alterations;
    GArray *strips;
};

struct diff *diff_new(const struct zone *before, const struct zone *after);
/* Accepts NULL. */
void diff_free(struct diff *diff);
typedef struct diff owned_diff;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(owned_diff, diff_free)

bool diff_is_empty(const struct diff *diff);
/* Its name after, or else before. */
char *diff_layer_name(const struct diff *diff, int layer);

struct cell_change {
    int layer; /* among the diff's */
    struct tile_pos at;
    uint32_t before, after; /* each as its own zone has it */
};

/* False ends the visit. */
typedef bool change_visitor(void *context, const struct cell_change *change);
/* By layer, y and x, from the change at index `first`. False if a visitor ended it. */
bool diff_visit(const struct diff *diff, int64_t first, change_visitor *visit, void *context);

/* Cells rightwards from `at` that all hold one value. */
struct cell_run {
    int layer;
    struct tile_pos at;
    int length;
    uint32_t cell;
};

/* Appends a cell to an array of struct cell_run, by lengthening the last if it can. */
void cell_runs_add(GArray *runs, int layer, struct tile_pos at, uint32_t cell);

enum diff_side { DIFF_BOTH, DIFF_BEFORE, DIFF_AFTER };

/* The changed cells as they are before or after; NULL if that takes more than `limit` runs. */
GArray *diff_runs(const struct diff *diff, enum diff_side side, size_t limit);

#endif
