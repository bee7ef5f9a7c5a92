#include "service/group.h"

#include <inttypes.h>
#include <string.h>

#include "base/clock.h"
#include "formats/snapshot.h"
#include "service/change.h"
#include "service/history.h"

/* A group holds every revision that it makes, and the store's lock, until it is committed. */
enum { MAX_GROUP_CELLS = 1 << 20 };

struct step {
    struct record record; /* owns its payload */
    /* One of the two. */
    struct change *change;
    struct biome *biome; /* its write's */
};

struct group {
    struct service *service;
    GArray *steps;
    int64_t cells;                   /* that they change */
    size_t memory;                   /* of zones and biomes, once these steps are published */
    const struct write *biome_write; /* if it was accepted */
};

static void clear_step(void *data)
{
    struct step *step = data;
    bytes_release(step->record.payload);
    if (step->change)
        change_free(step->change);
}

struct group *group_new(struct service *service)
{
    struct group *group = g_new0(struct group, 1);
    group->service = service;
    group->steps = g_array_new(FALSE, FALSE, sizeof(struct step));
    g_array_set_clear_func(group->steps, clear_step);
    group->memory = zones_totals(service->zones).bytes + biomes_bytes(service->biomes);
    return group;
}

void group_free(struct group *group)
{
    g_array_unref(group->steps);
    g_free(group);
}

/* A biome touches many zones at once. */
static bool write_goes_alone(const struct write *write)
{
    return write->kind == WRITE_BIOME || write->kind == WRITE_CONFIGURE;
}

bool group_has_room(const struct group *group, const struct write *write)
{
    if (group->biome_write)
        return false;
    return group_is_empty(group) || (!write_goes_alone(write) && group->cells < MAX_GROUP_CELLS);
}

/* What a name holds so far. */
struct target {
    const char *name;
    int64_t revision;
    struct edition *edition; /* retained; NULL if there is none */
    const struct zone *zone; /* its own */
};

static struct target find_target(const struct group *group, const char *name)
{
    for (guint i = group->steps->len; i-- > 0;) {
        const struct change *change = g_array_index(group->steps, struct step, i).change;
        if (change && strcmp(change->name, name) == 0)
            return (struct target){name, change->revision, edition_retain(change->edition),
                                   edition_zone(change->edition)};
    }
    struct zones *zones = group->service->zones;
    struct edition *edition = zones_acquire_edition(zones, name);
    return (struct target){name, zones_revision(zones, name), edition, edition_zone(edition)};
}

/* Takes over `after`, and makes it the target's next revision. */
static struct edition *next_edition(const struct group *group, const struct write *write,
                                    struct target target, struct zone *after)
{
    g_strlcpy(after->name, target.name, sizeof after->name);
    after->revision = target.revision + 1;
    struct edition *edition = edition_zone(write->edition) == after
                                  ? edition_retain(write->edition)
                                  : edition_new(after, group->service->options.chunk_size);
    zone_release(after);
    return edition;
}

/* Takes over `after` and the record's payload, and fills in the rest of the record. */
static const struct change *add_step(struct group *group, const struct write *write,
                                     struct target target, struct zone *after, struct record record)
{
    struct change *change = change_new(target.name, target.revision + 1, target.edition,
                                       after ? next_edition(group, write, target, after) : NULL,
                                       record.form == RECORD_DELTA);
    record.subject = SUBJECT_ZONE;
    record.name = change->name;
    record.revision = change->revision;
    record.author = write->author;
    record.time_ms = clock_wall_ms();
    g_array_append_val(group->steps, ((struct step){record, .change = change}));
    group->cells += record.changed;
    return change;
}

/* `change` is NULL if the write changes nothing. */
static void set_result(struct write *write, struct edition *result, const struct change *change)
{
    write->result = edition_retain(result);
    if (!cut_suits(write->listing.cut, &edition_zone(result)->projection))
        write->listing.cut = CUT_SQUARES;
    if (change)
        g_array_append_vals(write->dirty, change->dirty[write->listing.cut]->data,
                            change->dirty[write->listing.cut]->len);
}

static bool reserve_memory(struct group *group, size_t before, size_t after, struct error *err)
{
    size_t limit = group->service->options.zone_memory;
    size_t total = group->memory - MIN(before, group->memory) + after;
    if (after > before && total > limit)
        return fail(err, ERROR_FULL,
                    "this needs %zu bytes, which would bring zone memory to %zu; the limit "
                    "(zone-memory) is %zu bytes",
                    after, total, limit);
    group->memory = total;
    return true;
}

/* Takes over `after`, a copy of the target with other cells. */
static void add_delta(struct group *group, struct write *write, struct target target,
                      struct zone *after, const char *action)
{
    if (write->changed == 0) {
        set_result(write, target.edition, NULL);
        zone_release(after);
        return;
    }
    struct record record = {.form = RECORD_DELTA,
                            .action = action,
                            .changed = write->changed,
                            .payload = delta_write(target.zone, after)};
    const struct change *change = add_step(group, write, target, after, record);
    set_result(write, change->edition, change);
}

static void add_state(struct group *group, struct write *write, struct target target,
                      const char *action)
{
    struct zone *zone = write->zone;
    if (!reserve_memory(group, zones_charge(target.zone), zones_charge(zone), &write->err))
        return;
    struct record record = {.form = RECORD_STATE,
                            .action = action,
                            .changed = write->changed,
                            .payload = bytes_retain(write->payload),
                            .files = zone->source};
    write->created = !target.zone;
    const struct change *change =
        add_step(group, write, target, g_steal_pointer(&write->zone), record);
    set_result(write, change->edition, change);
}

static void add_edit(struct group *group, struct write *write, struct target target)
{
    struct zone *after = zone_edit(target.zone, &write->batch, &write->err);
    if (!after)
        return;
    write->changed = zone_count_changes(target.zone, after);
    add_delta(group, write, target, after, "edit");
}

/* A PUT or a revert. */
static void add_whole_zone(struct group *group, struct write *write, struct target target)
{
    struct zone *zone = write->zone;
    if (write->only_create && target.zone) {
        fail(&write->err, ERROR_EXISTS, "zone \"%s\" exists already", target.name);
        return;
    }
    /* Its biome may have changed since it was read. */
    struct hash art = art_identity(zone->art);
    if (!zone_follow_biome(group->service, zone, &write->err))
        return;
    if (!hash_equal(art, art_identity(zone->art))) {
        edition_release(g_steal_pointer(&write->edition));
        if (!zone_prepare(zone, &write->err))
            return;
    }

    write->changed = zone_count_changes(target.zone, zone);
    if (write->kind == WRITE_ZONE)
        add_state(group, write, target, target.zone ? "replace" : "create");
    else if (zone_same_shape(target.zone, zone) && write->changed <= MAX_EDIT_AREA)
        add_delta(group, write, target, g_steal_pointer(&write->zone), "revert");
    else
        add_state(group, write, target, "revert");
}

static void add_to_zone(struct group *group, struct write *write, struct target target)
{
    int64_t expected = write->batch.if_revision;
    if (!target.zone && write->kind != WRITE_ZONE) {
        fail_no_zone(target.name, &write->err);
    } else if (expected >= 0 && expected != target.revision) {
        fail(&write->err, ERROR_CONFLICT,
             "if_revision is %" PRId64 ", but the zone is at revision %" PRId64, expected,
             target.revision);
    } else if (write->kind == WRITE_EDIT) {
        add_edit(group, write, target);
    } else if (write->kind == WRITE_DELETE) {
        reserve_memory(group, zones_charge(target.zone), 0, &write->err);
        add_step(group, write, target, NULL,
                 (struct record){.form = RECORD_DELETED, .action = "delete"});
    } else {
        add_whole_zone(group, write, target);
    }
}

/* Gives the zone a revision with the biome's art, unless it has that art already. */
static bool redraw(struct group *group, struct write *write, const struct zone *zone,
                   const struct biome *biome)
{
    if (hash_equal(art_identity(zone->art), art_identity(biome->art)))
        return true;
    struct zone *after = zone_copy(zone);
    zone_set_biome(after, biome);
    if (!zone_prepare(after, &write->err)) {
        zone_release(after);
        write->err.kind = ERROR_CONFLICT;
        return fail_in(&write->err, "the new biome \"%s\" does not suit zone \"%s\"", biome->name,
                       zone->name);
    }
    struct target target = find_target(group, zone->name);
    add_step(group, write, target, after, (struct record){.form = RECORD_DELTA, .action = "biome"});
    edition_release(target.edition);
    return true;
}

static bool add_biome(struct group *group, struct write *write, const GPtrArray *zones)
{
    struct biomes *biomes = group->service->biomes;
    struct biome *biome = write->biome;
    int64_t revision = biomes_revision(biomes, biome->name);
    struct error absent;
    struct biome *old = biomes_acquire(biomes, biome->name, &absent);
    size_t freed = revision > 0 ? biomes_charge(old) : 0;
    write->created = !old;
    biome_release(old);
    if (!reserve_memory(group, freed, biomes_charge(biome), &write->err))
        return false;

    struct record record = {.subject = SUBJECT_BIOME,
                            .name = biome->name,
                            .revision = revision + 1,
                            .form = RECORD_STATE,
                            .action = write->created ? "create" : "replace",
                            .author = write->author,
                            .time_ms = clock_wall_ms(),
                            .files = biome->source};
    g_array_append_val(group->steps, ((struct step){record, .biome = biome}));
    for (guint i = 0; i < zones->len; i++) {
        const struct zone *zone = zones->pdata[i];
        if (strcmp(zone->biome, biome->name) == 0 && !redraw(group, write, zone, biome))
            return false;
    }
    return true;
}

static gboolean has_name(const void *biome, const void *name)
{
    return strcmp(((const struct biome *)biome)->name, name) == 0;
}

static bool add_configured(struct group *group, struct write *write, const GPtrArray *zones)
{
    for (guint i = 0; i < zones->len; i++) {
        const struct zone *zone = zones->pdata[i];
        if (!*zone->biome || biomes_revision(group->service->biomes, zone->biome) > 0)
            continue;
        guint at;
        if (!g_ptr_array_find_with_equal_func(write->configured, zone->biome, has_name, &at))
            return fail(&write->err, ERROR_CONFLICT, "zone \"%s\" still uses biome \"%s\"",
                        zone->name, zone->biome);
        if (!redraw(group, write, zone, write->configured->pdata[at]))
            return false;
    }
    return true;
}

void group_add(struct group *group, struct write *write)
{
    if (!write_goes_alone(write)) {
        struct target target = find_target(group, write->name);
        if (target.edition)
            edition_ask(target.edition, write->listing);
        add_to_zone(group, write, target);
        edition_release(target.edition);
        return;
    }
    g_autoptr(GPtrArray) zones = zones_list(group->service->zones);
    size_t memory = group->memory;
    if (write->biome ? add_biome(group, write, zones) : add_configured(group, write, zones)) {
        group->biome_write = write;
    } else {
        g_array_set_size(group->steps, 0);
        group->memory = memory;
    }
}

bool group_is_empty(const struct group *group)
{
    return group->steps->len == 0;
}

bool group_append(struct group *group, int64_t *sequence, struct error *err)
{
    for (guint i = 0; i < group->steps->len; i++) {
        struct record *record = &g_array_index(group->steps, struct step, i).record;
        if (!store_append(group->service->store, record, err))
            return false;
        *sequence = record->sequence;
    }
    return true;
}

void group_publish(struct group *group)
{
    struct service *service = group->service;
    const struct write *write = group->biome_write;
    if (write && write->configured)
        biomes_configure(service->biomes, write->configured);
    for (guint i = 0; i < group->steps->len; i++) {
        const struct step *step = &g_array_index(group->steps, struct step, i);
        if (!step->change) {
            biomes_publish(service->biomes, step->biome, step->record.revision);
            continue;
        }
        change_publish(service, step->change);
        history_note_revision(service, step->change->name, step->change->revision);
        if (strcmp(step->record.action, "edit") == 0)
            atomic_fetch_add(&service->counters.edits, 1);
    }
}
