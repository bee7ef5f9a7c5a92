libisobake_a_SOURCES += \
	src/formats/png/alpha.c \
	src/formats/png/alpha.h \
	src/formats/png/huffman.c \
	src/formats/png/huffman.h \
	src/formats/png/matcher.c \
	src/formats/png/matcher.h \
	src/formats/png/png_band.c \
	src/formats/png/png_band.h \
	src/formats/png/png_image.c \
	src/formats/png/png_image.h \
	src/formats/png/png_writer.c \
	src/formats/png/png_writer.h \
	src/render/bake.c \
	src/render/bake.h \
	src/render/band.c \
	src/render/band.h \
	src/render/blend.c \
	src/render/blend.h \
	src/render/borders.c \
	src/render/borders.h \
	src/render/canvas.c \
	src/render/canvas.h \
	src/render/picture.c \
	src/render/picture.h \
	src/render/picture_write.c \
	src/render/scale.c \
	src/render/scale.h

libtest_a_SOURCES += \
	tests/unit/random_scene.c tests/unit/random_scene.h \
	tests/unit/reference.c tests/unit/reference.h
check_PROGRAMS += tests/unit/bake_test tests/unit/picture_test tests/unit/png_writer_test
tests_unit_bake_test_LDADD = $(TEST_LIBS)
tests_unit_picture_test_LDADD = $(TEST_LIBS)
tests_unit_png_writer_test_LDADD = $(TEST_LIBS)

libisobake_a_SOURCES += src/cli/render.c

# Built by ./dev bench.
EXTRA_PROGRAMS += tests/bench/bake_bench
EXTRA_DIST += tests/bench
