#include "service/history.h"

#include <string.h>

#include "base/log.h"
#include "base/this_thread.h"
#include "formats/delta.h"
#include "formats/json.h"
#include "formats/payload.h"
#include "service/parts.h"
#include "service/replay.h"
#include "world/lineage.h"

enum { MIN_FOLD_INTERVAL = 16, MAX_SPARED_RUNS = 1 << 16 };

G_STATIC_ASSERT(MAX_NOTE_BYTES + 3 <= (int)PAYLOAD_HEAD);

int64_t history_oldest(const struct service *service, const struct zone *zone)
{
    return MAX(MAX(1, zone->lineage->created), zone->revision - service->options.history + 1);
}

struct page {
    json_t *rows;
    size_t limit;
    int64_t last; /* the revision of the last row */
    bool has_more;
};

static char *format_time(int64_t time_ms)
{
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(time_ms / 1000);
    g_autofree char *seconds = g_date_time_format(time, "%FT%T");
    return g_strdup_printf("%s.%03dZ", seconds, (int)(time_ms % 1000));
}

static bool add_row(void *context, const struct record *record, struct error *err)
{
    (void)err;
    struct page *page = context;
    if (record->form == RECORD_DELETED)
        return true;
    page->has_more = json_array_size(page->rows) == page->limit;
    if (page->has_more)
        return true;
    g_autofree char *time = format_time(record->time_ms);
    json_t *row =
        json_pack("{sI ss so ss sI s[] sn}", "revision", (json_int_t)record->revision, "time", time,
                  "author", *record->author ? json_text(record->author) : json_null(), "action",
                  record->action, "changed", (json_int_t)record->changed, "layers", "area");
    json_object_update_new(row, payload_note(record->payload));
    json_object_del(row, "request"); /* of its receipt */
    json_array_append_new(page->rows, row);
    page->last = record->revision;
    return true;
}

json_t *history_json(struct service *service, const struct zone *zone, int64_t before,
                     int64_t limit, struct error *err)
{
    g_assert(this_thread_may_wait());
    /* One more than the page, to learn whether there is a next. */
    int64_t newest = MIN(zone->revision, before - 1);
    int64_t oldest = history_oldest(service, zone);
    int64_t last_read = MAX(oldest, newest - limit);
    json_auto_t *rows = json_array();
    struct page page = {rows, .limit = (size_t)limit};
    if (!store_read_history(service->store, zone->name, newest, last_read, add_row, &page, err))
        return NULL;
    /* The store may hold less, if it was folded under a shorter retention. */
    if (!page.has_more && page.last)
        oldest = page.last;
    return json_pack("{sO so sI}", "revisions", rows, "next",
                     page.has_more ? json_integer(page.last) : json_null(), "oldest",
                     (json_int_t)oldest);
}

/* Since a take-back can be taken back, which revisions stand is told from the newest down. */
static bool note_undone(void *undone, const struct record *record, struct error *err)
{
    (void)err;
    if (strcmp(record->action, "take-back") != 0 ||
        g_hash_table_contains(undone, &record->revision))
        return true;
    json_auto_t *note = payload_note(record->payload);
    int64_t target = json_integer_value(json_object_get(note, "target"));
    g_hash_table_add(undone, g_memdup2(&target, sizeof target));
    return true;
}

struct repainting {
    GHashTable *undone;
    GArray *runs;
};

static bool add_repainted(void *context, const struct record *record, struct error *err)
{
    const struct repainting *repainting = context;
    if (g_hash_table_contains(repainting->undone, &record->revision) ||
        repainting->runs->len > MAX_SPARED_RUNS)
        return true;
    struct delta delta;
    bool read = delta_read(&delta, record->payload, err);
    if (read && delta.repainted)
        g_array_append_vals(repainting->runs, delta.repainted->data, delta.repainted->len);
    delta_clear(&delta);
    return read;
}

GArray *history_repainted(struct service *service, const struct zone *zone, int64_t revision,
                          struct error *err)
{
    g_assert(this_thread_may_wait());
    g_autoptr(GHashTable) undone = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    g_autoptr(GArray) runs = g_array_new(FALSE, FALSE, sizeof(struct cell_run));
    bool read = store_read_history(service->store, zone->name, zone->revision, revision + 1,
                                   note_undone, undone, err) &&
                store_read_deltas(service->store, zone->name, revision, zone->revision,
                                  add_repainted, &(struct repainting){undone, runs}, err);
    return read ? g_steal_pointer(&runs) : NULL;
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
    json_auto_t *note = NULL;
    struct zone *past = replay_revision(service, zone, oldest, &note, err);
    if (!past)
        return err->kind == ERROR_NOT_FOUND; /* deleted, or another daemon was first */
    struct bytes *payload = snapshot_write(past, note);
    struct bundle *files = snapshot_files(past);
    bool folded = store_fold(service->store, zone->name, oldest, payload, files, err);
    bundle_release(files);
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
