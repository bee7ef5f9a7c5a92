/* Tile edits, as users give them. */
#ifndef ISOBAKE_WORLD_EDIT_H
#define ISOBAKE_WORLD_EDIT_H

#include "world/zone.h"

/* A cell by name, or by code if `name` is NULL. */
struct tile_choice {
    char *name;
    uint32_t code;
};

struct edit {
    struct tile_rect area;
    char *layer;     /* a name; NULL to go by `layer_index` */
    int layer_index; /* -1 for the lowest tile layer */
    struct tile_choice tile;
    bool conditional; /* change only the cells that hold `if_tile` */
    struct tile_choice if_tile;
};

struct edit_batch {
    struct edit *edits;
    size_t count;
    bool bare;           /* one edit, not in a list: errors say "x", not "edits[0].x" */
    int64_t if_revision; /* -1 for any */
};

/* Frees what the batch holds. */
void edit_batch_clear(struct edit_batch *batch);

/* A copy of `zone` with all the edits made, or NULL if any of them is wrong. */
struct zone *zone_edit(const struct zone *zone, const struct edit_batch *batch, struct error *err);

/* How many of `after`'s cells differ. A layer with no match in `before`, which may be NULL, counts
 * whole. */
int64_t zone_count_changes(const struct zone *before, const struct zone *after);

#endif
