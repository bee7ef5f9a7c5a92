libisobake_a_SOURCES += \
	src/formats/biome/biome_file.c \
	src/formats/biome/biome_file.h \
	src/formats/biome/biome_folder.c \
	src/formats/biome/look.c \
	src/formats/biome/look.h \
	src/formats/biome/paint.c \
	src/formats/biome/paint.h \
	src/formats/biome/patterns.c \
	src/formats/biome/patterns.h \
	src/formats/biome/shapes.c \
	src/formats/biome/shapes.h \
	src/formats/biome/tile_sprite.c \
	src/formats/biome/tile_sprite.h \
	src/world/demo.c \
	src/world/demo.h \
	src/world/noise.c \
	src/world/noise.h

EMBEDDED += conf/biomes/desert.json conf/biomes/dungeon.json conf/biomes/forest.json

check_PROGRAMS += tests/unit/biome_test tests/unit/built_in_art_test
tests_unit_biome_test_LDADD = $(TEST_LIBS)
tests_unit_built_in_art_test_LDADD = $(TEST_LIBS)
