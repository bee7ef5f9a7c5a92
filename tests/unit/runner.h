/* Each unit test program is one file that defines this; runner.c has its main(). */
#ifndef ISOBAKE_TESTS_RUNNER_H
#define ISOBAKE_TESTS_RUNNER_H

#include <check.h>
#include <string.h>

/* Check has a deprecated macro with the name of the function in base/error.h. */
#undef fail

/* Adds the program's tests to `tests`. */
void add_tests(TCase *tests);

/* Asserts that `call` failed, with a message in `err` that contains `text`. */
#define ck_assert_fails(call, err, text)                                                        \
    do {                                                                                        \
        ck_assert_msg(!(call), "%s succeeded", #call);                                          \
        ck_assert_msg(strstr((err).message, text), "\"%s\" lacks \"%s\"", (err).message, text); \
    } while (0)

#endif
