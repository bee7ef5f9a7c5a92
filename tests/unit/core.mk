# Tests of the modules that src/core.mk lists.
libtest_a_SOURCES += tests/unit/shape_checks.h

check_PROGRAMS += tests/unit/art_test
tests_unit_art_test_LDADD = $(TEST_LIBS)
check_PROGRAMS += tests/unit/cache_test
tests_unit_cache_test_LDADD = $(TEST_LIBS)
check_PROGRAMS += tests/unit/chunks_test
tests_unit_chunks_test_LDADD = $(TEST_LIBS)
check_PROGRAMS += tests/unit/edits_test
tests_unit_edits_test_LDADD = $(TEST_LIBS)
check_PROGRAMS += tests/unit/geometry_test
tests_unit_geometry_test_LDADD = $(TEST_LIBS)
check_PROGRAMS += tests/unit/grid_test
tests_unit_grid_test_LDADD = $(TEST_LIBS)
check_PROGRAMS += tests/unit/images_test
tests_unit_images_test_LDADD = $(TEST_LIBS)
check_PROGRAMS += tests/unit/json_test
tests_unit_json_test_LDADD = $(TEST_LIBS)
check_PROGRAMS += tests/unit/sprite_test
tests_unit_sprite_test_LDADD = $(TEST_LIBS)
check_PROGRAMS += tests/unit/zone_test
tests_unit_zone_test_LDADD = $(TEST_LIBS)
