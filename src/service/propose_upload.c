/* The writes that make a zone, or put another in its place. */
#include <string.h>

#include "formats/resize.h"
#include "formats/snapshot.h"
#include "service/change.h"
#include "service/parts.h"
#include "service/propose.h"
#include "service/replay.h"
#include "world/lineage.h"

/* The write's zone, with its biome as it is now. */
static struct zone *copy_brought(struct service *service, const struct write *write,
                                 struct error *err)
{
    struct zone *zone = zone_copy(write->zone);
    if (zone_follow_biome(service, zone, err) &&
        (zone->art == write->zone->art || zone_prepare(zone, err)))
        return zone;
    zone_release(zone);
    return NULL;
}

/* Gives `zone` the lineage of the one that it replaces, or a new one, with that upload. */
static struct lineage *inherit(struct proposal *proposal, const char *name, struct zone *zone,
                               struct bytes *upload)
{
    const struct zone *now = proposal_zone(proposal, name);
    bytes_retain(upload);
    struct lineage *lineage = zone_own_lineage(zone, now ? now->lineage : NULL);
    lineage_set_upload(lineage, upload);
    bytes_release(upload);
    if (!now)
        lineage->created = proposal_next_revision(proposal, name);
    return lineage;
}

static bool same_area(const struct zone *a, const struct zone *b)
{
    return a->width == b->width && a->height == b->height && a->origin.x == b->origin.x &&
           a->origin.y == b->origin.y;
}

/* `zone` over the tiles that `model` covers. */
static const struct zone *fitted_to(const struct zone *model, const struct zone *zone,
                                    struct error *err)
{
    if (same_area(zone, model))
        return zone_retain(zone);
    return zone_resize(zone,
                       (struct tile_rect){model->origin.x - zone->origin.x,
                                          model->origin.y - zone->origin.y, model->width,
                                          model->height},
                       err);
}

static const struct zone *last_upload(struct service *service, const struct zone *now,
                                      const struct zone *brought, struct error *err)
{
    /* The same files need not be read again. */
    if (now->source && zone_same_shape(now, brought) && !brought->lineage)
        return zone_retain(brought);
    struct snapshot_reading reading = replay_reading(service, now);
    return snapshot_upload(now, &reading, err);
}

/* The upload with what has been painted since the last. A size that was given on the server is kept
 * too, if `keeps_size` and the upload has not changed its own. */
static struct zone *merge_painting(struct merge *merge, const struct zone *last,
                                   const struct zone *brought, const struct zone *now,
                                   bool keeps_size, struct error *err)
{
    bool sizes_clash = keeps_size && !same_area(brought, last) && !same_area(brought, now);
    const struct zone *base = sizes_clash ? zone_retain(last) : fitted_to(now, last, err);
    const struct zone *ours =
        keeps_size && !sizes_clash ? fitted_to(now, brought, err) : zone_retain(brought);
    merge->base = base;
    merge->sides[SIDE_OURS] = ours;
    merge->sides[SIDE_THEIRS] = now;
    merge->names[SIDE_OURS] = "the upload";
    merge->names[SIDE_THEIRS] = "the zone on the server";
    merge->copied = SIDE_OURS;
    struct zone *merged = base && ours ? merge_zones(merge, err) : NULL;
    zone_release(ours);
    zone_release(base);
    return merged;
}

static int64_t count_discarded(const struct zone *last, const struct zone *brought,
                               const struct zone *now)
{
    struct merge merge = {.prefer = SIDE_OURS};
    struct error beside_the_point;
    zone_release(merge_painting(&merge, last, brought, now, false, &beside_the_point));
    int64_t count = merge.carried + merge.settled.count;
    merge_clear(&merge);
    return count;
}

static struct zone *keep_painting(struct write *write, const struct zone *last,
                                  const struct zone *brought, const struct zone *now,
                                  struct error *err)
{
    struct merge merge = {.prefer = write->prefer};
    struct zone *merged = merge_painting(&merge, last, brought, now, true, err);
    write->outcome.kept = merge.carried;
    write->outcome.discarded = write->prefer == SIDE_OURS ? merge.settled.count : 0;
    if (merged && !merge_report(&merge, write, "prefer the upload or the live zone", err))
        zone_release(g_steal_pointer(&merged));
    merge_clear(&merge);
    return merged;
}

static bool differ(const struct zone *a, const struct zone *b)
{
    g_autoptr(owned_diff) diff = diff_new(a, b);
    return !diff_is_empty(diff);
}

/* Of a zone that exists. Takes over `brought`. */
static bool replace(struct proposal *proposal, struct write *write, const struct zone *now,
                    struct zone *brought, struct error *err)
{
    const struct zone *last = last_upload(proposal->service, now, brought, err);
    /* A grid's file does not say where it lies. */
    if (!brought->source && !now->source && brought->width == now->width &&
        brought->height == now->height && !(last && same_area(last, brought) && write->merges))
        brought->origin = now->origin;

    struct zone *zone = !last           ? NULL
                        : write->merges ? keep_painting(write, last, brought, now, err)
                                        : zone_copy(brought);
    if (zone) {
        if (!write->merges)
            write->outcome.discarded = count_discarded(last, brought, now);
        write->outcome.replaced = now->revision;
        struct bytes *upload =
            write->merges && !zone->source ? snapshot_write(brought, NULL) : NULL;
        inherit(proposal, write->name, zone, upload);
        bytes_release(upload);
        proposal_revise(proposal, write,
                        (struct revision){write->name, zone, write->merges ? "merge" : "replace",
                                          .is_whole = true,
                                          .is_needed = !brought->source && differ(last, brought)});
    }
    zone_release(last);
    zone_release(brought);
    return zone != NULL;
}

bool propose_upload(struct proposal *proposal, struct write *write, const struct zone *now,
                    struct error *err)
{
    struct zone *zone = copy_brought(proposal->service, write, err);
    if (!zone || now)
        return zone && replace(proposal, write, now, zone, err);
    inherit(proposal, write->name, zone, NULL);
    proposal_revise(proposal, write, (struct revision){write->name, zone, .action = "create"});
    return true;
}

bool propose_copy(struct proposal *proposal, struct write *write, const struct zone *now,
                  struct error *err)
{
    const struct zone *original = write->zone;
    if (write->kind == WRITE_DRAFT && strcmp(original->name, write->name) == 0)
        return fail(err, ERROR_INVALID, "a zone cannot be a draft of itself");
    struct zone *zone = copy_brought(proposal->service, write, err);
    if (!zone)
        return false;

    struct error beside_the_point;
    const struct zone *last =
        now ? last_upload(proposal->service, now, zone, &beside_the_point) : NULL;
    if (last) {
        write->outcome.discarded = count_discarded(last, zone, now);
        write->outcome.replaced = now->revision;
    }
    zone_release(last);

    struct lineage *lineage = inherit(proposal, write->name, zone, original->lineage->upload);
    if (write->kind == WRITE_DRAFT) {
        g_strlcpy(lineage->draft_of, original->name, sizeof lineage->draft_of);
        lineage->live_created = original->lineage->created;
        lineage_set_base(lineage, zone, original->revision);
    }
    proposal_revise(proposal, write,
                    (struct revision){write->name, zone, now ? "replace" : "create",
                                      .is_whole = true, .is_needed = write->kind == WRITE_DRAFT});
    return true;
}
