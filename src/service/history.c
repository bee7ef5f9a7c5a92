#include "service/history.h"

#include <inttypes.h>

#include "base/log.h"
#include "formats/snapshot.h"
#include "service/replay.h"

enum { MIN_FOLD_INTERVAL = 16 };

int64_t history_oldest(const struct service *service, const struct zone *zone)
{
    return MAX(1, zone->revision - service->options.history + 1);
}

struct zone *history_restore(struct service *service, const struct zone *zone, int64_t revision,
                             struct error *err)
{
    int64_t oldest = history_oldest(service, zone);
    if (revision < oldest || revision > zone->revision) {
        fail(err, ERROR_INVALID,
             "revision is %" PRId64 "; the history holds %" PRId64 " to %" PRId64 " at most",
             revision, oldest, zone->revision);
        return NULL;
    }
    struct zone *past = replay_revision(service, zone->name, revision, err);
    if (!past && err->kind == ERROR_NOT_FOUND)
        fail(err, ERROR_INVALID, "revision is %" PRId64 ", which the history no longer holds",
             revision);
    if (past && !zone_prepare(past, err)) {
        err->kind = ERROR_CONFLICT;
        fail_in(err, "revision %" PRId64 " does not suit biome \"%s\" as it is now", revision,
                past->biome);
        zone_release(g_steal_pointer(&past));
    }
    return past;
}

static bool fold(struct service *service, const struct zone *zone, struct error *err)
{
    int64_t oldest = history_oldest(service, zone);
    struct store_weight weight;
    if (!store_weigh(service->store, zone->name, oldest, &weight, err))
        return false;
    /* Folding rewrites the whole zone. Waiting until it frees as much keeps the cost of an edit
     * independent of the zone's size. */
    if (weight.later_bytes == 0 || weight.later_bytes < weight.first_bytes)
        return true;
    struct zone *past = replay_revision(service, zone->name, oldest, err);
    if (!past)
        return err->kind == ERROR_NOT_FOUND; /* deleted, or another daemon was first */
    struct bytes *payload = snapshot_write(past);
    bool folded = store_fold(service->store, zone->name, oldest, payload, past->source, err);
    bytes_release(payload);
    zone_release(past);
    return folded;
}

struct chore {
    struct service *service;
    char name[MAX_NAME + 1];
};

static void do_chore(void *argument, void *scratch)
{
    (void)scratch;
    g_autofree struct chore *chore = argument;
    const struct zone *zone = zones_acquire(chore->service->zones, chore->name);
    struct error err;
    if (zone && !fold(chore->service, zone, &err))
        log_line(LOG_LEVEL_WARNING, "cannot trim the history of zone \"%s\": %s", zone->name,
                 err.message);
    zone_release(zone);
}

void history_note_revision(struct service *service, const char *name, int64_t revision)
{
    int64_t kept = service->options.history;
    if (revision <= kept || revision % MAX(kept / 4, MIN_FOLD_INTERVAL) != 0)
        return;
    struct chore *chore = g_new(struct chore, 1);
    chore->service = service;
    g_strlcpy(chore->name, name, sizeof chore->name);
    if (!pool_submit(service->janitor, do_chore, chore))
        g_free(chore); /* a later one does its work too */
}
