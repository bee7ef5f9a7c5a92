/* A zone's limits and layers, and the scene that they make. */
#include <glib.h>

#include "runner.h"
#include "shape_checks.h"
#include "world/scene.h"

enum { POLE = 1, POLE_HEIGHT = 100 };

static struct error err;
static struct art *art;
static struct zone *zone;

static void set_up(void)
{
    g_autofree struct image *pole = image_new(1, POLE_HEIGHT);
    for (int y = 0; y < POLE_HEIGHT; y++)
        pole->pixels[y] = PIXEL_WHITE;
    art = art_new((struct hash){0, 1}, NULL);
    art_define_sprite(art, POLE, "pole", sprite_new(pole, (struct scene_pos){0, -POLE_HEIGHT}),
                      &err);
    zone = zone_new(3, 2, art, &err);
}

static void tear_down(void)
{
    zone_release(zone);
    art_release(art);
}

static struct layer *add_tiles(const char *name)
{
    return zone_add_layer(zone, name, NULL, &err);
}

static struct layer *add_poles(const struct scene_pos *places, size_t count)
{
    g_autofree struct prop *list = g_new(struct prop, count);
    for (size_t i = 0; i < count; i++)
        list[i] = (struct prop){art_sprite(art, POLE), .at = places[i]};
    struct props *props = props_new(list, count);
    struct layer *layer = zone_add_layer(zone, "props", props, &err);
    props_release(props);
    return layer;
}

START_TEST(name_is_safe_in_a_path_and_in_json)
{
    g_autofree char *longest = g_strnfill(MAX_NAME, 'a');
    g_autofree char *too_long = g_strnfill(MAX_NAME + 1, 'a');
    const char *const good[] = {"a", "9", "Crypt_2-b.v1", longest};
    const char *const bad[] = {"", "..", "-a", "_a", "a/b", "a b", "a\"", "a\n", "é", too_long};
    for (size_t i = 0; i < G_N_ELEMENTS(good); i++)
        ck_assert(name_check("zone", good[i], &err));
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++)
        ck_assert_fails(name_check("zone", bad[i], &err), err, "it must be 1 to 64 of");
}
END_TEST

START_TEST(sides_are_bounded)
{
    ck_assert_fails(zone_new(0, 1, art, &err), err, "width is 0; a zone has 1 to 2048");
    ck_assert_fails(zone_new(1, 2049, art, &err), err, "height is 2049");
    ck_assert_fails(zone_new(4294967297, 1, art, &err), err, "width is 4294967297");
}
END_TEST

START_TEST(layers_are_bounded)
{
    for (int i = 0; i < MAX_LAYERS; i++)
        ck_assert(add_tiles("layer"));
    ck_assert_fails(add_tiles("extra"), err, "layer \"extra\" passes the limit of 255 layers");
    ck_assert(layer_set_has(zone_visible_layers(zone), MAX_LAYERS - 1));
}
END_TEST

START_TEST(cells_are_bounded_and_props_have_none)
{
    zone_release(zone);
    zone = zone_new(MAX_ZONE_SIDE, MAX_ZONE_SIDE, art, &err);
    for (int i = 0; i < 4; i++)
        ck_assert(add_tiles("layer"));
    ck_assert_fails(add_tiles("extra"), err, "20971520 cells; the limit is 16777216");
    ck_assert(add_poles(NULL, 0));
    ck_assert_uint_eq(zone_grid_bytes(zone), 64 * MIB);
}
END_TEST

START_TEST(layer_name_stays_valid_text)
{
    g_autoptr(GString) name = g_string_new("a");
    for (int i = 0; i < 600; i++)
        g_string_append(name, "é");
    ck_assert_str_eq(add_tiles(name->str)->name, g_string_truncate(name, 1023)->str);
    int index;
    ck_assert(zone_find_layer(zone, g_string_truncate(name, 127)->str, &index, &err));
    ck_assert_str_eq(add_tiles("a\xff")->name, "a\uFFFD");
}
END_TEST

static int layer_named(const char *name)
{
    int index;
    return zone_find_layer(zone, name, &index, &err) ? index : -1;
}

START_TEST(exact_layer_name_comes_before_an_index_and_another_case)
{
    add_poles(NULL, 0);
    ck_assert_fails(layer_named(NULL) >= 0, err, "this zone has no tile layer");
    add_tiles("ROOF");
    add_tiles("roof");
    add_tiles("1");
    ck_assert_int_eq(layer_named(NULL), 1);
    ck_assert_int_eq(layer_named("roof"), 2);
    ck_assert_int_eq(layer_named("Roof"), 1);
    ck_assert_int_eq(layer_named("1"), 3);
    ck_assert_int_eq(layer_named("2"), 2);
    ck_assert_fails(layer_named("4") >= 0, err, "there is no layer \"4\"");
    ck_assert_fails(layer_named("\xff") >= 0, err, "the layers are 0 \"props\", 1 \"ROOF\"");
}
END_TEST

START_TEST(unknown_cell_is_named_by_its_place_in_the_source)
{
    zone->origin = (struct tile_pos){-16, 32};
    grid_set(add_tiles("ground")->grid, (struct tile_pos){2, 1}, 5);
    ck_assert_fails(zone_prepare(zone, &err), err,
                    "layer \"ground\" at (-14, 33): there is no tile 5");
}
END_TEST

START_TEST(overhang_is_bounded)
{
    struct layer *layer = add_tiles("ground");
    layer->offset.x = MAX_OVERHANG;
    ck_assert(zone_prepare(zone, &err));
    layer->offset.x++;
    ck_assert_fails(zone_prepare(zone, &err), err, "8193 px outside the zone; the limit is 8192");
}
END_TEST

static void note_place(void *text, const struct placement *placement)
{
    g_string_append_printf(text, "(%d %d)", placement->at.x, placement->at.y);
}

static void assert_visits(uint32_t layers, struct bounds region, const char *expected)
{
    g_autoptr(GString) text = g_string_new(NULL);
    scene_visit(zone, (struct layer_set){{layers}}, region, note_place, text);
    ck_assert_str_eq(text->str, expected);
}

START_TEST(scene_runs_by_layer_then_depth_then_x)
{
    struct grid *grid = add_tiles("ground")->grid;
    for (int i = 0; i < 6; i++)
        grid_set(grid, (struct tile_pos){i % 3, i / 3}, POLE);
    add_poles((struct scene_pos[]){{5, 5}, {1, 1}}, 2)->offset = (struct scene_pos){100, 0};

    assert_visits(3, zone_extent(zone), "(0 0)(-32 16)(32 16)(0 32)(64 32)(32 48)(105 5)(101 1)");
    assert_visits(2, zone_extent(zone), "(105 5)(101 1)");
    assert_visits(3, bounds_of_rect((struct scene_rect){0, -60, 33, 1}), "(0 0)(32 16)(0 32)");
    assert_visits(3, bounds_of_rect((struct scene_rect){101, 0, 1, 1}), "(101 1)");
}
END_TEST

START_TEST(prop_is_found_in_a_long_list)
{
    struct scene_pos places[96];
    for (int i = 0; i < 96; i++)
        places[i] = (struct scene_pos){i * 37 % 96, i};
    add_poles(places, 96);
    assert_visits(1, bounds_of_rect((struct scene_rect){59, -5, 1, 1}), "(59 95)");
}
END_TEST

START_TEST(outline_is_the_ground_and_what_is_drawn_beyond_it)
{
    struct grid *grid = add_tiles("ground")->grid;
    add_poles((struct scene_pos[]){{200, 300}}, 1);
    assert_rect(scene_outline(zone, (struct layer_set){{1}}), -64, -16, 160, 80);
    grid_set(grid, (struct tile_pos){1, 0}, POLE);
    assert_rect(scene_outline(zone, (struct layer_set){{1}}), -64, -84, 160, 148);
    assert_rect(scene_outline(zone, (struct layer_set){{3}}), -64, -84, 265, 384);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, name_is_safe_in_a_path_and_in_json);
    tcase_add_test(tests, sides_are_bounded);
    tcase_add_test(tests, layers_are_bounded);
    tcase_add_test(tests, cells_are_bounded_and_props_have_none);
    tcase_add_test(tests, layer_name_stays_valid_text);
    tcase_add_test(tests, exact_layer_name_comes_before_an_index_and_another_case);
    tcase_add_test(tests, unknown_cell_is_named_by_its_place_in_the_source);
    tcase_add_test(tests, overhang_is_bounded);
    tcase_add_test(tests, scene_runs_by_layer_then_depth_then_x);
    tcase_add_test(tests, prop_is_found_in_a_long_list);
    tcase_add_test(tests, outline_is_the_ground_and_what_is_drawn_beyond_it);
}
