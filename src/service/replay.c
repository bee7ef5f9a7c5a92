#include "service/replay.h"

#include <inttypes.h>

#include "base/this_thread.h"
#include "formats/biome/biome_file.h"
#include "formats/delta.h"
#include "formats/payload.h"
#include "service/change.h"
#include "service/parts.h"
#include "service/receipts.h"
#include "world/lineage.h"

#define MAX_HELD_BYTES (32 * MIB) /* of payloads that have been read and not applied */

static bool fail_in_record(const struct record *record, struct error *err)
{
    return fail_in(err, "cannot load revision %" PRId64 " of %s \"%s\"", record->revision,
                   subject_word(record->subject), record->name);
}

struct snapshot_reading replay_reading(struct service *service, const struct zone *similar)
{
    return (struct snapshot_reading){biomes_lookup(service->biomes), service->shelf, similar};
}

static struct zone *read_state(struct service *service, const struct zone *before,
                               const struct record *record, struct error *err)
{
    /* So that a draft shares its zone's cells here as it did where it was made. */
    g_autofree char *draft_of = snapshot_draft_of(record->payload);
    const struct zone *live = before ? NULL : zones_acquire(service->zones, draft_of);
    struct snapshot_reading reading = replay_reading(service, before ? before : live);
    struct zone *zone = snapshot_read(record->payload, record->files, &reading, err);
    zone_release(live);
    return zone;
}

static struct zone *read_delta(struct service *service, const struct zone *before,
                               const struct record *record, struct error *err)
{
    if (!before || before->revision != record->revision - 1) {
        fail(err, ERROR_SYSTEM, "the revision before it is missing");
        return NULL;
    }
    struct zone *zone = zone_copy(before);
    struct delta delta;
    if (!delta_read(&delta, record->payload, err) || !zone_follow_biome(service, zone, err) ||
        !runs_apply(zone, delta.forward, err))
        zone_release(g_steal_pointer(&zone));
    else if (delta.rebased)
        lineage_set_base(zone_own_lineage(zone, before->lineage), zone, delta.rebased);
    if (zone && delta.upload)
        lineage_set_upload(zone_own_lineage(zone, zone->lineage), delta.upload);
    delta_clear(&delta);
    return zone;
}

/* The zone after a state or a delta. `before` may be NULL. */
static struct zone *apply(struct service *service, const struct zone *before,
                          const struct record *record, struct error *err)
{
    struct zone *zone = record->form == RECORD_STATE ? read_state(service, before, record, err)
                                                     : read_delta(service, before, record, err);
    if (!zone) {
        fail_in_record(record, err);
        return NULL;
    }
    g_strlcpy(zone->name, record->name, sizeof zone->name);
    zone->revision = record->revision;
    return zone;
}

/* What cannot be loaded is no fault of the write that waits for it. */
static bool fail_to_replay(struct error *err)
{
    err->kind = ERROR_SYSTEM;
    return false;
}

bool replay_biome(struct service *service, const struct record *record, struct error *err)
{
    if (record->revision <= biomes_last_revision(service->biomes, record->name))
        return true;
    struct biome *biome = record->files ? biome_read(record->name, record->files, err) : NULL;
    if (!biome && record->form != RECORD_DELETED) {
        if (!record->files)
            fail(err, ERROR_SYSTEM, "its files are missing");
        fail_in_record(record, err);
        return fail_to_replay(err);
    }
    biomes_publish(service->biomes, record->name, biome, record->revision);
    biome_release(biome);
    return true;
}

bool replay_news(struct service *service, const struct record *record, struct error *err)
{
    g_assert(this_thread_is("preparer"));
    if (record->revision <= zones_revision(service->zones, record->name))
        return true;
    struct edition *before = zones_acquire_edition(service->zones, record->name);
    struct zone *zone =
        record->form == RECORD_DELETED ? NULL : apply(service, edition_zone(before), record, err);
    bool applied = zone || record->form == RECORD_DELETED;
    if (applied) {
        g_autoptr(owned_diff) edit =
            record->form == RECORD_DELTA ? diff_new(edition_zone(before), zone) : NULL;
        struct change *change =
            change_new(service, record->name, record->revision, before, zone, edit);
        change_publish(service, change, record);
        change_sweep(service, change);
        change_free(change);
    }
    zone_release(zone);
    edition_release(before);
    return applied || fail_to_replay(err);
}

/* Nobody is looking yet, so the chunks are hashed once, at the end. */
static bool load_record(void *context, const struct record *record, struct error *err)
{
    struct service *service = context;
    if (record->subject == SUBJECT_BIOME)
        return replay_biome(service, record, err);
    const struct zone *before = zones_acquire(service->zones, record->name);
    struct zone *zone = record->form == RECORD_DELETED ? NULL : apply(service, before, record, err);
    zone_release(before);
    if (!zone && record->form != RECORD_DELETED)
        return fail_to_replay(err);
    struct edition *edition = zone ? edition_new(zone, service->options.chunk_size) : NULL;
    receipts_note(service->receipts, record);
    zones_publish(service->zones, record->name, record->revision, edition, NULL);
    edition_release(edition);
    zone_release(zone);
    return true;
}

bool replay_all(struct service *service, int64_t *sequence, struct error *err)
{
    if (!store_read_since(service->store, 0, load_record, service, sequence, err))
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

/* Records are applied after the read if they fit, since others wait for the store meanwhile. */
struct rebuild {
    struct service *service;
    const struct zone *zone; /* at first the similar one */
    GPtrArray *held;
    size_t held_bytes;
    struct bytes *last_payload;
};

static bool apply_held(struct rebuild *rebuild, struct error *err)
{
    for (guint i = 0; i < rebuild->held->len; i++) {
        struct zone *next = apply(rebuild->service, rebuild->zone, rebuild->held->pdata[i], err);
        if (!next) {
            /* It was valid once, but its biome may since have gone. */
            err->kind = err->kind == ERROR_INVALID ? ERROR_CONFLICT : ERROR_SYSTEM;
            return false;
        }
        zone_release(rebuild->zone);
        rebuild->zone = next;
    }
    g_ptr_array_set_size(rebuild->held, 0);
    rebuild->held_bytes = 0;
    return true;
}

static bool hold_record(void *context, const struct record *record, struct error *err)
{
    struct rebuild *rebuild = context;
    g_ptr_array_add(rebuild->held, record_copy(record));
    bytes_release(rebuild->last_payload);
    rebuild->last_payload = bytes_retain(record->payload);
    rebuild->held_bytes += record->payload ? record->payload->size : 0;
    return rebuild->held_bytes < MAX_HELD_BYTES || apply_held(rebuild, err);
}

struct zone *replay_revision(struct service *service, const struct zone *similar, int64_t revision,
                             json_t **note, struct error *err)
{
    g_assert(this_thread_may_wait());
    g_autoptr(GPtrArray) held = g_ptr_array_new_with_free_func(record_free);
    struct rebuild rebuild = {service, zone_retain(similar), .held = held};
    bool read =
        store_read_revision(service->store, similar->name, revision, hold_record, &rebuild, err) &&
        apply_held(&rebuild, err);
    struct zone *zone = read ? zone_copy(rebuild.zone) : NULL;
    if (read && note)
        *note = payload_note(rebuild.last_payload);
    bytes_release(rebuild.last_payload);
    zone_release(rebuild.zone);
    return zone;
}
