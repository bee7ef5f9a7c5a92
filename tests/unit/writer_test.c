/* Writes that share a commit, and those that must not wait for each other. The writer is held at a
 * gate while they queue up. */
#include <glib/gstdio.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/resource.h>

#include "formats/biome/biome_file.h"
#include "runner.h"
#include "service/parts.h"
#include "service/writer.h"

enum { FLOOR = 1, WALL = 2 };

static GPtrArray *biomes;
static char *folder;
static struct store *store;
static struct service *service;
static struct error err;

static GPtrArray *queued;
static sem_t arrived, gate, finished;
static bool is_held;

static void start_service(void)
{
    store = store_open(&(struct store_options){.folder = folder}, &err);
    ck_assert_msg(store, "%s", err.message);
    const struct service_options options = {16, 1, 1, MIB, .zone_memory = 64 * MIB, .history = 100};
    service = service_new(&options, store, biomes, &err);
    ck_assert_msg(service, "%s", err.message);
}

static void stop_service(void)
{
    service_free(service);
    store_close(store);
}

static void wait_at_gate(struct write *write)
{
    write_free(write);
    bool holds = is_held = writer_is_this_thread(service->writer);
    sem_post(&arrived);
    if (holds)
        sem_wait(&gate);
}

static void free_write(void *write)
{
    write_free(write);
}

static void set_up(void)
{
    biomes = biomes_load(NULL, &err);
    folder = g_dir_make_tmp("isobake-test-XXXXXX", NULL);
    queued = g_ptr_array_new_with_free_func(free_write);
    sem_init(&arrived, 0, 0);
    sem_init(&gate, 0, 0);
    sem_init(&finished, 0, 0);
    start_service();
}

static void tear_down(void)
{
    g_ptr_array_unref(queued);
    stop_service();
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_remove(path);
    }
    g_rmdir(folder);
    g_free(folder);
    g_ptr_array_unref(biomes);
}

static void note_finished(struct write *write)
{
    (void)write;
    sem_post(&finished);
}

static const struct outcome *queue(struct write *write)
{
    write->done = note_finished;
    g_ptr_array_add(queued, write);
    ck_assert(write_submit(service, write, &err));
    return &write->outcome;
}

static void perform(struct write *write)
{
    ck_assert_msg(write_perform(service, write, &err), "%s", err.message);
    write_free(write);
}

static struct write *upload(const char *name, int side)
{
    struct write *write = write_new(WRITE_UPLOAD, name, NULL);
    write->zone = zone_new_in_biome(side, side, biomes->pdata[0], &err);
    return write;
}

static struct write *edit(const char *name, int x, uint32_t code, int64_t if_revision)
{
    struct write *write = write_new(WRITE_EDIT, name, NULL);
    struct tile_choice tile = {true, .code = code};
    struct edit one = {
        {x, 0, 1, 1}, .layer_index = -1, .tiles = {1, .list = g_memdup2(&tile, sizeof tile)}};
    write->batch = (struct edit_batch){g_memdup2(&one, sizeof one), 1, .bare = true};
    write->guard.revision = if_revision;
    return write;
}

static struct write *draft_of(const char *live, const char *name)
{
    struct write *write = write_new(WRITE_DRAFT, name, NULL);
    write->zone = zones_acquire(service->zones, live);
    return write;
}

/* Holds the writer, and gives the number of commits so far. */
static uint64_t close_gate(void)
{
    /* On a busy machine, even this write may seem slow enough to be finished elsewhere. */
    for (is_held = false; !is_held; sem_wait(&arrived)) {
        struct write *blocker = write_new(WRITE_DELETE, "absent", NULL);
        blocker->done = wait_at_gate;
        ck_assert(write_submit(service, blocker, &err));
    }
    return service->counters.commits;
}

static void await_prepared(size_t proposals)
{
    while (writer_backlog(service->writer) < proposals)
        g_thread_yield();
}

static void open_gate(void)
{
    sem_post(&gate);
    for (guint i = 0; i < queued->len; i++)
        sem_wait(&finished);
}

static uint32_t cell_at(const char *name, int x)
{
    const struct zone *zone = zones_acquire(service->zones, name);
    uint32_t cell = grid_get(zone->layers[0].grid, (struct tile_pos){x, 0});
    zone_release(zone);
    return cell;
}

START_TEST(a_zone_keeps_its_order_and_its_edits_share_a_commit)
{
    uint64_t commits = close_gate();
    queue(upload("a", 4));
    const struct outcome *first = queue(edit("a", 0, WALL, 1));
    const struct outcome *stale = queue(edit("a", 0, FLOOR, 1));
    const struct outcome *same = queue(edit("a", 0, WALL, -1));
    const struct outcome *outside = queue(edit("a", 4, WALL, -1));
    const struct outcome *second = queue(edit("a", 1, WALL, 2));
    queue(write_new(WRITE_DELETE, "a", NULL));
    const struct outcome *late = queue(edit("a", 0, WALL, -1));
    const struct outcome *again = queue(upload("a", 8));
    queue(edit("a", 7, FLOOR, 5));
    open_gate();

    ck_assert_uint_eq(service->counters.commits - commits, 5);
    ck_assert(first->revision == 2 && second->revision == 3);
    ck_assert_int_eq(stale->err.kind, ERROR_CONFLICT);
    ck_assert(same->changed == 0 && same->revision == 2);
    ck_assert_int_eq(outside->err.kind, ERROR_INVALID);
    ck_assert_int_eq(late->err.kind, ERROR_NOT_FOUND);
    ck_assert(again->created && again->revision == 5);

    stop_service();
    start_service();
    ck_assert_int_eq(zones_revision(service->zones, "a"), 6);
    ck_assert_uint_eq(cell_at("a", 0), 0);
    ck_assert_uint_eq(cell_at("a", 7), FLOOR);
}
END_TEST

START_TEST(zones_are_prepared_without_the_writer_and_share_a_commit)
{
    perform(upload("a", 4));
    uint64_t commits = close_gate();
    queue(upload("large", 512));
    queue(upload("b", 4));
    queue(edit("a", 0, WALL, -1));
    await_prepared(3);
    ck_assert_int_eq(zones_revision(service->zones, "large"), 0);
    open_gate();
    ck_assert_uint_eq(service->counters.commits - commits, 1);
    ck_assert_int_eq(zones_revision(service->zones, "large"), 1);
}
END_TEST

static bool hold_store(void *context, const struct record *record, struct error *error)
{
    (void)context, (void)record, (void)error;
    sem_post(&arrived);
    sem_wait(&gate);
    return true;
}

static void *read_history_slowly(void *zone)
{
    struct error unused;
    store_read_history(store, zone, 1, 1, hold_store, NULL, &unused);
    return NULL;
}

/* A revert reads the store as it is prepared, so the gate holds it there. */
START_TEST(a_write_that_is_slow_to_prepare_holds_up_its_own_zone_alone)
{
    perform(upload("slow", 512));
    perform(edit("slow", 0, WALL, -1));
    pthread_t reader = thread_start(read_history_slowly, "slow");
    sem_wait(&arrived);
    struct write *revert = write_new(WRITE_REVERT, "slow", NULL);
    revert->revision = 1;
    queue(revert);
    const struct outcome *behind = queue(edit("slow", 1, WALL, -1));

    perform(upload("other", 8));
    perform(edit("other", 0, WALL, -1));
    ck_assert_int_eq(zones_revision(service->zones, "slow"), 2);
    open_gate();
    pthread_join(reader, NULL);
    ck_assert_int_eq(behind->revision, 4);
    ck_assert(cell_at("slow", 0) == 0 && cell_at("slow", 1) == WALL);
}
END_TEST

START_TEST(deletions_share_no_commit_with_other_writes)
{
    perform(upload("a", 4));
    uint64_t commits = close_gate();
    queue(write_new(WRITE_DELETE, "a", NULL));
    queue(upload("b", 4));
    await_prepared(2);
    open_gate();
    ck_assert_uint_eq(service->counters.commits - commits, 2);
}
END_TEST

START_TEST(a_proposal_whose_base_has_moved_is_prepared_again)
{
    perform(upload("live", 4));
    perform(draft_of("live", "draft"));
    close_gate();
    queue(edit("draft", 1, WALL, -1));
    await_prepared(1);
    const struct outcome *published = queue(write_new(WRITE_PUBLISH, "draft", NULL));
    await_prepared(2);
    open_gate();
    ck_assert(published->changed == 1 && published->draft_revision == 3);
    ck_assert_uint_eq(cell_at("live", 1), WALL);
}
END_TEST

START_TEST(a_biome_is_not_deleted_under_a_zone_that_is_on_its_way)
{
    struct write *store_ice = write_new(WRITE_BIOME, "ice", NULL);
    const struct biome *model = biomes->pdata[0];
    struct biome *ice = biome_new("ice", model->art, model->source);
    store_ice->biome = biome_retain(ice);
    perform(store_ice);
    struct write *creation = write_new(WRITE_UPLOAD, "a", NULL);
    creation->zone = zone_new_in_biome(4, 4, ice, &err);
    biome_release(ice);

    close_gate();
    struct write *race[] = {creation, write_new(WRITE_DELETE_BIOME, "ice", NULL)};
    const struct outcome *winner = queue(race[_i]);
    await_prepared(1);
    const struct outcome *loser = queue(race[1 - _i]);
    await_prepared(2);
    open_gate();
    ck_assert_int_eq(winner->err.kind, ERROR_NONE);
    ck_assert_int_eq(loser->err.kind, _i == 0 ? ERROR_CONFLICT : ERROR_INVALID);
}
END_TEST

START_TEST(the_memory_limit_counts_writes_that_are_not_yet_committed)
{
    perform(upload("a", 64));
    service->options.zone_memory = zones_totals(service->zones).bytes * 5 / 2;
    close_gate();
    const struct outcome *second = queue(upload("b", 64));
    await_prepared(1);
    const struct outcome *third = queue(upload("c", 64));
    await_prepared(2);
    open_gate();
    ck_assert_int_eq(second->err.kind, ERROR_NONE);
    ck_assert_int_eq(third->err.kind, ERROR_FULL);
    perform(write_new(WRITE_DELETE, "a", NULL));
    perform(upload("c", 64));
}
END_TEST

START_TEST(a_failed_commit_publishes_nothing_and_fails_its_whole_group)
{
    close_gate();
    const struct outcome *creation = queue(upload("a", 4));
    const struct outcome *refused = queue(edit("b", 0, WALL, -1));
    await_prepared(2);

    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){0, usual.rlim_max});
    open_gate();
    setrlimit(RLIMIT_FSIZE, &usual);

    ck_assert_int_eq(creation->err.kind, ERROR_FULL);
    ck_assert_int_eq(refused->err.kind, ERROR_FULL);
    ck_assert_int_eq(zones_revision(service->zones, "a"), 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_zone_keeps_its_order_and_its_edits_share_a_commit);
    tcase_add_test(tests, zones_are_prepared_without_the_writer_and_share_a_commit);
    tcase_add_test(tests, a_write_that_is_slow_to_prepare_holds_up_its_own_zone_alone);
    tcase_add_test(tests, deletions_share_no_commit_with_other_writes);
    tcase_add_test(tests, a_proposal_whose_base_has_moved_is_prepared_again);
    tcase_add_loop_test(tests, a_biome_is_not_deleted_under_a_zone_that_is_on_its_way, 0, 2);
    tcase_add_test(tests, the_memory_limit_counts_writes_that_are_not_yet_committed);
    tcase_add_test(tests, a_failed_commit_publishes_nothing_and_fails_its_whole_group);
}
