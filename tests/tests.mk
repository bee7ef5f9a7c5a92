# A unit test is a Check program: one file of tests, linked with the runner and the fixtures.
LDADD = libtest.a $(PROGRAM_LIBS) $(CHECK_LIBS)
TESTS = $(check_PROGRAMS)
check_PROGRAMS = \
	tests/unit/art_test \
	tests/unit/atlas_test \
	tests/unit/bake_test \
	tests/unit/biome_test \
	tests/unit/built_in_art_test \
	tests/unit/cache_test \
	tests/unit/chunks_test \
	tests/unit/edits_test \
	tests/unit/geometry_test \
	tests/unit/grid_test \
	tests/unit/grids_test \
	tests/unit/images_test \
	tests/unit/import_test \
	tests/unit/json_test \
	tests/unit/merge_test \
	tests/unit/openapi_test \
	tests/unit/paths_test \
	tests/unit/picture_test \
	tests/unit/png_writer_test \
	tests/unit/pool_test \
	tests/unit/projection_test \
	tests/unit/resample_test \
	tests/unit/settings_test \
	tests/unit/shelf_test \
	tests/unit/snapshot_test \
	tests/unit/sprite_test \
	tests/unit/store_test \
	tests/unit/view_test \
	tests/unit/writer_test \
	tests/unit/zone_test

check_LIBRARIES = libtest.a
# Only the ThreadSanitizer build links it.
EXTRA_libtest_a_SOURCES = tests/tsan_glib.c
libtest_a_SOURCES = \
	tests/unit/random_scene.c tests/unit/random_scene.h \
	tests/unit/reference.c tests/unit/reference.h \
	tests/unit/runner.c tests/unit/runner.h \
	tests/unit/shape_checks.h

# Built by ./dev bench and ./dev fuzz.
EXTRA_PROGRAMS = tests/bench/libpng_peer tests/fuzz/readers_fuzz
tests_bench_libpng_peer_LDADD = $(PROGRAM_LIBS)
tests_fuzz_readers_fuzz_LDADD = $(PROGRAM_LIBS)
tests_fuzz_readers_fuzz_LDFLAGS = $(AM_LDFLAGS) -fsanitize=fuzzer

EXTRA_DIST += tests/.npmrc tests/bench tests/culling.json tests/projections.json \
	tests/e2e tests/example tests/fuzz/seeds tests/lint \
	tests/package.json tests/package-lock.json tests/postgres.sh tests/run.sh \
	tests/endurance tests/package.sh

# These two serve ./dev.
.PHONY: list-tests tidy
list-tests:
	@echo $(TESTS)
# With its default of 225,000 nodes a function, the analyser alone takes a quarter of CI.
tidy:
	printf '$(srcdir)/%s\n' $(FILES) | xargs -I % -P `nproc` \
		clang-tidy --quiet % -- $(DEFS) $(AM_CPPFLAGS) -std=c11 \
		-Xclang -analyzer-config -Xclang max-nodes=25000
