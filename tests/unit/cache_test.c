/* The LRU rule. Flights are landed by hand, so each race is played in one fixed order. */
#include <glib.h>

#include "base/pool.h"
#include "cache/cache.h"
#include "runner.h"

static struct cache *cache;

struct asker {
    struct cache_waiter waiter;
    struct flight *flight;
    struct error err;
    int answers;
    bool left;
};

static void tear_down(void)
{
    cache_free(cache);
}

static void count_answer(struct cache_waiter *waiter)
{
    ((struct asker *)waiter->context)->answers++;
}

static bool has_left(const struct cache_waiter *waiter)
{
    return ((const struct asker *)waiter->context)->left;
}

static enum cache_rank rank_of(const char *name)
{
    if (g_str_has_prefix(name, "atlas"))
        return CACHE_UNSLOTTED;
    return g_str_has_prefix(name, "picture") ? CACHE_SPARE : CACHE_SLOTTED;
}

/* A revision is also its version. */
static bool ask(struct asker *asker, const char *name, int revision)
{
    *asker = (struct asker){.waiter = {count_answer, asker, .err = &asker->err, has_left}};
    struct cache_key key = {name, {0, revision}, revision, rank_of(name)};
    return cache_get(cache, &key, &asker->waiter, &asker->flight);
}

static void land(struct asker *asker, size_t size)
{
    ck_assert_ptr_nonnull(asker->flight);
    struct bytes *content = bytes_take(g_malloc0(size), size);
    cache_land(cache, asker->flight, content, NULL);
    bytes_release(content);
}

/* Frees what it was given, and returns its size. */
static size_t received(struct asker *asker)
{
    ck_assert_ptr_nonnull(asker->waiter.content);
    size_t size = asker->waiter.content->size;
    bytes_release(asker->waiter.content);
    return size;
}

/* A whole request: content of `size` bytes is made if need be. */
static enum cache_outcome fetch(const char *name, int revision, size_t size)
{
    struct asker asker;
    if (!ask(&asker, name, revision))
        land(&asker, size);
    ck_assert_uint_eq(received(&asker), size);
    return asker.waiter.outcome;
}

/* Fetches each letter as a name. Gives the letter for a hit, and a dash for a miss. */
static const char *visit(const char *letters)
{
    static char outcomes[64];
    g_strlcpy(outcomes, letters, sizeof outcomes);
    for (char *letter = outcomes; *letter; letter++)
        if (fetch((char[]){*letter, '\0'}, 1, 10) != CACHE_HIT)
            *letter = '-';
    return outcomes;
}

static void each_letter(const char *letters, void (*act)(struct cache *, const char *))
{
    for (; *letters; letters++)
        act(cache, (char[]){*letters, '\0'});
}

/* Room for three of visit()'s entries, by slots or by bytes. */
static struct cache *cache_of_three(bool by_slots)
{
    return by_slots ? cache_new(1000, 3) : cache_new(39, 0);
}

START_TEST(miss_evicts_the_least_recently_used)
{
    cache = cache_of_three(_i);
    ck_assert_str_eq(visit("abcad"), "---a-");
    ck_assert_str_eq(visit("cadb"), "cad-");
    ck_assert_str_eq(visit("adbc"), "adb-");

    struct cache_stats stats = cache_stats(cache);
    ck_assert_uint_eq(stats.hits, 7);
    ck_assert_uint_eq(stats.misses, 6);
    ck_assert_uint_eq(stats.evictions, 3);
    ck_assert_uint_eq(stats.entries, 3);
    ck_assert_uint_eq(stats.bytes, 30);
}
END_TEST

START_TEST(large_entry_evicts_as_many_as_it_needs)
{
    cache = cache_new(40, 0);
    visit("abcd");
    fetch("large", 1, 30);
    ck_assert_uint_eq(cache_stats(cache).bytes, 40);
    ck_assert_str_eq(visit("d"), "d");
}
END_TEST

START_TEST(entry_larger_than_the_cache_is_served_and_evicts_nothing)
{
    cache = cache_new(40, 0);
    visit("ab");
    ck_assert_int_eq(fetch("huge", 1, 41), CACHE_MISS);
    ck_assert_int_eq(fetch("huge", 1, 41), CACHE_MISS);
    ck_assert_str_eq(visit("ab"), "ab");
}
END_TEST

START_TEST(lowered_limits_evict_the_oldest_at_once)
{
    cache = cache_new(1000, 0);
    visit("abcde");
    cache_set_limits(cache, 1000, 3);
    ck_assert_uint_eq(cache_stats(cache).entries, 3);
    cache_set_limits(cache, 20, 3);
    ck_assert_str_eq(visit("dec"), "de-");
}
END_TEST

START_TEST(hit_shares_the_bytes_and_eviction_leaves_them_to_the_reader)
{
    cache = cache_new(1000, 1);
    visit("a");
    struct asker first, second;
    ck_assert(ask(&first, "a", 1) && ask(&second, "a", 1));
    ck_assert_ptr_eq(first.waiter.content, second.waiter.content);
    ck_assert_int_eq(first.answers, 0);
    received(&second);

    visit("b");
    ck_assert(g_atomic_ref_count_compare(&first.waiter.content->refs, 1));
    ck_assert_uint_eq(received(&first), 10);
}
END_TEST

START_TEST(dirty_entry_is_made_again_in_its_slot)
{
    cache = cache_of_three(_i);
    visit("abc");
    for (int revision = 2; revision <= 101; revision++)
        cache_mark_dirty(cache, "b", revision);
    cache_mark_dirty(cache, "absent", 2);
    ck_assert_uint_eq(cache_stats(cache).dirty, 1);
    ck_assert_uint_eq(cache_stats(cache).entries, 3);

    ck_assert_int_eq(fetch("b", 101, 12), CACHE_STALE);
    ck_assert_int_eq(fetch("b", 101, 12), CACHE_HIT);
    ck_assert_str_eq(visit("ac"), "ac");
    ck_assert_uint_eq(cache_stats(cache).dirty, 0);
    ck_assert_uint_eq(cache_stats(cache).evictions, 0);
    ck_assert_uint_eq(cache_stats(cache).bytes, 32);
}
END_TEST

START_TEST(another_version_is_stale_even_if_nobody_marked_it)
{
    cache = cache_new(1000, 0);
    fetch("a", 1, 10);
    ck_assert_int_eq(fetch("a", 2, 20), CACHE_STALE);

    cache_mark_dirty(cache, "a", 2); /* late: it is that revision already */
    ck_assert_int_eq(fetch("a", 2, 20), CACHE_HIT);
}
END_TEST

START_TEST(evicting_a_dirty_entry_takes_it_off_the_count)
{
    cache = cache_new(1000, 1);
    visit("a");
    cache_mark_dirty(cache, "a", 2);
    visit("b");
    ck_assert_uint_eq(cache_stats(cache).dirty, 0);
}
END_TEST

START_TEST(misses_on_one_version_share_a_flight)
{
    cache = cache_new(1000, 0);
    struct asker askers[100];
    for (int i = 0; i < 100; i++) {
        ck_assert(!ask(&askers[i], "a", 1));
        ck_assert_int_eq(askers[i].flight != NULL, i == 0);
        ck_assert_int_eq(askers[i].waiter.shared, i > 0);
    }
    land(&askers[0], 10);
    for (int i = 0; i < 100; i++) {
        ck_assert_int_eq(askers[i].answers, 1);
        ck_assert_uint_eq(received(&askers[i]), 10);
    }
}
END_TEST

START_TEST(newer_version_has_its_own_flight_and_stays_whichever_lands_first)
{
    cache = cache_new(1000, 0);
    struct asker askers[2];
    ask(&askers[0], "a", 1);
    ask(&askers[1], "a", 2);
    land(&askers[_i], 10 + _i);
    ck_assert_int_eq(askers[1 - _i].answers, 0);
    land(&askers[1 - _i], 11 - _i);

    ck_assert_uint_eq(received(&askers[0]), 10);
    ck_assert_uint_eq(received(&askers[1]), 11);
    ck_assert_int_eq(fetch("a", 2, 11), CACHE_HIT);
    ck_assert_uint_eq(cache_stats(cache).bytes, 11);
}
END_TEST

START_TEST(flight_marked_on_the_way_lands_dirty)
{
    cache = cache_new(1000, 0);
    struct asker asker;
    ask(&asker, "a", 1);
    cache_mark_dirty(cache, "a", 2);
    land(&asker, 10);
    received(&asker);
    ck_assert_uint_eq(cache_stats(cache).dirty, 1);
    ck_assert_int_eq(fetch("a", 1, 10), CACHE_STALE);
}
END_TEST

START_TEST(failed_flight_tells_every_waiter_and_is_not_remembered)
{
    cache = cache_new(1000, 0);
    struct asker askers[2];
    ask(&askers[0], "a", 1);
    ask(&askers[1], "a", 1);
    cache_land(cache, askers[0].flight, NULL, &(struct error){ERROR_BUSY, "no baker"});
    for (int i = 0; i < 2; i++) {
        ck_assert_int_eq(askers[i].answers, 1);
        ck_assert_fails(askers[i].waiter.content, askers[i].err, "no baker");
    }
    ck_assert_str_eq(visit("aa"), "-a");
}
END_TEST

START_TEST(drop_takes_a_prefix_with_its_flights)
{
    cache = cache_new(1000, 0);
    fetch("cave/1", 1, 10);
    fetch("caves/1", 1, 20);
    struct asker asker;
    ask(&asker, "cave/2", 1);
    cache_drop(cache, "cave/");
    land(&asker, 30);

    ck_assert_uint_eq(received(&asker), 30);
    ck_assert_uint_eq(cache_stats(cache).bytes, 20);
    ck_assert_int_eq(fetch("caves/1", 1, 20), CACHE_HIT);
}
END_TEST

START_TEST(pinned_set_too_large_for_the_cache_keeps_what_fits)
{
    cache = cache_of_three(_i);
    visit("xyz");
    for (int frame = 0; frame < 3; frame++) {
        each_letter("abcde", cache_pin);
        ck_assert_str_eq(visit("abcde"), frame == 0 ? "-----" : "abc--");
        each_letter("abcde", cache_unpin);
    }
    ck_assert_str_eq(visit("xxa"), "-x-");
}
END_TEST

START_TEST(entry_pinned_twice_outlasts_a_lowered_limit_until_both_let_go)
{
    cache = cache_new(1000, 0);
    visit("ab");
    each_letter("aa", cache_pin);
    cache_set_limits(cache, 5, 0);
    cache_unpin(cache, "a");
    ck_assert_uint_eq(cache_stats(cache).bytes, 10);
    cache_unpin(cache, "a");
    ck_assert_uint_eq(cache_stats(cache).bytes, 0);
}
END_TEST

START_TEST(pictures_push_out_each_other_and_never_a_chunk)
{
    cache = cache_new(50, 3);
    visit("abc");
    fetch("picture 1", 1, 10);
    fetch("picture 2", 1, 10);
    fetch("picture 3", 1, 10);
    fetch("picture that has no room", 1, 21);

    ck_assert_str_eq(visit("abc"), "abc");
    ck_assert_int_eq(fetch("picture 2", 1, 10), CACHE_HIT);
    ck_assert_int_eq(fetch("picture 3", 1, 10), CACHE_HIT);
    ck_assert_int_eq(fetch("picture 1", 1, 10), CACHE_MISS);
    struct cache_stats stats = cache_stats(cache);
    ck_assert_uint_eq(stats.bytes, 50);
    ck_assert_uint_eq(stats.entries, 3);
    ck_assert_uint_eq(stats.hits + stats.misses, 6);
    ck_assert_uint_eq(stats.evictions, 0);
}
END_TEST

START_TEST(chunk_takes_a_pictures_bytes_before_an_older_chunks)
{
    cache = cache_new(30, 0);
    visit("ab");
    fetch("picture", 1, 10);
    ck_assert_str_eq(visit("cabc"), "-abc");
    ck_assert_int_eq(fetch("picture", 1, 10), CACHE_MISS);
}
END_TEST

enum { CHURN_BYTES = 100, CHURN_SLOTS = 5, CHURN_STEPS = 3000 };

/* Each thread has its own names, so it never waits, but all evict each other. Returns what was
 * wrong, if anything, since Check's assertions are for one thread. */
static void *churn(void *seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(GPOINTER_TO_UINT(seed));
    for (int step = 0; step < CHURN_STEPS; step++) {
        int revision = g_rand_int_range(random, 1, 30);
        int which = g_rand_int_range(random, 0, 4);
        g_autofree char *name = g_strdup_printf("%s%p/%d", which ? "" : "picture", seed, which);
        struct asker asker;
        cache_pin(cache, name);
        if (!ask(&asker, name, revision)) {
            struct bytes *content = bytes_take(g_malloc0(revision), revision);
            cache_land(cache, asker.flight, content, NULL);
            bytes_release(content);
        }
        cache_unpin(cache, name);
        if (which && step % 7 == 0)
            cache_mark_dirty(cache, name, revision + 1);

        bool right = asker.waiter.content->size == (size_t)revision;
        bytes_release(asker.waiter.content);
        struct cache_stats stats = cache_stats(cache);
        if (!right)
            return "the content of another version";
        if (stats.bytes > CHURN_BYTES || stats.entries > CHURN_SLOTS || stats.dirty > stats.entries)
            return "a limit was passed";
    }
    return NULL;
}

START_TEST(limits_and_books_hold_under_threads)
{
    cache = cache_new(CHURN_BYTES, CHURN_SLOTS);
    pthread_t threads[4];
    for (int i = 0; i < 4; i++)
        threads[i] = thread_start(churn, GUINT_TO_POINTER(i + 1));
    for (int i = 0; i < 4; i++) {
        void *problem;
        pthread_join(threads[i], &problem);
        ck_assert_pstr_eq(problem, NULL);
    }
    cache_drop(cache, "");
    struct cache_stats stats = cache_stats(cache);
    ck_assert_uint_eq(stats.bytes + stats.entries + stats.dirty, 0);
}
END_TEST

START_TEST(atlas_takes_no_slot_and_competes_for_bytes)
{
    cache = cache_new(100, 2);
    fetch("atlas", 1, 50);
    ck_assert_str_eq(visit("abcd"), "----");
    ck_assert_int_eq(fetch("atlas", 1, 50), CACHE_HIT);
    ck_assert_uint_eq(cache_stats(cache).entries, 2);
    ck_assert_uint_eq(cache_stats(cache).bytes, 70);

    fetch("atlas 2", 1, 40);
    ck_assert_str_eq(visit("d"), "d");
    ck_assert_uint_eq(cache_stats(cache).entries, 1);
    fetch("large", 1, 50);
    ck_assert_int_eq(fetch("atlas", 1, 50), CACHE_MISS);
}
END_TEST

START_TEST(flight_is_deserted_once_all_have_left_and_then_nobody_joins_it)
{
    cache = cache_new(100, 0);
    struct asker first, second, late;
    struct error err;
    ask(&first, "a", 1);
    ask(&second, "a", 1);
    second.left = true;
    ck_assert(cache_is_awaited(cache, first.flight, &err));
    first.left = true;
    ck_assert(!cache_is_awaited(cache, first.flight, &err));

    ask(&late, "a", 1);
    cache_land(cache, first.flight, NULL, &err);
    ck_assert_int_eq(second.err.kind, ERROR_DESERTED);
    ck_assert_int_eq(late.answers, 0);
    land(&late, 10);
    ck_assert_uint_eq(received(&late), 10);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, NULL, tear_down);
    tcase_add_loop_test(tests, miss_evicts_the_least_recently_used, 0, 2);
    tcase_add_test(tests, large_entry_evicts_as_many_as_it_needs);
    tcase_add_test(tests, entry_larger_than_the_cache_is_served_and_evicts_nothing);
    tcase_add_test(tests, lowered_limits_evict_the_oldest_at_once);
    tcase_add_test(tests, hit_shares_the_bytes_and_eviction_leaves_them_to_the_reader);
    tcase_add_loop_test(tests, dirty_entry_is_made_again_in_its_slot, 0, 2);
    tcase_add_test(tests, another_version_is_stale_even_if_nobody_marked_it);
    tcase_add_test(tests, evicting_a_dirty_entry_takes_it_off_the_count);
    tcase_add_test(tests, misses_on_one_version_share_a_flight);
    tcase_add_loop_test(tests, newer_version_has_its_own_flight_and_stays_whichever_lands_first, 0,
                        2);
    tcase_add_test(tests, flight_marked_on_the_way_lands_dirty);
    tcase_add_test(tests, failed_flight_tells_every_waiter_and_is_not_remembered);
    tcase_add_test(tests, drop_takes_a_prefix_with_its_flights);
    tcase_add_loop_test(tests, pinned_set_too_large_for_the_cache_keeps_what_fits, 0, 2);
    tcase_add_test(tests, entry_pinned_twice_outlasts_a_lowered_limit_until_both_let_go);
    tcase_add_test(tests, pictures_push_out_each_other_and_never_a_chunk);
    tcase_add_test(tests, chunk_takes_a_pictures_bytes_before_an_older_chunks);
    tcase_add_test(tests, atlas_takes_no_slot_and_competes_for_bytes);
    tcase_add_test(tests, flight_is_deserted_once_all_have_left_and_then_nobody_joins_it);
    tcase_add_test(tests, limits_and_books_hold_under_threads);
}
