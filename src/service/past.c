#include "service/past.h"

#include <inttypes.h>
#include <string.h>

#include "base/this_thread.h"
#include "formats/delta.h"
#include "service/change.h"
#include "service/history.h"
#include "service/parts.h"
#include "service/replay.h"
#include "world/tally.h"

enum { MIN_KEPT = 2, MAX_KEPT = 64 }; /* a diff needs two */

#define MAX_UNDONE_BYTES (8 * MIB) /* of deltas; past that, a state is the shorter way */

struct kept {
    struct edition *edition;
    uint64_t biomes_version;
};

struct past {
    size_t limit;
    pthread_mutex_t lock; /* guards all below */
    GQueue kept;          /* the most recently used first */
    struct tally *tally;  /* as if they shared no cells, which in time they may not */
};

struct past *past_new(size_t limit)
{
    struct past *past = g_new0(struct past, 1);
    past->limit = limit;
    past->tally = tally_new();
    pthread_mutex_init(&past->lock, NULL);
    return past;
}

static const struct zone *zone_at(const GList *link)
{
    return edition_zone(((const struct kept *)link->data)->edition);
}

static void free_kept(void *kept)
{
    edition_release(((struct kept *)kept)->edition);
    g_free(kept);
}

/* With the lock held. `dropped` is to be cleared without it. */
static void drop(struct past *past, GList *link, GQueue *dropped)
{
    tally_remove(past->tally, zone_at(link));
    g_queue_unlink(&past->kept, link);
    g_queue_push_head_link(dropped, link);
}

void past_free(struct past *past)
{
    tally_free(past->tally);
    g_queue_clear_full(&past->kept, free_kept);
    pthread_mutex_destroy(&past->lock);
    g_free(past);
}

void past_forget(struct past *past, const char *name)
{
    GQueue dropped = G_QUEUE_INIT;
    pthread_mutex_lock(&past->lock);
    for (GList *link = past->kept.head, *next; link; link = next) {
        next = link->next;
        if (strcmp(zone_at(link)->name, name) == 0)
            drop(past, link, &dropped);
    }
    pthread_mutex_unlock(&past->lock);
    g_queue_clear_full(&dropped, free_kept);
}

static void keep(struct past *past, struct kept kept)
{
    GQueue dropped = G_QUEUE_INIT;
    edition_retain(kept.edition);
    pthread_mutex_lock(&past->lock);
    g_queue_push_head(&past->kept, g_memdup2(&kept, sizeof kept));
    tally_add(past->tally, edition_zone(kept.edition));
    while (past->kept.length > (tally_bytes(past->tally) > past->limit ? MIN_KEPT : MAX_KEPT))
        drop(past, past->kept.tail, &dropped);
    pthread_mutex_unlock(&past->lock);
    g_queue_clear_full(&dropped, free_kept);
}

/* The earliest at hand from `first` to `last`, or NULL. */
static struct edition *find(struct service *service, const char *name, int64_t first, int64_t last)
{
    struct past *past = service->past;
    uint64_t version = biomes_version(service->biomes);
    GList *best = NULL;
    pthread_mutex_lock(&past->lock);
    for (GList *link = past->kept.head; link; link = link->next) {
        const struct zone *zone = zone_at(link);
        if (zone->revision >= first && zone->revision <= last && strcmp(zone->name, name) == 0 &&
            ((const struct kept *)link->data)->biomes_version == version) {
            best = link;
            last = zone->revision - 1;
        }
    }
    struct edition *edition = best ? edition_retain(((struct kept *)best->data)->edition) : NULL;
    if (best) {
        g_queue_unlink(&past->kept, best);
        g_queue_push_head_link(&past->kept, best);
    }
    pthread_mutex_unlock(&past->lock);
    return edition;
}

/* The deltas that lead from one revision to a later one. */
struct trail {
    GPtrArray *records;
    size_t bytes;
    bool is_broken; /* by a delta that cannot be undone */
};

static bool add_to_trail(void *context, const struct record *record, struct error *err)
{
    struct trail *trail = context;
    trail->bytes += record->payload ? record->payload->size : 0;
    trail->is_broken = trail->bytes > MAX_UNDONE_BYTES || !delta_is_reversible(record->payload);
    g_ptr_array_add(trail->records, record_copy(record));
    return !trail->is_broken || fail(err, ERROR_NOT_FOUND, "there is no way back");
}

static struct zone *undo(struct service *service, const struct zone *later,
                         const GPtrArray *records, struct error *err)
{
    struct zone *zone = zone_copy(later);
    bool undone = zone_follow_biome(service, zone, err);
    for (guint i = records->len; undone && i-- > 0; zone->revision--) {
        const struct record *record = records->pdata[i];
        struct delta delta;
        undone = delta_read(&delta, record->payload, err) && runs_apply(zone, delta.backward, err);
        delta_clear(&delta);
    }
    if (!undone)
        zone_release(g_steal_pointer(&zone));
    return zone;
}

static struct zone *rebuild(struct service *service, const struct zone *later, int64_t revision,
                            struct error *err)
{
    g_autoptr(GPtrArray) records = g_ptr_array_new_with_free_func(record_free);
    struct trail trail = {.records = records};
    if (!store_read_deltas(service->store, later->name, revision, later->revision, add_to_trail,
                           &trail, err) &&
        !trail.is_broken)
        return NULL;
    if (!trail.is_broken && records->len == later->revision - revision)
        return undo(service, later, records, err);

    struct zone *zone = replay_revision(service, later, revision, NULL, err);
    if (!zone && err->kind == ERROR_NOT_FOUND)
        fail(err, ERROR_NOT_FOUND, "revision is %" PRId64 ", which the history no longer holds",
             revision);
    return zone;
}

static bool check_kept(const struct service *service, const struct zone *now, int64_t revision,
                       struct error *err)
{
    int64_t oldest = history_oldest(service, now);
    return (revision >= oldest && revision <= now->revision) ||
           fail(err, ERROR_NOT_FOUND,
                "revision is %" PRId64 "; the history holds %" PRId64 " to %" PRId64 " at most",
                revision, oldest, now->revision);
}

/* Of a revision before that of `now`. */
static struct edition *recall(struct service *service, const struct zone *now, int64_t revision,
                              struct error *err)
{
    g_assert(this_thread_may_wait());
    if (!check_kept(service, now, revision, err))
        return NULL;
    struct kept kept = {.biomes_version = biomes_version(service->biomes)};
    struct edition *near = find(service, now->name, revision, now->revision);
    if (near && edition_zone(near)->revision == revision)
        return near;
    struct zone *zone = rebuild(service, near ? edition_zone(near) : now, revision, err);
    edition_release(near);
    if (!zone)
        return NULL;
    kept.edition = edition_new(zone, service->options.chunk_size);
    zone_release(zone);
    keep(service->past, kept);
    return kept.edition;
}

struct edition *past_edition(struct service *service, struct edition *now, int64_t revision,
                             struct error *err)
{
    if (revision == edition_zone(now)->revision)
        return edition_retain(now);
    struct edition *edition = recall(service, edition_zone(now), revision, err);
    if (edition)
        edition_default_chunks(edition);
    return edition;
}

struct edition *past_peek(struct service *service, struct edition *now, int64_t revision)
{
    const struct zone *zone = edition_zone(now);
    if (revision == zone->revision)
        return edition_retain(now);
    struct error absent;
    struct edition *edition = check_kept(service, zone, revision, &absent)
                                  ? find(service, zone->name, revision, revision)
                                  : NULL;
    if (edition && !edition_peek(edition, default_cut(&edition_zone(edition)->projection)))
        edition_release(g_steal_pointer(&edition));
    return edition;
}

const struct zone *past_zone(struct service *service, const struct zone *now, int64_t revision,
                             struct error *err)
{
    if (revision == now->revision)
        return zone_retain(now);
    struct edition *edition = recall(service, now, revision, err);
    const struct zone *zone = zone_retain(edition_zone(edition));
    edition_release(edition);
    return zone;
}
