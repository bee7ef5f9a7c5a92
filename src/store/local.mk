libisobake_a_SOURCES += \
	src/store/backup.c src/store/backup.h \
	src/store/database.c src/store/database.h \
	src/store/files.c src/store/files.h \
	src/store/postgres.h \
	src/store/records.c src/store/records.h \
	src/store/schema.c src/store/schema.h \
	src/store/sql.c src/store/sql.h \
	src/store/sqlite.c src/store/sqlite.h \
	src/store/store.c src/store/store.h \
	src/cli/backup.c

if HAVE_POSTGRESQL
libisobake_a_SOURCES += \
	src/store/postgres.c \
	src/store/postgres_link.c src/store/postgres_link.h \
	src/store/postgres_listener.c src/store/postgres_listener.h
else
libisobake_a_SOURCES += src/store/postgres_absent.c
endif

check_PROGRAMS += tests/unit/snapshot_test tests/unit/store_test tests/unit/writer_test
tests_unit_snapshot_test_LDADD = $(TEST_LIBS)
tests_unit_writer_test_LDADD = $(TEST_LIBS)
tests_unit_store_test_LDADD = $(TEST_LIBS)

EXTRA_DIST += tests/postgres.sh

recipedir = $(pkgdatadir)
dist_recipe_DATA = conf/isobake.vcl conf/nginx.conf
