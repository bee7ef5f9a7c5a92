/* The writes of biomes, which bear on every zone that uses them. */
#include <string.h>

#include "service/parts.h"
#include "service/propose.h"

/* The proposal holds them. */
static GPtrArray *zones_concerned(struct proposal *proposal, const struct write *write)
{
    g_autoptr(GPtrArray) all = zones_list(proposal->service->zones);
    GPtrArray *zones = g_ptr_array_new();
    for (guint i = 0; i < all->len; i++) {
        const struct zone *zone = all->pdata[i];
        zone = biome_write_concerns(write, zone) ? proposal_zone(proposal, zone->name) : NULL;
        if (zone && biome_write_concerns(write, zone))
            g_ptr_array_add(zones, (void *)zone);
    }
    return zones;
}

/* Gives the zone a revision with the biome's art, unless it has that art already. */
static bool redraw(struct proposal *proposal, struct write *write, const struct zone *zone,
                   const struct biome *biome, struct error *err)
{
    if (hash_equal(art_identity(zone->art), art_identity(biome->art)))
        return true;
    struct zone *after = zone_copy(zone);
    zone_set_biome(after, biome);
    if (!zone_prepare(after, err)) {
        zone_release(after);
        err->kind = ERROR_CONFLICT;
        return fail_in(err, "the new biome \"%s\" does not suit zone \"%s\"", biome->name,
                       zone->name);
    }
    proposal_revise(proposal, write,
                    (struct revision){zone->name, after, "biome", .is_needed = true});
    return true;
}

static bool check_guard(struct biomes *biomes, struct write *write, struct error *err)
{
    struct error absent;
    struct biome *old = biomes_acquire(biomes, write->name, &absent);
    write->outcome.created = !old;
    biome_release(old);
    if (write->outcome.created && write->kind == WRITE_DELETE_BIOME)
        return fail(err, ERROR_NOT_FOUND, "%s", absent.message);
    return guard_check(&write->guard, "biome", write->name, !write->outcome.created,
                       biomes_revision(biomes, write->name), err);
}

bool propose_biome(struct proposal *proposal, struct write *write, const struct zone *now,
                   struct error *err)
{
    (void)now;
    struct biomes *biomes = proposal->service->biomes;
    if (!check_guard(biomes, write, err))
        return false;
    write->outcome.revision = biomes_last_revision(biomes, write->name) + 1;
    proposal_store_biome(proposal, write, write->biome,
                         write->outcome.created ? "create" : "replace");
    g_autoptr(GPtrArray) zones = zones_concerned(proposal, write);
    for (guint i = 0; i < zones->len; i++)
        if (!redraw(proposal, write, zones->pdata[i], write->biome, err))
            return false;
    return true;
}

static bool fail_in_use(const struct zone *zone, struct error *err)
{
    return fail(err, ERROR_CONFLICT, "zone \"%s\" still uses biome \"%s\"", zone->name,
                zone->biome);
}

bool propose_biome_deletion(struct proposal *proposal, struct write *write, const struct zone *now,
                            struct error *err)
{
    (void)now;
    struct biomes *biomes = proposal->service->biomes;
    if (!check_guard(biomes, write, err))
        return false;
    if (biomes_revision(biomes, write->name) == 0)
        return fail(err, ERROR_CONFLICT,
                    "biome \"%s\" is built in or comes from the biomes folder; only a stored one "
                    "can be deleted",
                    write->name);
    g_autoptr(GPtrArray) zones = zones_concerned(proposal, write);
    if (zones->len > 0)
        return fail_in_use(zones->pdata[0], err);
    proposal_store_biome(proposal, write, NULL, "delete");
    return true;
}

static gboolean has_name(const void *biome, const void *name)
{
    return strcmp(((const struct biome *)biome)->name, name) == 0;
}

bool propose_configuration(struct proposal *proposal, struct write *write, const struct zone *now,
                           struct error *err)
{
    (void)now;
    g_autoptr(GPtrArray) zones = zones_concerned(proposal, write);
    for (guint i = 0; i < zones->len; i++) {
        const struct zone *zone = zones->pdata[i];
        if (biomes_revision(proposal->service->biomes, zone->biome) > 0)
            continue;
        guint at;
        if (!g_ptr_array_find_with_equal_func(write->configured, zone->biome, has_name, &at))
            return fail_in_use(zone, err);
        if (!redraw(proposal, write, zone, write->configured->pdata[at], err))
            return false;
    }
    return true;
}
