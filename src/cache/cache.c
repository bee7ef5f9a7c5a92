#include "cache/cache.h"

#include <glib.h>
#include <pthread.h>
#include <string.h>

/* Exists while it has content, a pin or a flight. */
struct entry {
    GList link; /* in its queue, while it has content */
    struct bytes *content;
    struct hash version;
    int64_t revision;
    enum cache_rank rank;
    bool dirty;
    int pins;
    struct flight *flights;
    char name[];
};

struct flight {
    struct entry *entry;
    struct hash version;
    int64_t revision;
    enum cache_rank rank;
    bool dirty;   /* marked on the way */
    bool dropped; /* so its content is not kept */
    bool deserted;
    struct cache_waiter *waiters;
    struct flight *next;
};

struct cache {
    pthread_mutex_t lock; /* guards all below, and every entry and flight */
    GHashTable *entries;  /* by name */
    GQueue main, spare;   /* most recent first */
    struct cache_stats stats;
};

static void free_entry(void *data)
{
    struct entry *entry = data;
    bytes_release(entry->content);
    g_free(entry);
}

struct cache *cache_new(size_t byte_limit, size_t slot_limit)
{
    struct cache *cache = g_new0(struct cache, 1);
    pthread_mutex_init(&cache->lock, NULL);
    cache->entries = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_entry);
    cache->stats.byte_limit = byte_limit;
    cache->stats.slot_limit = slot_limit;
    return cache;
}

/* The totals are kept up step by step. This counts them afresh. */
static void check_totals(const struct cache *cache)
{
    struct cache_stats counted = {0};
    const GQueue *queues[] = {&cache->main, &cache->spare};
    for (size_t i = 0; i < G_N_ELEMENTS(queues); i++) {
        for (const GList *link = queues[i]->head; link; link = link->next) {
            const struct entry *entry = link->data;
            counted.bytes += entry->content->size;
            counted.entries += entry->rank == CACHE_SLOTTED;
            counted.dirty += entry->dirty;
        }
    }
    g_assert(counted.bytes == cache->stats.bytes);
    g_assert(counted.entries == cache->stats.entries && counted.dirty == cache->stats.dirty);
}

void cache_free(struct cache *cache)
{
    check_totals(cache);
    g_hash_table_destroy(cache->entries);
    pthread_mutex_destroy(&cache->lock);
    g_free(cache);
}

static struct entry *find_or_add(struct cache *cache, const char *name)
{
    struct entry *entry = g_hash_table_lookup(cache->entries, name);
    if (entry)
        return entry;
    size_t size = strlen(name) + 1;
    entry = g_malloc0(sizeof *entry + size);
    memcpy(entry->name, name, size);
    entry->link.data = entry;
    g_hash_table_insert(cache->entries, entry->name, entry);
    return entry;
}

static bool is_unused(const struct entry *entry)
{
    return !entry->content && !entry->pins && !entry->flights;
}

static void remove_if_unused(struct cache *cache, struct entry *entry)
{
    if (is_unused(entry))
        g_hash_table_remove(cache->entries, entry->name);
}

static GQueue *queue_of(struct cache *cache, const struct entry *entry)
{
    return entry->rank == CACHE_SPARE ? &cache->spare : &cache->main;
}

static void set_dirty(struct cache *cache, struct entry *entry, bool dirty)
{
    cache->stats.dirty += (size_t)dirty - (size_t)entry->dirty;
    entry->dirty = dirty;
}

static void empty(struct cache *cache, struct entry *entry)
{
    if (!entry->content)
        return;
    set_dirty(cache, entry, false);
    g_queue_unlink(queue_of(cache, entry), &entry->link);
    g_assert(cache->stats.bytes >= entry->content->size);
    cache->stats.bytes -= entry->content->size;
    cache->stats.entries -= entry->rank == CACHE_SLOTTED;
    bytes_release(entry->content);
    entry->content = NULL;
}

static bool has_bytes(const struct cache *cache, size_t size)
{
    return cache->stats.bytes + size <= cache->stats.byte_limit;
}

static bool has_slots(const struct cache *cache, size_t slots)
{
    return !cache->stats.slot_limit || cache->stats.entries + slots <= cache->stats.slot_limit;
}

/* Evicts the queue's oldest unpinned entries until there is room. False if they are too few. */
static bool evict(struct cache *cache, GQueue *queue, size_t size, size_t slots)
{
    GList *link = queue->tail;
    while (!has_bytes(cache, size) || (queue == &cache->main && !has_slots(cache, slots))) {
        if (!link)
            return false;
        struct entry *entry = link->data;
        link = link->prev;
        if (entry->pins || (entry->rank != CACHE_SLOTTED && has_bytes(cache, size)))
            continue;
        cache->stats.evictions += entry->rank == CACHE_SLOTTED;
        empty(cache, entry);
        remove_if_unused(cache, entry);
    }
    return true;
}

static bool make_room(struct cache *cache, size_t size, size_t slots)
{
    evict(cache, &cache->spare, size, 0);
    return evict(cache, &cache->main, size, slots);
}

/* Without evicting the spare entries in vain. */
static bool make_spare_room(struct cache *cache, size_t size)
{
    size_t freed = 0;
    for (GList *link = cache->spare.tail; link && freed < size; link = link->prev)
        freed += ((struct entry *)link->data)->content->size;
    return cache->stats.bytes - freed + size <= cache->stats.byte_limit &&
           evict(cache, &cache->spare, size, 0);
}

void cache_set_limits(struct cache *cache, size_t byte_limit, size_t slot_limit)
{
    pthread_mutex_lock(&cache->lock);
    cache->stats.byte_limit = byte_limit;
    cache->stats.slot_limit = slot_limit;
    make_room(cache, 0, 0);
    pthread_mutex_unlock(&cache->lock);
}

/* Returns the flight if it is a new one. */
static struct flight *park(struct entry *entry, const struct cache_key *key,
                           struct cache_waiter *waiter)
{
    struct flight *flight = entry->flights;
    while (flight && (flight->deserted || !hash_equal(flight->version, key->version)))
        flight = flight->next;
    waiter->shared = flight != NULL;
    if (!flight) {
        flight = g_new(struct flight, 1);
        *flight =
            (struct flight){entry, key->version, key->revision, key->rank, .next = entry->flights};
        entry->flights = flight;
    }
    waiter->outcome = entry->content ? CACHE_STALE : CACHE_MISS;
    waiter->next = flight->waiters;
    flight->waiters = waiter;
    return waiter->shared ? NULL : flight;
}

bool cache_get(struct cache *cache, const struct cache_key *key, struct cache_waiter *waiter,
               struct flight **flight)
{
    pthread_mutex_lock(&cache->lock);
    struct entry *entry = find_or_add(cache, key->name);
    bool hit = entry->content && !entry->dirty && hash_equal(entry->version, key->version);
    if (entry->content) {
        g_queue_unlink(queue_of(cache, entry), &entry->link);
        g_queue_push_head_link(queue_of(cache, entry), &entry->link);
    }
    if (hit) {
        waiter->outcome = CACHE_HIT;
        waiter->content = bytes_retain(entry->content);
    }
    *flight = hit ? NULL : park(entry, key, waiter);
    if (key->rank == CACHE_SLOTTED)
        ++*(hit ? &cache->stats.hits : &cache->stats.misses);
    pthread_mutex_unlock(&cache->lock);
    return hit;
}

static void keep(struct cache *cache, const struct flight *flight, struct bytes *content)
{
    struct entry *entry = flight->entry;
    if (flight->dropped || (entry->content && entry->revision > flight->revision))
        return;
    empty(cache, entry);
    if (content->size > cache->stats.byte_limit ||
        !(flight->rank == CACHE_SPARE
              ? make_spare_room(cache, content->size)
              : make_room(cache, content->size, flight->rank == CACHE_SLOTTED)))
        return;
    entry->content = bytes_retain(content);
    entry->version = flight->version;
    entry->revision = flight->revision;
    entry->rank = flight->rank;
    set_dirty(cache, entry, flight->dirty);
    cache->stats.bytes += content->size;
    cache->stats.entries += entry->rank == CACHE_SLOTTED;
    g_assert(cache->stats.bytes <= cache->stats.byte_limit);
    g_queue_push_head_link(queue_of(cache, entry), &entry->link);
}

void cache_land(struct cache *cache, struct flight *flight, struct bytes *content,
                const struct error *err)
{
    pthread_mutex_lock(&cache->lock);
    if (content)
        keep(cache, flight, content);
    struct flight **link = &flight->entry->flights;
    while (*link != flight)
        link = &(*link)->next;
    *link = flight->next;
    remove_if_unused(cache, flight->entry);
    pthread_mutex_unlock(&cache->lock);

    for (struct cache_waiter *waiter = flight->waiters, *next; waiter; waiter = next) {
        next = waiter->next;
        waiter->content = bytes_retain(content);
        if (!content)
            *waiter->err = *err;
        waiter->done(waiter);
    }
    g_free(flight);
}

bool cache_is_awaited(struct cache *cache, struct flight *flight, struct error *err)
{
    /* Waiters join at the head and stay until the landing, so they can be asked without the lock.
     */
    pthread_mutex_lock(&cache->lock);
    const struct cache_waiter *newest = flight->waiters;
    pthread_mutex_unlock(&cache->lock);
    for (const struct cache_waiter *waiter = newest; waiter; waiter = waiter->next)
        if (!waiter->has_left || !waiter->has_left(waiter))
            return true;

    pthread_mutex_lock(&cache->lock);
    bool deserted = flight->deserted = flight->waiters == newest;
    pthread_mutex_unlock(&cache->lock);
    return !deserted || fail(err, ERROR_DESERTED, "whoever asked for it has left");
}

void cache_mark_dirty(struct cache *cache, const char *name, int64_t revision)
{
    pthread_mutex_lock(&cache->lock);
    struct entry *entry = g_hash_table_lookup(cache->entries, name);
    if (entry && entry->content && entry->revision < revision)
        set_dirty(cache, entry, true);
    for (struct flight *flight = entry ? entry->flights : NULL; flight; flight = flight->next)
        flight->dirty |= flight->revision < revision;
    pthread_mutex_unlock(&cache->lock);
}

static void abandon(struct cache *cache, struct entry *entry)
{
    for (struct flight *flight = entry->flights; flight; flight = flight->next)
        flight->dropped = true;
    empty(cache, entry);
}

void cache_remove(struct cache *cache, const char *name)
{
    pthread_mutex_lock(&cache->lock);
    struct entry *entry = g_hash_table_lookup(cache->entries, name);
    if (entry) {
        abandon(cache, entry);
        remove_if_unused(cache, entry);
    }
    pthread_mutex_unlock(&cache->lock);
}

void cache_drop(struct cache *cache, const char *prefix)
{
    pthread_mutex_lock(&cache->lock);
    GHashTableIter at;
    void *value;
    g_hash_table_iter_init(&at, cache->entries);
    while (g_hash_table_iter_next(&at, NULL, &value)) {
        struct entry *entry = value;
        if (!g_str_has_prefix(entry->name, prefix))
            continue;
        abandon(cache, entry);
        if (is_unused(entry))
            g_hash_table_iter_remove(&at);
    }
    check_totals(cache);
    pthread_mutex_unlock(&cache->lock);
}

void cache_pin(struct cache *cache, const char *name)
{
    pthread_mutex_lock(&cache->lock);
    find_or_add(cache, name)->pins++;
    pthread_mutex_unlock(&cache->lock);
}

void cache_unpin(struct cache *cache, const char *name)
{
    pthread_mutex_lock(&cache->lock);
    struct entry *entry = find_or_add(cache, name);
    entry->pins--;
    remove_if_unused(cache, entry);
    make_room(cache, 0, 0); /* the limits may have been lowered while it was pinned */
    pthread_mutex_unlock(&cache->lock);
}

struct cache_stats cache_stats(struct cache *cache)
{
    pthread_mutex_lock(&cache->lock);
    struct cache_stats stats = cache->stats;
    pthread_mutex_unlock(&cache->lock);
    return stats;
}
