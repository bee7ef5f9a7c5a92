/* Tile edits, as users give them. */
#ifndef ISOBAKE_WORLD_EDIT_H
#define ISOBAKE_WORLD_EDIT_H

#include "world/diff.h"

/* A cell by name, or by code if `name` is NULL. */
struct tile_choice {
    bool is_given; /* else the cell is left alone, or has no condition */
    uint32_t code;
    char *name;
};

/* One choice for a whole area, or one for each of its cells, row by row. */
struct tile_choices {
    size_t count; /* 0 for none */
    bool is_block;
    struct tile_choice *list;
};

struct edit {
    struct tile_rect area;
    char *layer;     /* a name; NULL to go by `layer_index` */
    int layer_index; /* -1 for the lowest tile layer */
    struct tile_choices tiles;
    struct tile_choices if_tiles; /* change only the cells that hold these */
};

struct edit_batch {
    struct edit *edits;
    size_t count;
    char *if_shape; /* the match_key() that the zone must have, as text; NULL for any */
    bool bare;      /* one edit, not in a list: errors say "x", not "edits[0].x" */
};

/* Frees what the batch holds. */
void edit_batch_clear(struct edit_batch *batch);

enum { MAX_REPAINTED_RUNS = 4096 };

struct edit_report {
    int64_t skipped;   /* cells that a condition kept from changing */
    GArray *repainted; /* gains the first runs of those that had the new value; may be NULL */
};

/* A copy of `zone` with all the edits made, or NULL if any of them is wrong. */
struct zone *zone_edit(const struct zone *zone, const struct edit_batch *batch,
                       struct edit_report *report, struct error *err);

/* The tile layer with that name, or if that is NULL, as `layer_index` says. */
bool zone_choose_layer(const struct zone *zone, const char *name, int layer_index, int *index,
                       struct error *err);

/* Makes the sprites of a set of cells that were written into a zone that is not yet shared. Those
 * that its art lacks draw nothing. */
bool zone_prepare_cells(struct zone *zone, GHashTable *cells, struct error *err);

#endif
