libisobake_a_SOURCES += \
	src/formats/tiled/catalogue.c \
	src/formats/tiled/catalogue.h \
	src/formats/tiled/cells.c \
	src/formats/tiled/cells.h \
	src/formats/tiled/document.c \
	src/formats/tiled/document.h \
	src/formats/tiled/element.c \
	src/formats/tiled/element.h \
	src/formats/tiled/export.c \
	src/formats/tiled/export.h \
	src/formats/tiled/export_biome.c \
	src/formats/tiled/export_source.c \
	src/formats/tiled/import.c \
	src/formats/tiled/layers.c \
	src/formats/tiled/layers.h \
	src/formats/tiled/objects.c \
	src/formats/tiled/objects.h \
	src/formats/tiled/pictures.c \
	src/formats/tiled/pictures.h \
	src/formats/tiled/sources.c \
	src/formats/tiled/sources.h \
	src/formats/tiled/syntax.h \
	src/formats/tiled/syntax_tmj.c \
	src/formats/tiled/syntax_tmx.c \
	src/formats/tiled/tiled.h \
	src/formats/tiled/tileset.c \
	src/formats/tiled/tileset.h \
	src/world/resample.c \
	src/world/resample.h

check_PROGRAMS += tests/unit/resample_test
tests_unit_resample_test_LDADD = $(TEST_LIBS)

# Built by ./dev fuzz, with clang.
EXTRA_PROGRAMS += tests/fuzz/readers_fuzz
tests_fuzz_readers_fuzz_LDFLAGS = $(AM_LDFLAGS) -fsanitize=fuzzer
EXTRA_DIST += tests/fuzz/seeds
