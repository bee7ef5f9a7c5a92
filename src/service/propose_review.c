/* The writes that bring two revisions together: going back, taking back and publishing. */
#include <inttypes.h>
#include <string.h>

#include "formats/delta.h"
#include "service/history.h"
#include "service/parts.h"
#include "service/past.h"
#include "service/propose.h"
#include "world/lineage.h"

bool merge_report(struct merge *merge, struct write *write, const char *how, struct error *err)
{
    int64_t open = merge->open.count;
    struct conflicts *reported = open ? &merge->open : &merge->settled;
    write->outcome.conflicts = *reported;
    *reported = (struct conflicts){0};
    if (open == 0 || write->dry_run)
        return true;
    const struct conflict *first = (const struct conflict *)write->outcome.conflicts.listed->data;
    return fail(
        err, ERROR_CONFLICT,
        "%s and %s have changed %" PRId64 " %s differently, %sat (%d, %d) on layer \"%.64s\"; %s",
        merge->names[SIDE_OURS], merge->names[SIDE_THEIRS], open, open == 1 ? "cell" : "cells",
        open == 1 ? "" : "the first ", first->at.x, first->at.y, first->layer_name, how);
}

/* A revision that the body names is a wrong value if it is not kept. */
static const struct zone *recall(struct service *service, const struct zone *now, int64_t revision,
                                 struct error *err)
{
    const struct zone *past = past_zone(service, now, revision, err);
    if (!past && err->kind == ERROR_NOT_FOUND)
        err->kind = ERROR_INVALID;
    return past;
}

static json_t *note_target(const struct write *write)
{
    return json_pack("{sI}", "target", (json_int_t)write->revision);
}

/* Gives `zone`, which is to follow `now`, its lineage, with the last upload that `past` had. */
static struct zone *with_upload_of(const struct zone *past, const struct zone *now,
                                   struct zone *zone)
{
    lineage_set_upload(zone_own_lineage(zone, now->lineage), past->lineage->upload);
    return zone;
}

static bool differ_in_base(const struct zone *a, const struct zone *b)
{
    return a->lineage->base && b->lineage->base &&
           (a->lineage->base_revision != b->lineage->base_revision ||
            strcmp(a->lineage->draft_of, b->lineage->draft_of) != 0);
}

bool propose_revert(struct proposal *proposal, struct write *write, const struct zone *now,
                    struct error *err)
{
    const struct zone *past = recall(proposal->service, now, write->revision, err);
    if (!past)
        return false;
    /* Under a later base, all that the draft has caught up with would seem erased by it. */
    bool restores_base = differ_in_base(past, now);
    struct zone *zone =
        restores_base ? zone_copy(past) : with_upload_of(past, now, zone_copy(past));
    zone_release(past);
    if (!zone_prepare(zone, err)) {
        err->kind = ERROR_CONFLICT;
        fail_in(err, "revision %" PRId64 " does not suit biome \"%s\" as it is now",
                write->revision, zone->biome);
        zone_release(zone);
        return false;
    }
    proposal_revise(proposal, write,
                    (struct revision){write->name, zone, "revert", note_target(write),
                                      .is_whole = restores_base, .is_needed = restores_base});
    return true;
}

/* Takes the cells of `runs` out of the change from `before` to the merge's base, and counts them as
 * left alone. All three zones have one shape. */
static void spare(struct merge *merge, struct zone *before, const GArray *runs)
{
    const struct zone *now = merge->sides[SIDE_OURS];
    for (guint i = 0; i < runs->len; i++) {
        const struct cell_run *run = &g_array_index(runs, struct cell_run, i);
        if (!run_fits(run, now))
            continue;
        for (struct tile_pos at = run->at; at.x < run->at.x + run->length; at.x++) {
            struct conflict conflict = {.layer = run->layer,
                                        .layer_name = now->layers[run->layer].name,
                                        .at = at,
                                        .base = grid_get(merge->base->layers[run->layer].grid, at),
                                        .cells = {grid_get(now->layers[run->layer].grid, at),
                                                  grid_get(before->layers[run->layer].grid, at)}};
            if (conflict.base == conflict.cells[SIDE_THEIRS] ||
                conflict.base != conflict.cells[SIDE_OURS])
                continue;
            conflicts_add(&merge->settled, &conflict);
            grid_set(zone_grid_to_write(before, run->layer), at, conflict.base);
        }
    }
}

static struct zone *take_back(struct service *service, const struct write *write,
                              struct merge *merge, struct zone *before, struct error *err)
{
    const struct zone *now = merge->sides[SIDE_OURS];
    merge->sides[SIDE_THEIRS] = before;
    if (differ_in_base(before, merge->base)) {
        fail(err, ERROR_CONFLICT,
             "revision %" PRId64
             " moved the draft's base, so taking it back would have the draft erase what was "
             "painted live; take a revision of zone \"%s\" back instead",
             write->revision, merge->base->lineage->draft_of);
        return NULL;
    }
    if (write->spares_repainted && zone_same_shape(before, now) &&
        zone_same_shape(merge->base, now)) {
        g_autoptr(GArray) runs = history_repainted(service, now, write->revision, err);
        if (!runs)
            return NULL;
        spare(merge, before, runs);
    }
    return merge_zones(merge, err);
}

/* It is the merge of the present with the revision before, as if that had come after. */
bool propose_take_back(struct proposal *proposal, struct write *write, const struct zone *now,
                       struct error *err)
{
    struct service *service = proposal->service;
    const struct zone *after = recall(service, now, write->revision, err);
    if (!after)
        return false;
    const struct zone *past = recall(service, now, write->revision - 1, err);
    if (!past) {
        zone_release(after);
        return err->kind == ERROR_INVALID &&
               fail(err, ERROR_INVALID,
                    "revision is %" PRId64 ", and the history does not hold what came before it",
                    write->revision);
    }
    g_autofree char *name = g_strdup_printf("the zone before revision %" PRId64, write->revision);
    struct merge merge = {after, {now}, {"the zone since", name}, SIDE_OURS, .prefer = SIDE_OURS};
    struct zone *before = zone_copy(past);
    struct zone *zone = take_back(service, write, &merge, before, err);
    if (zone) {
        merge_report(&merge, write, "", err);
        /* If that revision was the last upload, the one before it is the last again. */
        bool is_older =
            zone_same_shape(zone, past) && lineage_same_upload(now->lineage, after->lineage);
        zone = is_older ? with_upload_of(past, now, zone) : zone_succeeding(now, zone);
        proposal_revise(
            proposal, write,
            (struct revision){write->name, zone, "take-back", .note = note_target(write)});
    }
    merge_clear(&merge);
    zone_release(before);
    zone_release(past);
    zone_release(after);
    return zone != NULL;
}

static bool check_live(const struct write *write, const struct zone *draft, const struct zone *live,
                       struct error *err)
{
    if (!*draft->lineage->draft_of || strcmp(draft->lineage->draft_of, write->live) != 0)
        return fail(err, ERROR_CONFLICT,
                    "zone \"%s\" is not a draft; make one by a PUT of {\"draft_of\": \"%s\"}",
                    draft->name, draft->name);
    if (!live)
        return fail(err, ERROR_CONFLICT,
                    "zone \"%s\" has been deleted; to bring it back from this draft, PUT "
                    "{\"copy\": \"%s\"} there",
                    write->live, draft->name);
    if (live->lineage->created != draft->lineage->live_created && write->prefer == SIDE_NEITHER)
        return fail(err, ERROR_CONFLICT,
                    "zone \"%s\" has been deleted and made again since this draft began; to merge "
                    "into the new one, prefer \"draft\" or \"live\"",
                    live->name);
    return write->revision == ANY_REVISION || write->revision == live->revision ||
           fail(err, ERROR_CONFLICT,
                "if_live_revision is %" PRId64 ", but zone \"%s\" is at revision %" PRId64,
                write->revision, live->name, live->revision);
}

static GArray *resolve_choices(const struct write *write, const struct zone *draft,
                               struct error *err)
{
    g_autoptr(GArray) settlements = g_array_new(FALSE, FALSE, sizeof(struct settlement));
    for (guint i = 0; i < write->choices->len; i++) {
        const struct choice *choice = &g_array_index(write->choices, struct choice, i);
        struct settlement settlement = choice->settlement;
        if (!zone_choose_layer(draft, choice->layer, settlement.layer, &settlement.layer, err)) {
            fail_in(err, "settle[%u].layer", i);
            return NULL;
        }
        g_array_append_val(settlements, settlement);
    }
    return g_steal_pointer(&settlements);
}

/* Makes the draft the same as its zone now is, and that its base. */
static void catch_up(struct proposal *proposal, struct write *write, const struct zone *draft)
{
    const struct zone *live = proposal_zone(proposal, write->live);
    struct zone *zone = zone_succeeding(draft, zone_copy(live));
    struct lineage *lineage = zone_own_lineage(zone, zone->lineage);
    lineage->live_created = live->lineage->created;
    lineage_set_base(lineage, live, live->revision);
    proposal_revise(
        proposal, write,
        (struct revision){write->name, zone, "catch-up",
                          .is_whole = lineage->live_created != draft->lineage->live_created,
                          .is_needed = live->revision != draft->lineage->base_revision,
                          .rebased = live->revision});
    write->outcome.draft_revision = proposal_zone(proposal, write->name)->revision;
}

bool propose_publication(struct proposal *proposal, struct write *write, const struct zone *now,
                         struct error *err)
{
    const struct zone *live = proposal_zone(proposal, write->live);
    if (!check_live(write, now, live, err))
        return false;
    g_autoptr(GArray) settlements = resolve_choices(write, now, err);
    if (!settlements)
        return false;

    struct merge merge = {now->lineage->base, {now, live},   {"the draft", "the live zone"},
                          SIDE_THEIRS,        write->prefer, .settlements = settlements};
    struct zone *zone = merge_zones(&merge, err);
    bool merged = zone && merge_report(&merge, write, "prefer \"draft\" or \"live\"", err);
    merge_clear(&merge);
    if (!merged) {
        zone_release(zone);
        return false;
    }
    proposal_revise(proposal, write,
                    (struct revision){write->live, zone_succeeding(live, zone), "publish",
                                      .note = json_pack("{ss}", "draft", write->name)});
    if (!write->dry_run)
        catch_up(proposal, write, now);
    return true;
}
