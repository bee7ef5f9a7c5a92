/* A least-recently-used cache of versioned bytes, in which concurrent misses share one flight.
 * Contents are reference-counted, so evicting one never frees it under a reader. Any thread. */
#ifndef ISOBAKE_CACHE_CACHE_H
#define ISOBAKE_CACHE_CACHE_H

#include "base/bytes.h"
#include "base/hash.h"

enum cache_rank {
    CACHE_SLOTTED,   /* takes a slot, and counts in the stats */
    CACHE_SPARE,     /* lives in the bytes that others leave free */
    CACHE_UNSLOTTED, /* has as much right to the bytes as a slotted one */
};

struct cache_key {
    const char *name; /* one entry a name */
    struct hash version;
    int64_t revision; /* orders versions: an older one never replaces a newer */
    enum cache_rank rank;
};

enum cache_outcome { CACHE_HIT, CACHE_MISS, CACHE_STALE };

/* Someone who asks for a key. The caller sets `done`, `context`, `err` and maybe `has_left`. */
struct cache_waiter {
    void (*done)(struct cache_waiter *waiter); /* never for a hit; from any thread */
    void *context;
    enum cache_outcome outcome;
    bool shared;           /* it joined a flight that was under way */
    struct bytes *content; /* the waiter's to release; NULL if the flight failed */
    struct error *err;     /* filled if it did */
    bool (*has_left)(const struct cache_waiter *waiter); /* NULL for never; from any thread */
    struct cache_waiter *next;
};

/* Of the slotted entries, except for `bytes`. */
struct cache_stats {
    size_t bytes, byte_limit, entries, slot_limit, dirty;
    uint64_t hits, misses, evictions;
};

/* A `slot_limit` of 0 is none. */
struct cache *cache_new(size_t byte_limit, size_t slot_limit);
/* No flight may be under way. */
void cache_free(struct cache *cache);
void cache_set_limits(struct cache *cache, size_t byte_limit, size_t slot_limit);

/* True for a hit. Otherwise the waiter is parked, and if `*flight` is not NULL the caller must make
 * the content and land it. */
struct flight;
bool cache_get(struct cache *cache, const struct cache_key *key, struct cache_waiter *waiter,
               struct flight **flight);
/* Keeps `content` if there is room, and hands it to the waiters; or, if it is NULL, `err`. */
void cache_land(struct cache *cache, struct flight *flight, struct bytes *content,
                const struct error *err);
/* For whoever makes the content: fails with ERROR_DESERTED if all the flight's waiters have left.
 * From then on nobody joins it. It must still be landed. */
bool cache_is_awaited(struct cache *cache, struct flight *flight, struct error *err);

/* Makes the entry stale if it is older than `revision`. It keeps its slot. */
void cache_mark_dirty(struct cache *cache, const char *name, int64_t revision);
void cache_remove(struct cache *cache, const char *name);
/* Drops the entries whose names start with `prefix`. */
void cache_drop(struct cache *cache, const char *prefix);

/* While a name is pinned, its entry is not evicted. What finds no room for that reason is served
 * but not kept. */
void cache_pin(struct cache *cache, const char *name);
void cache_unpin(struct cache *cache, const char *name);

struct cache_stats cache_stats(struct cache *cache);

#endif
