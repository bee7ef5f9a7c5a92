#include "service/replay.h"

#include <inttypes.h>

#include "formats/biome/biome_file.h"
#include "formats/snapshot.h"
#include "service/change.h"

static bool fail_in_record(const struct record *record, struct error *err)
{
    return fail_in(err, "cannot load revision %" PRId64 " of %s \"%s\"", record->revision,
                   record->subject == SUBJECT_ZONE ? "zone" : "biome", record->name);
}

/* The zone after a state or a delta. `before` may be NULL. */
static struct zone *apply(struct service *service, const struct zone *before,
                          const struct record *record, struct error *err)
{
    struct zone *zone = NULL;
    if (record->form == RECORD_STATE) {
        zone = snapshot_read(record->payload, record->files, before, biomes_lookup(service->biomes),
                             err);
    } else if (!before || before->revision != record->revision - 1) {
        fail(err, ERROR_SYSTEM, "the revision before it is missing");
    } else {
        zone = zone_copy(before);
        if (!delta_apply(zone, record->payload, err) || !zone_follow_biome(service, zone, err))
            zone_release(g_steal_pointer(&zone));
    }
    if (!zone) {
        fail_in_record(record, err);
        return NULL;
    }
    g_strlcpy(zone->name, record->name, sizeof zone->name);
    zone->revision = record->revision;
    return zone;
}

struct replay {
    struct service *service;
    bool serving; /* else nobody is looking, and the chunks are hashed once at the end */
};

static bool replay_biome(struct service *service, const struct record *record, struct error *err)
{
    if (record->revision <= biomes_revision(service->biomes, record->name))
        return true;
    struct biome *biome = record->files ? biome_read(record->name, record->files, err) : NULL;
    if (!record->files)
        fail(err, ERROR_SYSTEM, "its files are missing");
    if (!biome)
        return fail_in_record(record, err);
    biomes_publish(service->biomes, biome, record->revision);
    biome_release(biome);
    return true;
}

static bool replay_zone(const struct replay *replay, const struct record *record, struct error *err)
{
    struct service *service = replay->service;
    /* A read that broke off is made again from its start. */
    if (record->revision <= zones_revision(service->zones, record->name))
        return true;

    struct edition *before = zones_acquire_edition(service->zones, record->name);
    struct zone *zone =
        record->form == RECORD_DELETED ? NULL : apply(service, edition_zone(before), record, err);
    bool applied = zone || record->form == RECORD_DELETED;
    struct edition *after = zone ? edition_new(zone, service->options.chunk_size) : NULL;
    zone_release(zone);
    if (applied && replay->serving) {
        struct change *change =
            change_new(record->name, record->revision, before, after, record->form == RECORD_DELTA);
        change_publish(service, change);
        change_free(change);
    } else if (applied) {
        zones_publish(service->zones, record->name, record->revision, after, NULL);
        edition_release(after);
    }
    edition_release(before);
    return applied;
}

static bool replay_record(void *context, const struct record *record, struct error *err)
{
    const struct replay *replay = context;
    if (record->subject == SUBJECT_BIOME ? replay_biome(replay->service, record, err)
                                         : replay_zone(replay, record, err))
        return true;
    err->kind = ERROR_SYSTEM; /* no fault of the write that waits for it */
    return false;
}

bool replay_all(struct service *service, int64_t *sequence, struct error *err)
{
    struct replay replay = {service, false};
    if (!store_read_since(service->store, 0, replay_record, &replay, sequence, err))
        return fail_in(err, "%s", store_name(service->store));
    g_autoptr(GPtrArray) zones = zones_list(service->zones);
    for (guint i = 0; i < zones->len; i++) {
        const struct zone *zone = zones->pdata[i];
        struct edition *edition = zones_acquire_edition(service->zones, zone->name);
        edition_default_chunks(edition);
        edition_release(edition);
    }
    return true;
}

bool replay_news(struct service *service, int64_t *sequence, struct error *err)
{
    struct replay replay = {service, true};
    int64_t head;
    if (!store_read_since(service->store, *sequence, replay_record, &replay, &head, err))
        return false;
    *sequence = head;
    return true;
}

struct rebuild {
    struct service *service;
    const struct zone *zone; /* at first the current one, whose art a state may share */
};

static bool rebuild_step(void *context, const struct record *record, struct error *err)
{
    struct rebuild *rebuild = context;
    struct zone *next = apply(rebuild->service, rebuild->zone, record, err);
    zone_release(rebuild->zone);
    rebuild->zone = next;
    /* It was valid once, but its biome may since have gone. */
    if (!next)
        err->kind = err->kind == ERROR_INVALID ? ERROR_CONFLICT : ERROR_SYSTEM;
    return next != NULL;
}

struct zone *replay_revision(struct service *service, const char *name, int64_t revision,
                             struct error *err)
{
    struct rebuild rebuild = {service, zones_acquire(service->zones, name)};
    bool read = store_read_revision(service->store, name, revision, rebuild_step, &rebuild, err);
    struct zone *zone = read ? zone_copy(rebuild.zone) : NULL;
    zone_release(rebuild.zone);
    return zone;
}
