#include "world/merge.h"

#include <stdlib.h>

#include "world/edit.h"

static void clear_conflict(void *conflict)
{
    g_ref_string_release(((struct conflict *)conflict)->layer_name);
}

void conflicts_add(struct conflicts *conflicts, const struct conflict *conflict)
{
    if (!conflicts->listed) {
        conflicts->listed = g_array_new(FALSE, FALSE, sizeof *conflict);
        g_array_set_clear_func(conflicts->listed, clear_conflict);
    }
    if (conflicts->count++ >= MAX_LISTED_CONFLICTS)
        return;
    g_ref_string_acquire(conflict->layer_name);
    g_array_append_vals(conflicts->listed, conflict, 1);
}

void conflicts_clear(struct conflicts *conflicts)
{
    g_clear_pointer(&conflicts->listed, g_array_unref);
    conflicts->count = 0;
}

void merge_clear(struct merge *merge)
{
    conflicts_clear(&merge->settled);
    conflicts_clear(&merge->open);
}

static enum side opposite(enum side side)
{
    return side == SIDE_OURS ? SIDE_THEIRS : SIDE_OURS;
}

static bool has_new_files(const struct merge *merge, enum side side)
{
    const struct bundle *was = merge->base->source;
    const struct bundle *is = merge->sides[side]->source;
    return is && !(was && hash_equal(was->hash, is->hash));
}

static bool fail_to_merge(const struct merge *merge, const unsigned altered[SIDES],
                          struct error *err)
{
    const struct zone *ours = merge->sides[SIDE_OURS];
    const struct zone *theirs = merge->sides[SIDE_THEIRS];
    if (altered[SIDE_OURS] & altered[SIDE_THEIRS] & ALTERS_SIZE)
        return fail(
            err, ERROR_CONFLICT,
            "two changes of size cannot be merged: from %dx%d, %s went to %dx%d at (%d, %d) "
            "and %s to %dx%d at (%d, %d); resize one to match the other",
            merge->base->width, merge->base->height, merge->names[SIDE_OURS], ours->width,
            ours->height, ours->origin.x, ours->origin.y, merge->names[SIDE_THEIRS], theirs->width,
            theirs->height, theirs->origin.x, theirs->origin.y);
    g_autofree char *by_ours = names_of_bits(altered[SIDE_OURS], alteration_names);
    g_autofree char *by_theirs = names_of_bits(altered[SIDE_THEIRS], alteration_names);
    return fail(err, ERROR_CONFLICT,
                "only cells can be merged when both sides have changed: %s changed its %s, and %s "
                "its %s",
                merge->names[SIDE_OURS], by_ours, merge->names[SIDE_THEIRS], by_theirs);
}

/* A side can be copied if it has all that the other has altered. */
static bool choose_copied(struct merge *merge, struct error *err)
{
    unsigned apart = alterations_between(merge->sides[SIDE_OURS], merge->sides[SIDE_THEIRS]);
    unsigned altered[SIDES];
    for (int side = 0; side < SIDES; side++)
        altered[side] = apart ? alterations_between(merge->base, merge->sides[side]) & apart : 0;
    if (altered[SIDE_OURS] && altered[SIDE_THEIRS])
        return fail_to_merge(merge, altered, err);

    enum side other = opposite(merge->copied);
    if (altered[other] || (!altered[merge->copied] && has_new_files(merge, other) &&
                           !has_new_files(merge, merge->copied)))
        merge->copied = other;
    return true;
}

static int by_cell(const void *first, const void *second)
{
    const struct settlement *a = first;
    const struct settlement *b = second;
    if (a->layer != b->layer)
        return a->layer - b->layer;
    return a->at.y != b->at.y ? a->at.y - b->at.y : a->at.x - b->at.x;
}

static enum side winner_at(const struct merge *merge, const struct conflict *conflict)
{
    const GArray *list = merge->settlements;
    struct settlement key = {conflict->layer, conflict->at, SIDE_NEITHER};
    const struct settlement *found =
        list && list->len ? bsearch(&key, list->data, list->len, sizeof key, by_cell) : NULL;
    return found ? found->prefer : merge->prefer;
}

/* The other side's changes, on their way into the copy. */
struct carrying {
    struct merge *merge;
    const struct diff *changes;
    struct match from_base, from_other; /* to the copied side */
    struct zone *result;
    GHashTable *written; /* the values */
    struct error *err;
};

/* One of those changes, in the copy's terms. */
struct landing {
    int layer;
    struct tile_pos at;
    bool has_cell;
    uint32_t present, expected, wanted;
};

static struct landing landing_of(const struct carrying *carrying, const struct cell_change *change)
{
    const struct layer_diff *pair = &carrying->changes->layers[change->layer];
    const struct zone *result = carrying->result;
    struct landing landing = {.layer = pair->before != UNMATCHED
                                           ? carrying->from_base.layers[pair->before]
                                           : carrying->from_other.layers[pair->after],
                              .at = match_place(&carrying->from_other, change->at),
                              .expected = match_cell(&carrying->from_base, change->before),
                              .wanted = match_cell(&carrying->from_other, change->after)};
    landing.has_cell = landing.layer != UNMATCHED && landing.at.x >= 0 && landing.at.y >= 0 &&
                       landing.at.x < result->width && landing.at.y < result->height;
    if (landing.has_cell)
        landing.present = grid_get(result->layers[landing.layer].grid, landing.at);
    return landing;
}

/* What the copy lacks for it, or NULL. */
static const char *obstacle(const struct carrying *carrying, const struct cell_change *change,
                            const struct landing *landing)
{
    if (!landing->has_cell)
        return landing->layer == UNMATCHED ? "layer" : "place";
    if (landing->wanted == UNMATCHED_CELL)
        return "tile";
    /* A map may hold an id that none of its tilesets has. */
    bool is_stale = carrying->result->source &&
                    !art_has(carrying->changes->after->art, change->after & CELL_ID_MASK);
    return is_stale || !landing->wanted ||
                   art_has(carrying->result->art, landing->wanted & CELL_ID_MASK)
               ? NULL
               : "tile";
}

static struct conflict conflict_of(const struct carrying *carrying,
                                   const struct cell_change *change, const struct landing *landing)
{
    enum side copied = carrying->merge->copied;
    struct conflict conflict = {.layer = copied == SIDE_OURS
                                             ? landing->layer
                                             : carrying->changes->layers[change->layer].after,
                                .at = copied == SIDE_OURS ? landing->at : change->at,
                                .base = change->before};
    conflict.cells[copied] = landing->present;
    conflict.cells[opposite(copied)] = change->after;
    conflict.layer_name = conflict.layer == UNMATCHED
                              ? diff_layer_name(carrying->changes, change->layer)
                              : carrying->merge->sides[SIDE_OURS]->layers[conflict.layer].name;
    return conflict;
}

static bool carry(void *context, const struct cell_change *change)
{
    struct carrying *carrying = context;
    struct merge *merge = carrying->merge;
    struct landing landing = landing_of(carrying, change);
    if (landing.wanted == landing.present)
        return true;

    const char *lacking = obstacle(carrying, change, &landing);
    if (lacking || landing.present != landing.expected) {
        struct conflict conflict = conflict_of(carrying, change, &landing);
        enum side winner = winner_at(merge, &conflict);
        conflicts_add(winner == SIDE_NEITHER ? &merge->open : &merge->settled, &conflict);
        if (winner != opposite(merge->copied))
            return true;
        if (lacking)
            return fail(carrying->err, ERROR_CONFLICT,
                        "the tile painted meanwhile at (%d, %d) on layer \"%.64s\" cannot be kept, "
                        "as %s has no such %s",
                        conflict.at.x, conflict.at.y, conflict.layer_name,
                        merge->names[merge->copied], lacking);
    }
    grid_set(zone_grid_to_write(carrying->result, landing.layer), landing.at, landing.wanted);
    merge->carried++;
    g_hash_table_add(carrying->written, GUINT_TO_POINTER(landing.wanted));
    return true;
}

struct zone *merge_zones(struct merge *merge, struct error *err)
{
    if (!choose_copied(merge, err))
        return NULL;
    if (merge->settlements)
        g_array_sort(merge->settlements, by_cell);

    const struct zone *copied = merge->sides[merge->copied];
    const struct zone *other = merge->sides[opposite(merge->copied)];
    g_autoptr(owned_diff) changes = diff_new(merge->base, other);
    g_autoptr(GHashTable) written = g_hash_table_new(NULL, NULL);
    struct carrying carrying = {merge, changes, .result = zone_copy(copied), written, err};
    match_init(&carrying.from_base, merge->base, copied);
    match_init(&carrying.from_other, other, copied);
    if (!diff_visit(changes, 0, carry, &carrying) ||
        !zone_prepare_cells(carrying.result, written, err))
        zone_release(g_steal_pointer(&carrying.result));
    match_clear(&carrying.from_other);
    match_clear(&carrying.from_base);
    return carrying.result;
}
