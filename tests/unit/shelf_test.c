/* Values that are shared by their content. */
#include "base/shelf.h"
#include "runner.h"

enum { THREADS = 4, ROUNDS = 20000 };

static const struct hash NAME = {1, 2};

static void count_free(void *count)
{
    g_atomic_int_inc((int *)count);
}

START_TEST(second_of_one_name_gives_way_to_the_first)
{
    int first_freed = 0, second_freed = 0;
    struct shelf *shelf = shelf_new();
    struct share *first = shelf_put(shelf, NAME, share_new(&first_freed, 0, count_free));
    ck_assert_ptr_eq(shelf_put(shelf, NAME, share_new(&second_freed, 0, count_free)), first);
    ck_assert_int_eq(second_freed, 1);
    ck_assert_ptr_null(shelf_find(shelf, shelf_name("other", NAME)));

    share_release(first);
    ck_assert_int_eq(first_freed, 0);
    share_release(first);
    ck_assert_int_eq(first_freed, 1);
    ck_assert_ptr_null(shelf_find(shelf, NAME));
    shelf_release(shelf);
}
END_TEST

START_TEST(part_outlives_its_shelf_for_as_long_as_its_whole)
{
    int freed = 0;
    struct shelf *shelf = shelf_new();
    struct share *whole = share_new(&freed, 0, count_free);
    share_add_part(whole, shelf_put(shelf, NAME, share_new(&freed, 0, count_free)));
    shelf_release(shelf);
    ck_assert_int_eq(freed, 0);
    share_release(whole);
    ck_assert_int_eq(freed, 2);
}
END_TEST

struct crowd {
    struct shelf *shelf;
    int freed;
};

static void *put_and_release(void *context)
{
    struct crowd *crowd = context;
    for (int i = 0; i < ROUNDS; i++)
        share_release(shelf_put(crowd->shelf, NAME, share_new(&crowd->freed, 0, count_free)));
    return NULL;
}

START_TEST(value_that_is_being_freed_is_never_handed_out)
{
    struct crowd crowd = {shelf_new(), 0};
    GThread *threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        threads[i] = g_thread_new("owner", put_and_release, &crowd);
    for (int i = 0; i < THREADS; i++)
        g_thread_join(threads[i]);
    ck_assert_int_eq(crowd.freed, THREADS * ROUNDS);
    shelf_release(crowd.shelf);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, second_of_one_name_gives_way_to_the_first);
    tcase_add_test(tests, part_outlives_its_shelf_for_as_long_as_its_whole);
    tcase_add_test(tests, value_that_is_being_freed_is_never_handed_out);
}
