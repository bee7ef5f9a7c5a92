/* What chunks cost in bakes. The service has one baker, which a test may hold at a gate. */
#include <semaphore.h>

#include "random_scene.h"
#include "reference.h"
#include "runner.h"
#include "service/images.h"
#include "service/parts.h"
#include "world/chunks.h"
#include "world/view.h"

enum { QUEUE_LIMIT = 20 };

static struct service service;
static const struct zone *zone;
static struct chunks *cut; /* of `zone` */
static sem_t arrived, gate, answered;

/* Takes over `next`, which may be NULL. */
static void use_chunks(struct chunks *next)
{
    chunks_free(cut);
    cut = next;
    zone = next ? next->zone : NULL;
}

static void use_scene(uint32_t cell, struct cut how)
{
    struct zone *scene = filled_scene(120, 90, cell);
    g_strlcpy(scene->name, "cave", sizeof scene->name);
    use_chunks(chunks_new(scene, how));
    zone_release(scene);
}

static void set_up(void)
{
    service = (struct service){
        .options.workers = 1,
        .cache = cache_new(16 * MIB, 0),
        .bakers = {pool_new(&(struct pool_options){"baker", 1, .queue_limit = QUEUE_LIMIT}),
                   pool_new(&(struct pool_options){"webp-baker", 1, .queue_limit = QUEUE_LIMIT})},
        .painters = pool_new(&(struct pool_options){"painter", 1, .queue_limit = QUEUE_LIMIT}),
        .poster_painters =
            pool_new(&(struct pool_options){"poster-painter", 1, .queue_limit = QUEUE_LIMIT})};
    sem_init(&arrived, 0, 0);
    sem_init(&gate, 0, 0);
    sem_init(&answered, 0, 0);
    use_scene(TILE_FLOOR, test_cuts[0]);
}

static void tear_down(void)
{
    pool_free(service.bakers[ENCODING_PNG]);
    pool_free(service.bakers[ENCODING_WEBP]);
    pool_free(service.painters);
    pool_free(service.poster_painters);
    cache_free(service.cache);
    use_chunks(NULL);
}

static void wait_at_gate(void *argument, void *scratch)
{
    (void)argument, (void)scratch;
    sem_post(&arrived);
    sem_wait(&gate);
}

/* Until `gate` is posted. */
static void hold(struct pool *pool)
{
    ck_assert(pool_submit(pool, wait_at_gate, NULL));
    sem_wait(&arrived);
}

static int bakes(void)
{
    return (int)(service.counters.miss_bakes + service.counters.dirty_bakes);
}

/* With `mark` false, the moment after an edit is published and before the cache is told. */
static void edit(struct tile_pos at, uint32_t cell, bool mark)
{
    g_autoptr(GArray) dirty = g_array_new(FALSE, FALSE, sizeof(struct chunk_pos));
    struct zone *after = scene_with_cell(zone, 0, at, cell);
    use_chunks(chunks_of_edited(cut, after, dirty));
    zone_release(after);
    if (mark)
        images_mark_dirty(&service, zone->name, cut->cut.kind, dirty, zone->revision);
}

struct request {
    struct cache_waiter waiter;
    struct error err;
    bool hit;
};

static void note_answer(struct cache_waiter *waiter)
{
    (void)waiter;
    sem_post(&answered);
}

/* Posts `answered` unless it is a hit. */
static void ask(struct request *request, struct chunk_pos chunk)
{
    request->waiter = (struct cache_waiter){note_answer, .err = &request->err};
    request->hit = images_get_chunk(&service, cut, (struct encoding){0}, chunk, &request->waiter);
}

static void await_answers(int count)
{
    while (count-- > 0)
        sem_wait(&answered);
}

static enum cache_outcome fetch(int cx, int cy)
{
    struct request request;
    ask(&request, (struct chunk_pos){cx, cy});
    await_answers(!request.hit);
    ck_assert_ptr_nonnull(request.waiter.content);
    bytes_release(request.waiter.content);
    return request.waiter.outcome;
}

static void assert_shows(struct request *request, const struct zone *snapshot,
                         struct chunk_pos chunk)
{
    g_autofree struct image *actual = decoded(request->waiter.content);
    g_autofree struct image *expected = reference_chunk(snapshot, cut->cut, chunk);
    assert_same_image(actual, expected, "the chunk served");
}

START_TEST(hundred_edits_to_a_chunk_cost_one_bake)
{
    fetch(0, 0);
    fetch(1, 0);
    for (int i = 0; i < 100; i++)
        edit((struct tile_pos){i % 10, i / 10}, TILE_WATER, true);
    ck_assert_int_eq(bakes(), 2);
    ck_assert_uint_eq(cache_stats(service.cache).dirty, 1);

    ck_assert_int_eq(fetch(0, 0), CACHE_STALE);
    ck_assert_int_eq(fetch(0, 0), CACHE_HIT);
    ck_assert_int_eq(fetch(1, 0), CACHE_HIT);
    ck_assert_uint_eq(service.counters.miss_bakes, 2);
    ck_assert_uint_eq(service.counters.dirty_bakes, 1);
}
END_TEST

enum { ASKERS = 10, REQUESTS_EACH = 10 };

static void *ask_repeatedly(void *requests)
{
    for (int i = 0; i < REQUESTS_EACH; i++)
        ask((struct request *)requests + i, (struct chunk_pos){2, 3});
    return NULL;
}

START_TEST(hundred_concurrent_requests_cause_one_bake)
{
    static struct request requests[ASKERS][REQUESTS_EACH];
    pthread_t threads[ASKERS];
    hold(service.bakers[ENCODING_PNG]);
    for (int i = 0; i < ASKERS; i++)
        threads[i] = thread_start(ask_repeatedly, requests[i]);
    for (int i = 0; i < ASKERS; i++)
        pthread_join(threads[i], NULL);
    ck_assert_uint_eq(pool_queued(service.bakers[ENCODING_PNG]), 1);
    sem_post(&gate);
    await_answers(ASKERS * REQUESTS_EACH);

    ck_assert_int_eq(bakes(), 1);
    const struct bytes *content = requests[0][0].waiter.content;
    ck_assert_ptr_nonnull(content);
    for (int i = 0; i < ASKERS * REQUESTS_EACH; i++) {
        struct bytes *own = requests[i / REQUESTS_EACH][i % REQUESTS_EACH].waiter.content;
        ck_assert_ptr_eq(own, content);
        bytes_release(own);
    }
}
END_TEST

/* The next request comes while the old bake is in flight, or after it has landed; and the cache has
 * been told of the edit, or not yet. */
START_TEST(bake_that_races_an_edit_is_not_served_as_fresh)
{
    const bool in_flight = _i % 2;
    const struct chunk_pos chunk = {1, 1};
    const struct zone *old = zone_retain(zone);
    struct request early, late;
    hold(service.bakers[ENCODING_PNG]);
    ask(&early, chunk);
    edit((struct tile_pos){20, 20}, TILE_WALL, _i / 2);
    if (in_flight)
        ask(&late, chunk);
    sem_post(&gate);
    await_answers(1);
    if (!in_flight)
        ask(&late, chunk);
    ck_assert(!late.hit);
    await_answers(1);

    assert_shows(&early, old, chunk);
    assert_shows(&late, zone, chunk);
    ask(&late, chunk);
    ck_assert(late.hit);
    assert_shows(&late, zone, chunk);
    zone_release(old);
}
END_TEST

START_TEST(full_queue_refuses_a_new_bake_but_not_a_hit_or_a_shared_one)
{
    struct request queued[QUEUE_LIMIT + 1], refused;
    fetch(7, 5);
    hold(service.bakers[ENCODING_PNG]);
    for (int i = 0; i <= QUEUE_LIMIT; i++)
        ask(&queued[i], (struct chunk_pos){i % QUEUE_LIMIT % 5, i % QUEUE_LIMIT / 5});
    ask(&refused, (struct chunk_pos){6, 5});
    await_answers(1);
    ck_assert_fails(refused.waiter.content, refused.err, "bake queue is full, at its limit of 20");
    ck_assert_int_eq(refused.err.kind, ERROR_BUSY);
    ck_assert_int_eq(fetch(7, 5), CACHE_HIT);

    sem_post(&gate);
    await_answers(QUEUE_LIMIT + 1);
    for (int i = 0; i <= QUEUE_LIMIT; i++) {
        ck_assert_ptr_nonnull(queued[i].waiter.content);
        bytes_release(queued[i].waiter.content);
    }
    ck_assert_int_eq(fetch(6, 5), CACHE_MISS);
}
END_TEST

static void note_frame(struct view_bake *frame)
{
    (void)frame;
    sem_post(&answered);
}

static GArray *seen_from(double x, double y)
{
    GArray *chunks = g_array_new(FALSE, FALSE, sizeof(struct chunk_pos));
    view_chunks(cut, camera_rect(&zone->projection, (struct camera){x, y, 390, 844}), chunks);
    return chunks;
}

/* Gives the frame's bakes, having checked its own count of them. */
static int show(const GArray *chunks)
{
    int before = bakes();
    struct view_bake frame = {cut, .chunks = chunks, .done = note_frame};
    await_answers(!images_bake_view(&service, &frame));
    ck_assert(!frame.refused);
    ck_assert_int_eq(frame.baked, bakes() - before);
    return frame.baked;
}

static const struct {
    int cut, slots;
} pools[] = {{0, 8}, {1, 16}, {2, 8}, {0, 4}, {0, 3}, {2, 3}};

START_TEST(still_camera_bakes_only_what_has_no_slot)
{
    int slots = pools[_i].slots;
    use_scene(TILE_WALL, test_cuts[pools[_i].cut]);
    cache_set_limits(service.cache, 16 * MIB, slots);
    int most = 0;
    for (int step = 0; step <= 4; step++) {
        g_autoptr(GArray) chunks = seen_from(10 + 20 * step, 10 + 12.5 * step);
        most = MAX(most, (int)chunks->len);
        show(chunks);
        for (int still = 0; still < 2; still++)
            ck_assert_int_eq(show(chunks), MAX((int)chunks->len - slots, 0));
        ck_assert_uint_le(cache_stats(service.cache).entries, slots);
    }
    if (slots >= 8)
        ck_assert_int_le(most, slots);
    else
        ck_assert_int_gt(most, slots);
}
END_TEST

START_TEST(frame_after_an_edit_bakes_just_the_dirty_chunk)
{
    cache_set_limits(service.cache, 16 * MIB, 8);
    g_autoptr(GArray) chunks = seen_from(40, 40);
    ck_assert_int_eq(show(chunks), chunks->len);
    edit((struct tile_pos){40, 40}, TILE_WALL, true);
    ck_assert_int_eq(show(chunks), 1);

    g_autoptr(GArray) nothing = seen_from(-500, 0);
    ck_assert_int_eq(show(nothing), 0);
}
END_TEST

START_TEST(frame_refused_by_a_full_queue_lets_go_of_its_chunks)
{
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(struct chunk_pos));
    chunks_list(cut, all);
    struct view_bake frame = {cut, .chunks = all, .done = note_frame};
    hold(service.bakers[ENCODING_PNG]);
    ck_assert(!images_bake_view(&service, &frame));
    sem_post(&gate);
    await_answers(1);
    ck_assert_fails(!frame.refused, frame.err, "the bake queue is full");

    cache_set_limits(service.cache, 0, 0);
    ck_assert_uint_eq(cache_stats(service.cache).entries, 0);
}
END_TEST

START_TEST(waiting_picture_holds_up_no_chunk_and_takes_no_slot)
{
    cache_set_limits(service.cache, 16 * MIB, 1);
    const struct picture picture = {{0, 0, 64, 64}, 64, 64, .layers = {{1}}};
    struct hash version = picture_version(cut, &picture);
    struct error err;
    struct cache_waiter waiter = {note_answer, .err = &err};
    hold(service.painters);
    ck_assert(
        !images_get_picture(&service, zone, &picture, (struct encoding){0}, version, &waiter));
    ck_assert_int_eq(fetch(0, 0), CACHE_MISS);
    sem_post(&gate);
    await_answers(1);
    bytes_release(waiter.content);

    ck_assert_int_eq(fetch(0, 0), CACHE_HIT);
    ck_assert(images_get_picture(&service, zone, &picture, (struct encoding){0}, version, &waiter));
    bytes_release(waiter.content);

    images_forget(&service, "cav");
    ck_assert_uint_eq(cache_stats(service.cache).entries, 1);
    images_forget(&service, "cave");
    ck_assert_uint_eq(cache_stats(service.cache).bytes, 0);
}
END_TEST

START_TEST(waiting_webp_bake_holds_up_no_png)
{
    struct error err;
    struct cache_waiter waiter = {note_answer, .err = &err};
    struct encoding webp = {ENCODING_WEBP, DEFAULT_WEBP_QUALITY};
    hold(service.bakers[ENCODING_WEBP]);
    ck_assert(!images_get_chunk(&service, cut, webp, (struct chunk_pos){0, 0}, &waiter));
    ck_assert_int_eq(fetch(0, 0), CACHE_MISS);
    ck_assert_int_eq(fetch(0, 0), CACHE_HIT);
    sem_post(&gate);
    await_answers(1);
    ck_assert_mem_eq(waiter.content->data + 8, "WEBP", 4);
    bytes_release(waiter.content);
}
END_TEST

static atomic_bool gone;

/* A worker asks this as it takes a job up, and between a picture's bands. The client is there the
 * first time, and the worker then waits at the gate. */
static bool leaves_once_begun(const struct cache_waiter *waiter)
{
    (void)waiter;
    if (gone)
        return true;
    wait_at_gate(NULL, NULL);
    return false;
}

START_TEST(clients_that_leave_in_mid_bake_cost_only_that_bake)
{
    struct request begun, queued, shared, staying;
    const struct chunk_pos chunks[] = {{0, 0}, {1, 0}, {2, 0}};
    struct request *leaving[] = {&begun, &queued, &shared};
    gone = false;
    for (int i = 0; i < 3; i++) {
        leaving[i]->waiter =
            (struct cache_waiter){note_answer, .err = &leaving[i]->err, leaves_once_begun};
        images_get_chunk(&service, cut, (struct encoding){0}, chunks[i], &leaving[i]->waiter);
    }
    ask(&staying, chunks[2]);
    sem_wait(&arrived);
    gone = true;
    sem_post(&gate);
    await_answers(4);

    ck_assert_int_eq(bakes(), 2);
    ck_assert_uint_eq(service.counters.dropped_jobs, 1);
    ck_assert_int_eq(queued.err.kind, ERROR_DESERTED);
    assert_shows(&staying, zone, chunks[2]);
    bytes_release(begun.waiter.content);
    bytes_release(shared.waiter.content);
    ck_assert_int_eq(fetch(0, 0), CACHE_HIT);
    ck_assert_int_eq(fetch(1, 0), CACHE_MISS);
}
END_TEST

static void ask_for_picture(struct request *request, int side, struct encoding encoding)
{
    const struct picture picture = {{0, 0, side, side}, side, side, .layers = {{1}}};
    request->waiter.done = note_answer;
    request->waiter.err = &request->err;
    ck_assert(!images_get_picture(&service, zone, &picture, encoding,
                                  picture_version(cut, &picture), &request->waiter));
}

START_TEST(large_picture_holds_up_no_small_one_and_is_dropped_between_bands)
{
    struct request large = {.waiter.has_left = leaves_once_begun}, small = {0};
    gone = false;
    ask_for_picture(&large, 2048, (struct encoding){_i, DEFAULT_WEBP_QUALITY});
    sem_wait(&arrived);
    ask_for_picture(&small, 200, (struct encoding){0});
    await_answers(1);
    ck_assert_ptr_nonnull(small.waiter.content);
    bytes_release(small.waiter.content);

    gone = true;
    sem_post(&gate);
    await_answers(1);
    ck_assert_int_eq(large.err.kind, ERROR_DESERTED);
    ck_assert_uint_eq(service.counters.pictures, 1);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, hundred_edits_to_a_chunk_cost_one_bake);
    tcase_add_test(tests, hundred_concurrent_requests_cause_one_bake);
    tcase_add_loop_test(tests, bake_that_races_an_edit_is_not_served_as_fresh, 0, 4);
    tcase_add_test(tests, full_queue_refuses_a_new_bake_but_not_a_hit_or_a_shared_one);
    tcase_add_loop_test(tests, still_camera_bakes_only_what_has_no_slot, 0, G_N_ELEMENTS(pools));
    tcase_add_test(tests, frame_after_an_edit_bakes_just_the_dirty_chunk);
    tcase_add_test(tests, frame_refused_by_a_full_queue_lets_go_of_its_chunks);
    tcase_add_test(tests, clients_that_leave_in_mid_bake_cost_only_that_bake);
    tcase_add_loop_test(tests, large_picture_holds_up_no_small_one_and_is_dropped_between_bands, 0,
                        ENCODING_KINDS);
    tcase_add_test(tests, waiting_webp_bake_holds_up_no_png);
    tcase_add_test(tests, waiting_picture_holds_up_no_chunk_and_takes_no_slot);
}
