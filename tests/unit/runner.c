#include "runner.h"

#include <stdlib.h>

#include "formats/json.h"

int main(int argc, char **argv)
{
    (void)argc;
    json_setup();

    TCase *tests = tcase_create("tests");
    tcase_set_timeout(tests, 120); /* against hangs, not slowness */
    add_tests(tests);
    Suite *suite = suite_create(argv[0]);
    suite_add_tcase(suite, tests);

    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
