/* Worker pools. A gate holds a job in place, so that what waits behind it is certain. */
#include <semaphore.h>

#include "base/pool.h"
#include "runner.h"

static sem_t started, gate;

static void hold(void *argument, void *scratch)
{
    (void)argument, (void)scratch;
    sem_post(&started);
    sem_wait(&gate);
}

static void count(void *runs, void *scratch)
{
    (void)scratch;
    ++*(int *)runs;
    sem_post(&started);
}

START_TEST(small_job_passes_large_ones_whose_queue_is_full)
{
    sem_init(&started, 0, 0);
    sem_init(&gate, 0, 0);
    struct pool *pool =
        pool_new(&(struct pool_options){"test", 1, 1, .large_threads = 1, .large_cost = 100});
    int large_runs = 0;
    int small_runs = 0;
    ck_assert(pool_submit(pool_for(pool, 100), hold, NULL));
    sem_wait(&started);
    ck_assert(pool_submit(pool_for(pool, 500), count, &large_runs));
    ck_assert(!pool_submit(pool_for(pool, 100), count, &large_runs));

    ck_assert(pool_submit(pool_for(pool, 99), count, &small_runs));
    sem_wait(&started);
    ck_assert_int_eq(small_runs, 1);
    ck_assert_uint_eq(pool_queued(pool_for(pool, 100)), 1);

    sem_post(&gate);
    pool_free(pool);
    ck_assert_int_eq(large_runs, 1);
}
END_TEST

START_TEST(pool_with_one_lane_takes_any_job)
{
    struct pool *pool = pool_new(&(struct pool_options){"test", 1, .queue_limit = 1});
    ck_assert_ptr_eq(pool_for(pool, SIZE_MAX), pool);
    pool_free(pool);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, small_job_passes_large_ones_whose_queue_is_full);
    tcase_add_test(tests, pool_with_one_lane_takes_any_job);
}
