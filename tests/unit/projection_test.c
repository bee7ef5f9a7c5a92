/* Projections, held to the table that the game's client is also held to. */
#include <glib.h>
#include <stdlib.h>

#include "formats/projection_json.h"
#include "runner.h"

enum { TABLE_ENTRIES = 14 };

static json_t *table;

static void load_table(void)
{
    const char *top = getenv("srcdir"); /* set by make check */
    g_autofree char *path = g_build_filename(top ? top : ".", "tests/projections.json", NULL);
    table = json_load_file(path, 0, NULL);
    ck_assert_uint_eq(json_array_size(table), TABLE_ENTRIES);
}

static void free_table(void)
{
    json_decref(table);
}

static json_t *field(int entry, const char *key)
{
    return json_object_get(json_array_get(table, (size_t)entry), key);
}

static double number(const json_t *rows, size_t row, size_t column)
{
    return json_number_value(json_array_get(json_array_get(rows, row), column));
}

static struct projection_shape shape_of(int entry)
{
    struct projection_shape shape = {0};
    const char *orientation, *order, *axis, *index;
    ck_assert_int_eq(json_unpack(field(entry, "projection"), "{ss si si ss ss ss si}",
                                 "orientation", &orientation, "tile_width", &shape.tile_width,
                                 "tile_height", &shape.tile_height, "render_order", &order,
                                 "stagger_axis", &axis, "stagger_index", &index, "side_length",
                                 &shape.side_length),
                     0);
    while (strcmp(orientation_names[shape.orientation], orientation) != 0)
        shape.orientation++;
    shape.leftwards = g_str_has_prefix(order, "left");
    shape.upwards = g_str_has_suffix(order, "up");
    shape.stagger_x = *axis == 'x';
    shape.stagger_even = *index == 'e';
    return shape;
}

START_TEST(describes_places_picks_and_outlines_as_the_table_says)
{
    struct projection projection = projection_new(shape_of(_i));
    json_auto_t *described = projection_describe(&projection);
    ck_assert(json_equal(described, field(_i, "projection")));
    ck_assert_int_eq(projection_has_diamonds(&projection), _i == 0);

    json_auto_t *walked = json_array();
    struct tile_walk walk = projection_walk(
        &projection, 3, 3, bounds_of_rect((struct scene_rect){-999, -999, 1999, 1999}));
    while (tile_walk_next(&walk))
        json_array_append_new(
            walked, json_pack("[iiii]", walk.tile.x, walk.tile.y, walk.centre.x, walk.centre.y));
    ck_assert(json_equal(walked, field(_i, "walk")));

    const json_t *picks = field(_i, "picks");
    for (size_t i = 0; i < json_array_size(picks); i++) {
        struct tile_pos tile = projection_tile_at(
            &projection, (struct point){number(picks, i, 0), number(picks, i, 1)});
        ck_assert(tile.x == number(picks, i, 2) && tile.y == number(picks, i, 3));
    }

    const json_t *outline = field(_i, "outline");
    struct point corners[MAX_TILE_CORNERS];
    ck_assert_int_eq(projection_outline(&projection, (struct tile_pos){1, 1}, corners),
                     json_array_size(outline));
    for (size_t i = 0; i < json_array_size(outline); i++) {
        ck_assert_double_eq_tol(corners[i].x, number(outline, i, 0), 1e-9);
        ck_assert_double_eq_tol(corners[i].y, number(outline, i, 1), 1e-9);
    }
}

static bool holds(struct bounds bounds, struct scene_pos at)
{
    return bounds_meet(bounds, bounds_of_rect((struct scene_rect){at.x, at.y, 1, 1}));
}

START_TEST(walk_finds_just_the_tiles_whose_centres_are_inside)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    for (int round = 0; round < 200; round++) {
        struct projection_shape shape = shape_of(_i);
        shape.tile_width = g_rand_int_range(random, 2, 40);
        shape.tile_height = g_rand_int_range(random, 2, 40);
        shape.side_length = g_rand_int_range(random, 0, 20);
        shape.phase = (struct scene_pos){round % 2, round / 2 % 2};
        struct projection projection = projection_new(shape);
        struct tile_rect zone = {0, 0, g_rand_int_range(random, 1, 9),
                                 g_rand_int_range(random, 1, 9)};
        struct bounds region = bounds_of_rect((struct scene_rect){
            g_rand_int_range(random, -80, 80), g_rand_int_range(random, -40, 80), 90, 70});
        struct bounds ground = projection_ground(&projection, zone);

        int unseen = 0;
        for (int i = 0; i < zone.width * zone.height; i++) {
            struct scene_pos centre =
                projection_centre(&projection, (struct tile_pos){i % zone.width, i / zone.width});
            unseen += holds(region, centre);
            ck_assert(holds(ground, centre));
        }
        struct tile_walk walk = projection_walk(&projection, zone.width, zone.height, region);
        for (; tile_walk_next(&walk); unseen--) {
            struct scene_pos centre = projection_centre(&projection, walk.tile);
            if (centre.x != walk.centre.x || centre.y != walk.centre.y || !holds(region, centre) ||
                walk.tile.x < 0 || walk.tile.x >= zone.width || walk.tile.y < 0 ||
                walk.tile.y >= zone.height)
                ck_abort_msg("round %d, tile (%d, %d)", round, walk.tile.x, walk.tile.y);
        }
        ck_assert_int_eq(unseen, 0);
    }
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, load_table, free_table);
    tcase_add_loop_test(tests, describes_places_picks_and_outlines_as_the_table_says, 0,
                        TABLE_ENTRIES);
    tcase_add_loop_test(tests, walk_finds_just_the_tiles_whose_centres_are_inside, 0,
                        TABLE_ENTRIES);
}
