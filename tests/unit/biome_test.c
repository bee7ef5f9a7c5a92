/* Reading biome files. */
#include <glib/gstdio.h>

#include "formats/biome/biome_file.h"
#include "formats/biome/shapes.h"
#include "formats/encoding.h"
#include "formats/json.h"
#include "runner.h"
#include "shape_checks.h"

#define GREY "'colours': {'main': '#808080'}"

static struct error err;
static struct bundle *files;
static struct biome *biome;

static void set_up(void)
{
    files = bundle_new();
}

static void tear_down(void)
{
    biome_release(g_steal_pointer(&biome));
    bundle_release(files);
}

static void add_file(const char *path, struct bytes *content)
{
    bundle_add(files, path, content);
    bytes_release(content);
}

/* Each pixel's red and green are its x and y. */
static struct bytes *sheet(int width, int height)
{
    g_autofree struct image *image = image_new(width, height);
    for (int i = 0; i < width * height; i++)
        image->pixels[i] = (struct pixel){i % width, i / width, 0, 255};
    return image_encode(image, (struct encoding){0});
}

/* `text` has ' for ". */
static struct biome *read_text(const char *text)
{
    add_file("ice.json", bytes_take(g_strdelimit(g_strdup(text), "'", '"'), strlen(text)));
    return biome = biome_read("ice", files, &err);
}

static struct biome *read_tiles(const char *tiles)
{
    g_autofree char *text = g_strdup_printf("{'tiles': [%s]}", tiles);
    return read_text(text);
}

static const struct sprite *sprite_of(uint32_t code)
{
    ck_assert_msg(biome, "%s", err.message);
    return art_sprite(biome->art, code);
}

static void assert_pixel(uint32_t code, int x, int y, struct pixel expected)
{
    struct pixel found = pixel_at(sprite_of(code), x, y);
    ck_assert_mem_eq(&found, &expected, sizeof expected);
}

START_TEST(block_has_its_main_colour_on_top_and_shaded_sides)
{
    read_tiles("{'code': 255, 'name': 'slab', 'elevation': 20,"
               " 'colours': {'main': '#102030', 'side': '#c00000'}}");
    assert_rect(sprite_of(255)->rect, -31, -36, 62, 52);
    assert_pixel(255, 0, -20, (struct pixel){0x10, 0x20, 0x30, 255});
    ck_assert_int_lt(pixel_at(sprite_of(255), -10, 5).r, 0xc0);
    ck_assert_int_lt(pixel_at(sprite_of(255), 10, 5).r, pixel_at(sprite_of(255), -10, 5).r);
    ck_assert_int_eq(pixel_at(sprite_of(255), 10, 5).g, 0);
}
END_TEST

START_TEST(file_as_people_type_it_draws_the_same)
{
    read_text("\xef\xbb\xbf{'tiles': [\r\n"
              "{'code': 1, 'name': 'a', 'pattern': 'sand', 'colours': {'main': '#aabbcc'}},\r\n"
              "{'code': 2.0, 'name': 'b', 'pattern': 'Sand', 'colours': {'main': 'AABBCC'}},\r\n"
              "{'code': 3, 'name': 'c', 'pattern': 'SAND', 'colours': {'main': '#abc'}},\r\n"
              "{'code': 4, 'name': 'd', 'ground': 'A'}]}\r\n");
    for (uint32_t code = 2; code <= 4; code++)
        ck_assert(hash_equal(sprite_of(code)->hash, sprite_of(1)->hash));
}
END_TEST

static void append_drawn(GString *tiles, uint32_t code, const char *field, const char *name,
                         int elevation)
{
    g_string_append_printf(tiles, ", {'code': %u, 'name': '%s', '%s': '%s', 'elevation': %d, ",
                           code, name, field, name, elevation);
    g_string_append(tiles, "'ground': 'soil', " GREY "}");
}

START_TEST(every_shape_and_pattern_stays_opaque_and_on_its_tile_at_any_height)
{
    const int elevation = (int[]){0, 1, 17, 64}[_i];
    g_autoptr(GString) tiles = g_string_new("{'code': 1, 'name': 'soil', " GREY "}");
    uint32_t end = 2;
    for (const struct shape *shape = tile_shapes; shape->name; shape++)
        append_drawn(tiles, end++, "shape", shape->name, elevation);
    for (const struct pattern *pattern = tile_patterns; pattern->name; pattern++)
        append_drawn(tiles, end++, "pattern", pattern->name, elevation);
    read_tiles(tiles->str);
    for (uint32_t code = 2; code < end; code++)
        ck_assert(!sprite_of(code)->blends);
    assert_rect(bounds_rect(art_reach(biome->art)), -32, -16 - elevation, 64, 32 + elevation);
}
END_TEST

START_TEST(sprite_stands_on_the_bottom_corner_of_its_tile)
{
    add_file("Art/Sheet.png", sheet(100, 80));
    read_tiles(
        "{'code': 1, 'name': 'whole', 'sprite': 'Art/Sheet.png'},"
        "{'code': 2, 'name': 'rest', 'sprite': 'art\\\\sheet.PNG', 'region': {'x': 90}},"
        "{'code': 3, 'name': 'part', 'sprite': './Art/Sheet.png', 'offset': {'x': 5, 'y': -9},"
        " 'region': {'x': 10, 'y': 20, 'width': 30, 'height': 40}}");
    assert_rect(sprite_of(1)->rect, -50, -64, 100, 80);
    assert_rect(sprite_of(2)->rect, -5, -64, 10, 80);
    assert_rect(sprite_of(3)->rect, -10, -33, 30, 40);
    assert_pixel(2, -5, -64, (struct pixel){90, 0, 0, 255});
    assert_pixel(3, 19, 6, (struct pixel){39, 59, 0, 255});
}
END_TEST

START_TEST(translucent_sprite_is_blended_over_its_ground)
{
    g_autofree struct image *veil = image_new(2, 40);
    for (int i = 0; i < 80; i++)
        veil->pixels[i] = (struct pixel){51, 0, 0, 51};
    add_file("veil.png", image_encode(veil, (struct encoding){0}));
    read_tiles("{'code': 1, 'name': 'soil', 'colours': {'main': '#006400'}},"
               "{'code': 2, 'name': 'mist', 'sprite': 'veil.png', 'ground': 'soil'}");
    assert_pixel(2, 0, 0, (struct pixel){51, 80, 0, 255});
    assert_pixel(2, 0, -24, (struct pixel){51, 0, 0, 51});
    assert_pixel(2, 5, 0, (struct pixel){0, 100, 0, 255});
}
END_TEST

static const struct {
    const char *tile, *message;
} wrong_tiles[] = {
    {"7", "tiles[1]: it is 7; it must be an object"},
    {"{'name': 'b', " GREY "}", "ice.json: tiles[1] (b): code is missing"},
    {"{'code': 256, 'name': 'b', " GREY "}",
     "code is 256; it must be a whole number from 0 to 255"},
    {"{'code': 1, 'name': 'b', " GREY "}", "code 1 is taken by \"old snow\""},
    {"{'code': 0, 'name': 'b', " GREY "}", "code 0 is always empty"},
    {"{'code': 0, 'name': 'b'}, {'code': 0, 'name': 'c'}",
     "tiles[2] (c): tile id 0 is defined twice"},
    {"{'code': 2, " GREY "}", "name is missing"},
    {"{'code': 2, 'name': '', " GREY "}", "name is \"\""},
    {"{'code': 2, 'name': '12', " GREY "}", "not a number"},
    {"{'code': 2, 'name': 'b\\n', " GREY "}", "on one line"},
    {"{'code': 2, 'name': 'Old_Snow', " GREY "}", "that name is taken by code 1"},
    {"{'code': 2, 'name': 'void', " GREY "}", "that name is taken by code 0"},
    {"{'code': 2, 'name': 'b'}", "it needs \"colours\", \"sprite\" or \"ground\""},
    {"{'code': 2, 'name': 'b', 'colors': {}}",
     "unknown field \"colors\"; the fields are code, name, colours"},
    {"{'code': 2, 'name': 'b', 'colours': '#fff'}", "it must be an object such as"},
    {"{'code': 2, 'name': 'b', 'colours': {'side': '#fff'}}", "colours.main is missing"},
    {"{'code': 2, 'name': 'b', 'colours': {'main': 'red'}}", "colours.main is \"red\""},
    {"{'code': 2, 'name': 'b', 'colours': {'main': '#11223344'}}", "a colour such as"},
    {"{'code': 2, 'name': 'b', 'shape': 'cube', " GREY "}", "one of block, boulder"},
    {"{'code': 2, 'name': 'b', 'shape': 'bush', 'pattern': 'sand', " GREY "}", "only a block"},
    {"{'code': 2, 'name': 'b', 'elevation': 65, " GREY "}", "elevation is 65"},
    {"{'code': 2, 'name': 'b', 'ground': 'b', " GREY "}", "a tile that is listed before this one"},
    {"{'code': 2, 'name': 'b', 'offset': {}, " GREY "}", "only for a tile that has \"sprite\""},
    {"{'code': 2, 'name': 'b', 'sprite': 'a.png', " GREY "}", "both \"colours\" and \"sprite\""},
    {"{'code': 2, 'name': 'b', 'sprite': 'a.png', 'elevation': 3}", "that has \"colours\""},
    {"{'code': 2, 'name': 'b', 'sprite': 'absent.png'}", "absent.png"},
    {"{'code': 2, 'name': 'b', 'sprite': 'ice.json'}", "PNG"},
    {"{'code': 2, 'name': 'b', 'sprite': 'a.png'}", "1025x4; the limit is 1024 pixels a side"},
    {"{'code': 2, 'name': 'b', 'sprite': 'a.png', 'region': {'y': 4}}", "region.y is 4"},
    {"{'code': 2, 'name': 'b', 'sprite': 'a.png', 'region': {'x': 1000, 'width': 26}}",
     "region.width is 26; it must be a whole number from 1 to 25"},
    {"{'code': 2, 'name': 'b', 'sprite': 'a.png', 'region': {'w': 1}}", "unknown field \"w\""},
    {"{'code': 2, 'name': 'b', 'sprite': 'a.png', 'region': {'width': 2}, 'offset': {'y': -1024},"
     " 'ground': 'old snow'}",
     "the sprite with its ground is 62x1028"},
};

START_TEST(wrong_tile_is_named_with_the_cause)
{
    add_file("a.png", sheet(1025, 4));
    g_autofree char *tiles =
        g_strconcat("{'code': 1, 'name': 'old snow', " GREY "}, ", wrong_tiles[_i].tile, NULL);
    ck_assert_fails(read_tiles(tiles), err, wrong_tiles[_i].message);
}
END_TEST

static const struct {
    const char *text, *message;
} wrong_files[] = {
    {"{'tiles': [\n{,", "ice.json: broken JSON at line 2"},
    {"[]", "the biome is a list; it must be an object"},
    {"{}", "tiles is missing"},
    {"{'tiles': []}", "a list of at least one tile"},
    {"{'description': 1, 'tiles': []}", "description is 1"},
};

START_TEST(wrong_file_is_named_with_the_cause)
{
    ck_assert_fails(read_text(wrong_files[_i].text), err, wrong_files[_i].message);
}
END_TEST

START_TEST(upload_needs_just_one_json_file)
{
    add_file("a.png", sheet(1, 1));
    add_file("b.png", sheet(1, 1));
    ck_assert_fails(biome_read("ice", files, &err), err, "none of the 2 files is");
    add_file("OLD.JSON", bytes_static("{}", 2));
    ck_assert_fails(read_text("{}"), err, "here are OLD.JSON and ice.json");
}
END_TEST

START_TEST(description_spells_out_void_and_heights)
{
    read_tiles("{'code': 3.0, 'name': 'box', 'shape': 'chest', " GREY "}");
    json_auto_t *description = biome_describe(biome);
    g_autofree char *text = g_strdelimit(json_dumps(description, 0), "\"", '\'');
    ck_assert_str_eq(text,
                     "{'name': 'ice', 'tiles': [{'code': 0, 'name': 'void'}, "
                     "{'code': 3, 'name': 'box', 'shape': 'chest', " GREY ", 'elevation': 12}]}");
}
END_TEST

static void put_file(const char *folder, const char *name, const char *text)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    ck_assert(text ? g_file_set_contents(path, text, -1, NULL) : g_remove(path) == 0);
}

START_TEST(folder_adds_and_replaces_biomes_and_names_a_bad_file)
{
    g_autofree char *folder = g_dir_make_tmp("isobake-test-XXXXXX", NULL);
    const char *const names[] = {"forest.json", "ICE.JSON", ".draft.json", "notes.txt"};
    for (int i = 0; i < 4; i++)
        put_file(folder, names[i], i < 2 ? "{\"tiles\": [{\"code\": 0, \"name\": \"air\"}]}" : "{");
    g_autoptr(GPtrArray) biomes = biomes_load(folder, &err);
    ck_assert_msg(biomes, "%s", err.message);
    ck_assert_uint_eq(biomes->len, 4);
    for (guint i = 0; i < biomes->len; i++) {
        const struct biome *each = biomes->pdata[i];
        bool from_folder = strcmp(each->name, "forest") == 0 || strcmp(each->name, "ICE") == 0;
        ck_assert_str_eq(art_name(each->art, 0), from_folder ? "air" : "void");
    }

    put_file(folder, "forest.json", "{\"tiles\": [{\"sprite\": \"tree.png\"}]}");
    ck_assert_fails(biomes_load(folder, &err), err, "forest.json: tiles[0]: ");
    ck_assert(strstr(err.message, "tree.png"));
    for (int i = 0; i < 4; i++)
        put_file(folder, names[i], NULL);
    g_rmdir(folder);
    ck_assert_fails(biomes_load(folder, &err), err, folder);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, block_has_its_main_colour_on_top_and_shaded_sides);
    tcase_add_test(tests, file_as_people_type_it_draws_the_same);
    tcase_add_loop_test(tests, every_shape_and_pattern_stays_opaque_and_on_its_tile_at_any_height,
                        0, 4);
    tcase_add_test(tests, sprite_stands_on_the_bottom_corner_of_its_tile);
    tcase_add_test(tests, translucent_sprite_is_blended_over_its_ground);
    tcase_add_loop_test(tests, wrong_tile_is_named_with_the_cause, 0, G_N_ELEMENTS(wrong_tiles));
    tcase_add_loop_test(tests, wrong_file_is_named_with_the_cause, 0, G_N_ELEMENTS(wrong_files));
    tcase_add_test(tests, upload_needs_just_one_json_file);
    tcase_add_test(tests, description_spells_out_void_and_heights);
    tcase_add_test(tests, folder_adds_and_replaces_biomes_and_names_a_bad_file);
}
