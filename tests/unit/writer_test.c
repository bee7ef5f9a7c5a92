/* Writes that share a commit. The writer is held at a gate while they queue up. */
#include <glib/gstdio.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/resource.h>

#include "formats/biome/biome_file.h"
#include "runner.h"
#include "service/writer.h"

enum { FLOOR = 1, WALL = 2 };

static GPtrArray *biomes;
static char *folder;
static struct store *store;
static struct service *service;
static struct error err;

static GPtrArray *queued;
static sem_t arrived, gate, finished;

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
    sem_post(&arrived);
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

    struct write *blocker = write_new(WRITE_DELETE, "absent", NULL);
    blocker->done = wait_at_gate;
    ck_assert(writer_submit(service->writer, blocker, &err));
    sem_wait(&arrived);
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

static const struct write *queue(struct write *write)
{
    write->done = note_finished;
    g_ptr_array_add(queued, write);
    ck_assert(writer_submit(service->writer, write, &err));
    return write;
}

static const struct write *queue_zone(const char *name, int side)
{
    struct write *write = write_new(WRITE_ZONE, name, NULL);
    write_set_zone(write, service, zone_new_in_biome(side, side, biomes->pdata[0], &err));
    return queue(write);
}

static const struct write *queue_edit(struct tile_rect area, uint32_t code, int64_t if_revision)
{
    struct write *write = write_new(WRITE_EDIT, "a", NULL);
    struct edit edit = {area, .layer_index = -1, .tile.code = code};
    write->batch = (struct edit_batch){g_memdup2(&edit, sizeof edit), 1, true, if_revision};
    return queue(write);
}

static void open_gate(void)
{
    sem_post(&gate);
    for (guint i = 0; i < queued->len; i++)
        sem_wait(&finished);
}

static uint32_t cell_at(int x, int y)
{
    const struct zone *zone = zones_acquire(service->zones, "a");
    uint32_t cell = grid_get(zone->layers[0].grid, (struct tile_pos){x, y});
    zone_release(zone);
    return cell;
}

START_TEST(each_write_of_a_commit_sees_those_before_it)
{
    const struct tile_rect corner = {0, 0, 1, 1};
    queue_zone("a", 4);
    const struct write *first = queue_edit(corner, WALL, 1);
    const struct write *stale = queue_edit(corner, FLOOR, 1);
    const struct write *same = queue_edit(corner, WALL, -1);
    const struct write *outside = queue_edit((struct tile_rect){4, 0, 1, 1}, WALL, -1);
    queue(write_new(WRITE_DELETE, "a", NULL));
    const struct write *late = queue_edit(corner, WALL, -1);
    const struct write *again = queue_zone("a", 8);
    queue_edit((struct tile_rect){7, 7, 1, 1}, FLOOR, 4);
    open_gate();

    ck_assert_uint_eq(service->counters.commits, 1);
    ck_assert_int_eq(edition_zone(first->result)->revision, 2);
    ck_assert_int_eq(stale->err.kind, ERROR_CONFLICT);
    ck_assert(same->changed == 0 && edition_zone(same->result)->revision == 2);
    ck_assert_int_eq(outside->err.kind, ERROR_INVALID);
    ck_assert_int_eq(late->err.kind, ERROR_NOT_FOUND);
    ck_assert(again->created && edition_zone(again->result)->revision == 4);

    stop_service();
    start_service();
    ck_assert_int_eq(zones_revision(service->zones, "a"), 5);
    ck_assert_uint_eq(cell_at(0, 0), 0);
    ck_assert_uint_eq(cell_at(7, 7), FLOOR);
}
END_TEST

START_TEST(large_writes_are_not_held_together)
{
    queue_zone("a", 1024);
    const struct write *small = queue_edit((struct tile_rect){0, 0, 1, 1}, WALL, -1);
    open_gate();
    ck_assert_uint_eq(service->counters.commits, 2);
    ck_assert_int_eq(edition_zone(small->result)->revision, 2);
}
END_TEST

START_TEST(the_memory_limit_counts_writes_that_are_not_yet_committed)
{
    service->options.zone_memory = zones_charge(queue_zone("a", 64)->zone) * 5 / 2;
    const struct write *second = queue_zone("b", 64);
    const struct write *third = queue_zone("c", 64);
    queue(write_new(WRITE_DELETE, "a", NULL));
    const struct write *fourth = queue_zone("d", 64);
    open_gate();
    ck_assert_int_eq(second->err.kind, ERROR_NONE);
    ck_assert_int_eq(third->err.kind, ERROR_FULL);
    ck_assert_int_eq(fourth->err.kind, ERROR_NONE);
}
END_TEST

START_TEST(a_failed_commit_publishes_nothing_and_fails_its_whole_group)
{
    const struct write *creation = queue_zone("a", 4);
    const struct write *stale = queue_edit((struct tile_rect){0, 0, 1, 1}, WALL, 7);

    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){0, usual.rlim_max});
    open_gate();
    setrlimit(RLIMIT_FSIZE, &usual);

    ck_assert_int_eq(creation->err.kind, ERROR_FULL);
    ck_assert_int_eq(stale->err.kind, ERROR_FULL);
    ck_assert_int_eq(zones_revision(service->zones, "a"), 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, each_write_of_a_commit_sees_those_before_it);
    tcase_add_test(tests, large_writes_are_not_held_together);
    tcase_add_test(tests, the_memory_limit_counts_writes_that_are_not_yet_committed);
    tcase_add_test(tests, a_failed_commit_publishes_nothing_and_fails_its_whole_group);
}
