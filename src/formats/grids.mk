libisobake_a_SOURCES += \
	src/formats/grids.h src/formats/grids_csv.c src/formats/grids_read.c src/formats/grids_write.c \
	src/formats/paths.c src/formats/paths.h \
	src/formats/zone_file.c src/formats/zone_file.h \
	src/cli/gather.c src/cli/gather.h \
	src/cli/push.c \
	src/cli/push_upload.c src/cli/push_upload.h \
	src/cli/push_watch.c src/cli/push_watch.h

check_PROGRAMS += tests/unit/grids_test tests/unit/paths_test
tests_unit_grids_test_LDADD = $(TEST_LIBS)
tests_unit_paths_test_LDADD = $(TEST_LIBS)
