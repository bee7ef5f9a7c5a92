#include "service/zones.h"

#include <pthread.h>
#include <string.h>

#include "world/lineage.h"
#include "world/tally.h"

enum {
    MAX_EVENTS = 1024, /* kept of one zone, for subscribers who fall behind */
    MAX_EVENT_BYTES = 1 << 20,
    ZONE_OVERHEAD = 16 << 10, /* so that the memory limit also bounds the number of zones */
};

struct slot {
    int64_t revision;
    struct edition *edition; /* NULL once deleted */
    GQueue events; /* of struct edit_event: unbroken edits up to `revision`, newest first */
    size_t event_bytes;
};

struct zones {
    pthread_mutex_t lock;      /* guards the slots, the totals and the tally */
    GHashTable *slots;         /* by name */
    struct zone_totals totals; /* `bytes` without the tally's */
    struct tally *tally;
    pthread_mutex_t watch_lock; /* guards the watcher, and is held while it runs */
    void (*changed)(void *context);
    void *context;
};

static size_t event_size(const struct edit_event *event)
{
    size_t size = event->cells->size;
    for (int cut = 0; cut < CUT_KINDS; cut++)
        for (int encoding = 0; encoding < ENCODING_KINDS; encoding++)
            size += event->data[cut][encoding] ? event->data[cut][encoding]->size : 0;
    return size;
}

void edit_event_free(struct edit_event *event)
{
    if (!event)
        return;
    bytes_release(event->cells);
    for (int cut = 0; cut < CUT_KINDS; cut++)
        for (int encoding = 0; encoding < ENCODING_KINDS; encoding++)
            bytes_release(event->data[cut][encoding]);
    g_free(event);
}

static void trim_events(struct slot *slot, guint keep)
{
    while (slot->events.length > keep ||
           (slot->events.length > 1 && slot->event_bytes > MAX_EVENT_BYTES)) {
        struct edit_event *oldest = g_queue_pop_tail(&slot->events);
        slot->event_bytes -= event_size(oldest);
        edit_event_free(oldest);
    }
}

static void free_slot(void *data)
{
    struct slot *slot = data;
    trim_events(slot, 0);
    edition_release(slot->edition);
    g_free(slot);
}

struct zones *zones_new(void)
{
    struct zones *zones = g_new0(struct zones, 1);
    pthread_mutex_init(&zones->lock, NULL);
    pthread_mutex_init(&zones->watch_lock, NULL);
    zones->slots = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_slot);
    zones->tally = tally_new();
    return zones;
}

void zones_free(struct zones *zones)
{
    tally_free(zones->tally);
    g_hash_table_destroy(zones->slots);
    pthread_mutex_destroy(&zones->watch_lock);
    pthread_mutex_destroy(&zones->lock);
    g_free(zones);
}

struct standing zones_standing(struct zones *zones, const char *name)
{
    struct standing standing = {0};
    pthread_mutex_lock(&zones->lock);
    const struct slot *slot = g_hash_table_lookup(zones->slots, name);
    if (slot)
        standing = (struct standing){slot->revision, edition_retain(slot->edition)};
    pthread_mutex_unlock(&zones->lock);
    return standing;
}

struct edition *zones_acquire_edition(struct zones *zones, const char *name)
{
    return zones_standing(zones, name).edition;
}

const struct zone *zones_acquire(struct zones *zones, const char *name)
{
    struct edition *edition = zones_acquire_edition(zones, name);
    const struct zone *zone = zone_retain(edition_zone(edition));
    edition_release(edition);
    return zone;
}

static void release_zone(void *zone)
{
    zone_release(zone);
}

static int by_name(const void *a, const void *b)
{
    return strcmp((*(const struct zone *const *)a)->name, (*(const struct zone *const *)b)->name);
}

GPtrArray *zones_list(struct zones *zones)
{
    GPtrArray *list = g_ptr_array_new_with_free_func(release_zone);
    pthread_mutex_lock(&zones->lock);
    GHashTableIter at;
    void *value;
    g_hash_table_iter_init(&at, zones->slots);
    while (g_hash_table_iter_next(&at, NULL, &value)) {
        const struct slot *slot = value;
        if (slot->edition)
            g_ptr_array_add(list, (void *)zone_retain(edition_zone(slot->edition)));
    }
    pthread_mutex_unlock(&zones->lock);
    g_ptr_array_sort(list, by_name);
    return list;
}

int64_t zones_revision(struct zones *zones, const char *name)
{
    pthread_mutex_lock(&zones->lock);
    const struct slot *slot = g_hash_table_lookup(zones->slots, name);
    int64_t revision = slot ? slot->revision : 0;
    pthread_mutex_unlock(&zones->lock);
    return revision;
}

bool fail_no_zone(const char *name, struct error *err)
{
    return fail(err, ERROR_NOT_FOUND, "there is no zone \"%s\"", name);
}

/* With the lock held. `sign` is 1 as a zone comes, and -1 as it goes. */
static void count(struct zones *zones, const struct zone *zone, int sign)
{
    if (!zone)
        return;
    const struct lineage *lineage = zone->lineage;
    void (*tally)(struct tally *, const struct zone *) = sign > 0 ? tally_add : tally_remove;
    tally(zones->tally, zone);
    /* Otherwise a base holds only the cells that the draft has painted over. */
    if (lineage->base && !zone_same_shape(lineage->base, zone))
        tally(zones->tally, lineage->base);
    zones->totals.count += (size_t)sign;
    zones->totals.grid_bytes += (size_t)sign * zone_grid_bytes(zone);
    zones->totals.bytes +=
        (size_t)sign * (ZONE_OVERHEAD + (lineage->upload ? lineage->upload->size : 0));
}

static void count_all(struct zones *zones, const GPtrArray *list, int sign)
{
    for (guint i = 0; i < list->len; i++)
        count(zones, list->pdata[i], sign);
}

size_t zones_forecast(struct zones *zones, const GPtrArray *coming, const GPtrArray *going)
{
    pthread_mutex_lock(&zones->lock);
    count_all(zones, coming, 1);
    count_all(zones, going, -1);
    size_t bytes = zones->totals.bytes + tally_bytes(zones->tally);
    count_all(zones, going, 1);
    count_all(zones, coming, -1);
    pthread_mutex_unlock(&zones->lock);
    return bytes;
}

void zones_publish(struct zones *zones, const char *name, int64_t revision, struct edition *edition,
                   struct edit_event *event)
{
    pthread_mutex_lock(&zones->lock);
    struct slot *slot = g_hash_table_lookup(zones->slots, name);
    if (!slot) {
        slot = g_new0(struct slot, 1);
        g_hash_table_insert(zones->slots, g_strdup(name), slot);
    }
    g_assert(revision > slot->revision);
    struct edition *old = slot->edition;
    count(zones, edition_zone(edition), 1);
    count(zones, edition_zone(old), -1);
    slot->edition = edition_retain(edition);
    slot->revision = revision;
    if (event) {
        g_queue_push_head(&slot->events, event);
        slot->event_bytes += event_size(event);
    }
    trim_events(slot, event ? MAX_EVENTS : 0);
    pthread_mutex_unlock(&zones->lock);
    edition_release(old);

    pthread_mutex_lock(&zones->watch_lock);
    if (zones->changed)
        zones->changed(zones->context);
    pthread_mutex_unlock(&zones->watch_lock);
}

void zones_watch(struct zones *zones, void (*changed)(void *context), void *context)
{
    pthread_mutex_lock(&zones->watch_lock);
    zones->changed = changed;
    zones->context = context;
    pthread_mutex_unlock(&zones->watch_lock);
}

struct event zones_next_event(struct zones *zones, const char *name, int64_t revision,
                              struct listing listing)
{
    pthread_mutex_lock(&zones->lock);
    struct slot *slot = g_hash_table_lookup(zones->slots, name);
    struct event event = {EVENT_RESET, .revision = slot ? slot->revision : 0};
    int64_t behind = event.revision - revision;
    const struct edit_event *next = slot && behind > 0 && behind <= slot->events.length
                                        ? g_queue_peek_nth(&slot->events, (guint)behind - 1)
                                        : NULL;
    struct bytes *data = next ? next->data[listing.cut][listing.encoding.kind] : NULL;
    if (!slot || !slot->edition)
        event.kind = EVENT_DELETE;
    else if (behind == 0)
        event.kind = EVENT_NONE;
    else if (data)
        event =
            (struct event){EVENT_EDIT, revision + 1, bytes_retain(data), bytes_retain(next->cells)};
    pthread_mutex_unlock(&zones->lock);
    return event;
}

struct zone_totals zones_totals(struct zones *zones)
{
    pthread_mutex_lock(&zones->lock);
    struct zone_totals totals = zones->totals;
    totals.bytes += tally_bytes(zones->tally);
    pthread_mutex_unlock(&zones->lock);
    return totals;
}
