/* Edits, from the body of a request to the zone's cells. */
#include <glib.h>

#include "formats/edits.h"
#include "formats/json.h"
#include "random_scene.h"
#include "runner.h"

static struct error err;
static struct zone *zone;
static struct edit_report report;

/* Void, with layers "Props" (objects), "Ground" and "Roof". */
static struct zone *new_zone(int width, int height)
{
    struct art *art = art_new((struct hash){0, 1}, NULL);
    art_define_sprite(art, 1, "floor", NULL, &err);
    art_define_sprite(art, 2, "wall", NULL, &err);
    art_define_sprite(art, 7, "boss_gate", NULL, &err);
    struct zone *made = zone_new(width, height, art, &err);
    struct props *props = props_new(NULL, 0);
    zone_add_layer(made, "Props", props, &err);
    zone_add_layer(made, "Ground", NULL, &err);
    zone_add_layer(made, "Roof", NULL, &err);
    props_release(props);
    art_release(art);
    return made;
}

static void set_up(void)
{
    zone = new_zone(5, 3);
}

static void tear_down(void)
{
    zone_release(zone);
}

/* `body` has ' for ". Gives the number of cells changed, or -1 if it is refused. */
static int64_t post(const char *body)
{
    g_autofree char *text = g_strdelimit(g_strdup(body), "'", '"');
    json_auto_t *document = json_parse(text, strlen(text), &err);
    ck_assert_msg(document, "%s", err.message);
    struct edit_batch batch;
    report = (struct edit_report){0};
    struct zone *edited =
        edits_read(document, &batch, &err) ? zone_edit(zone, &batch, &report, &err) : NULL;
    edit_batch_clear(&batch);
    if (!edited)
        return -1;
    int64_t changed = cells_changed(zone, edited);
    zone_release(zone);
    zone = edited;
    return changed;
}

/* A digit a cell, and a space after each row. */
static const char *cells(const struct zone *of, int layer)
{
    static char text[32];
    char *next = text;
    for (int y = 0; y < of->height; y++) {
        for (int x = 0; x < of->width; x++)
            *next++ = (char)('0' + grid_get(of->layers[layer].grid, (struct tile_pos){x, y}));
        *next++ = ' ';
    }
    next[-1] = '\0';
    return text;
}

START_TEST(bare_edit_paints_the_lowest_tile_layer_of_a_copy)
{
    const struct zone *before = zone_retain(zone);
    ck_assert_int_eq(post("{'x': 4, 'y': 2.0, 'tile': 'Boss Gate'}"), 1);
    ck_assert_str_eq(cells(zone, 1), "00000 00000 00007");
    ck_assert_str_eq(cells(before, 1), "00000 00000 00000");
    zone_release(before);
}
END_TEST

START_TEST(batch_runs_in_order_and_counts_what_ends_up_changed)
{
    ck_assert_int_eq(post("{'if_revision': 9, 'edits': ["
                          "{'x': 0, 'y': 0, 'w': 5, 'h': 2, 'tile': 1},"
                          "{'x': 3, 'y': 1, 'h': 2, 'tile': 2},"
                          "{'x': 0, 'y': 0, 'tile': 'void'}]}"),
                     10);
    ck_assert_str_eq(cells(zone, 1), "01111 11121 00020");
    ck_assert_int_eq(post("{'x': 3, 'y': 1, 'tile': 'wall', 'if_revision': 0}"), 0);
    ck_assert_int_eq(post("{'edits': []}"), 0);
}
END_TEST

START_TEST(if_tile_leaves_other_cells_alone)
{
    post("{'x': 1, 'y': 0, 'w': 2, 'h': 3, 'tile': 2}");
    ck_assert_int_eq(post("{'x': 0, 'y': 0, 'w': 5, 'tile': 1, 'if_tile': 0}"), 3);
    ck_assert_int_eq(post("{'x': 0, 'y': 2, 'w': 5, 'tile': 7, 'if_tile': 'wall'}"), 2);
    ck_assert_str_eq(cells(zone, 1), "12211 02200 07700");
}
END_TEST

START_TEST(layer_is_a_name_or_an_index)
{
    post("{'edits': [{'x': 0, 'y': 0, 'tile': 1, 'layer': 2},"
         "{'x': 1, 'y': 0, 'tile': 2, 'layer': 'roof'}, {'x': 2, 'y': 0, 'tile': 7, 'layer': "
         "'2'}]}");
    ck_assert_str_eq(cells(zone, 1), "00000 00000 00000");
    ck_assert_str_eq(cells(zone, 2), "12700 00000 00000");
}
END_TEST

static const struct {
    const char *body, *message;
} wrong[] = {
    {"[]", "the body is a list; it must be an object"},
    {"{}", "x is missing"},
    {"{'x': 0, 'tile': 1}", "y is missing"},
    {"{'x': 0, 'y': 0}", "tile is missing"},
    {"{'x': 5, 'y': 0, 'tile': 1}", "x is 5; this zone allows 0 to 4"},
    {"{'x': 0, 'y': -1, 'tile': 1}", "y is -1; this zone allows 0 to 2"},
    {"{'x': 0.5, 'y': 0, 'tile': 1}", "x is 0.5; it must be a whole number"},
    {"{'x': '1', 'y': 0, 'tile': 1}", "x is \"1\"; it must be a whole number"},
    {"{'x': 4294967297, 'y': 0, 'tile': 1}", "x is 4294967297"},
    {"{'x': 3, 'y': 0, 'w': 3, 'tile': 1}", "w is 3; from x = 3 this zone allows 1 to 2"},
    {"{'x': 1, 'y': 1, 'h': 2147483647, 'tile': 1}", "h is 2147483647; from y = 1"},
    {"{'x': 0, 'y': 0, 'h': 0, 'tile': 1}", "h is 0"},
    {"{'x': 0, 'y': 0, 'tile': 3}", "tile: there is no tile 3; the tiles are 0 void, 1 floor"},
    {"{'x': 0, 'y': 0, 'tile': 'lava'}", "tile: there is no tile \"lava\""},
    {"{'x': 0, 'y': 0, 'tile': 4294967297}", "tile is 4294967297"},
    {"{'x': 0, 'y': 0, 'tile': -1}", "tile is -1"},
    {"{'x': 0, 'y': 0, 'tile': null}", "tile is null"},
    {"{'x': 0, 'y': 0, 'tile': 1, 'if_tile': 9}", "if_tile: there is no tile 9"},
    {"{'x': 0, 'y': 0, 'tlie': 1}", "unknown field \"tlie\""},
    {"{'x': 0, 'y': 0, 'tile': 1, 'layer': 3}", "layer: there is no layer 3; this zone has 0 to 2"},
    {"{'x': 0, 'y': 0, 'tile': 1, 'layer': -1}", "layer is -1"},
    {"{'x': 0, 'y': 0, 'tile': 1, 'layer': 0}", "holds objects, not tiles"},
    {"{'x': 0, 'y': 0, 'tile': 1, 'layer': 'props'}", "layer \"Props\" holds objects"},
    {"{'x': 0, 'y': 0, 'tile': 1, 'layer': 'sky'}", "the layers are 0 \"Props\", 1 \"Ground\""},
    {"{'x': 0, 'y': 0, 'tiles': [1, 2]}", "tiles is a list; it must be a list of rows"},
    {"{'x': 0, 'y': 0, 'tiles': [[1, 2], [1]]}", "tiles[1] has 1 entries, but tiles[0] has 2"},
    {"{'x': 0, 'y': 0, 'tiles': [[1, 2], [1, 3]]}", "tiles[1][1]: there is no tile 3"},
    {"{'x': 0, 'y': 0, 'tiles': [[1, true]]}", "tiles[0][1] is true"},
    {"{'x': 4, 'y': 0, 'tiles': [[1, 2]]}",
     "tiles' width is 2; from x = 4 this zone allows 1 to 1"},
    {"{'x': 0, 'y': 0, 'tiles': [[1]], 'w': 1}", "w does not go with tiles"},
    {"{'x': 0, 'y': 0, 'tiles': [[1]], 'if_tiles': [[1], [1]]}", "if_tiles has 2 rows"},
    {"{'x': 0, 'y': 0, 'tile': 1, 'if_tiles': [[1]]}", "if_tiles does not go with tile"},
    {"{'edits': {}}", "edits is an object; it must be a list"},
    {"{'edits': [], 'x': 0}", "unknown field \"x\"; the fields are edits, if_revision"},
    {"{'edits': [7]}", "edits[0] is 7; it must be an object"},
    {"{'edits': [{'x': 0, 'y': 0, 'tile': 1}, {'x': 0, 'y': 3, 'tile': 1}]}", "edits[1].y is 3"},
    {"{'edits': [{'x': 0, 'y': 0, 'tile': 1}, {'x': 0, 'y': 0, 'tile': 3}]}", "edits[1].tile: "},
    {"{'edits': [{'x': 0, 'y': 0, 'tile': 'wall', 'w': 1.5}]}", "edits[0].w is 1.5"},
};

START_TEST(wrong_edit_is_named_and_changes_nothing)
{
    ck_assert_fails(post(wrong[_i].body) >= 0, err, wrong[_i].message);
    ck_assert_int_eq(err.kind, ERROR_INVALID);
    ck_assert_str_eq(cells(zone, 1), "00000 00000 00000");
}
END_TEST

static int64_t post_repeated(const char *edit, int count)
{
    g_autoptr(GString) body = g_string_new("{'edits': [");
    for (int i = 0; i < count; i++)
        g_string_append(g_string_append(body, i ? "," : ""), edit);
    return post(g_string_append(body, "]}")->str);
}

START_TEST(batch_is_bounded_by_count)
{
    ck_assert_fails(post_repeated("{'x':0,'y':0,'tile':1}", MAX_EDITS + 1) >= 0, err,
                    "the batch has 20001 edits; the limit is 20000");
    ck_assert_int_eq(post_repeated("{'x':0,'y':0,'tile':1}", MAX_EDITS), 1);
}
END_TEST

START_TEST(batch_is_bounded_by_area_with_overlaps_counted_twice)
{
    zone_release(zone);
    zone = new_zone(MAX_ZONE_SIDE, 128);
    const char *all = "{'x': 0, 'y': 0, 'w': 2048, 'h': 128, 'tile': 1}";
    ck_assert_fails(post_repeated(all, 17) >= 0, err, "4456448 cells; the limit is 4194304");
    ck_assert_int_eq(post_repeated(all, 16), (int64_t)2048 * 128);
}
END_TEST

START_TEST(block_paints_each_cell_under_its_own_condition)
{
    ck_assert_int_eq(post("{'x': 1, 'y': 1, 'tiles': [[1, null, 'wall'], [7, 7, 0]]}"), 4);
    ck_assert_str_eq(cells(zone, 1), "00000 01020 07700");
    ck_assert_int_eq(post("{'x': 1, 'y': 1, 'tiles': [[2, 2, 2], [2, 2, null]],"
                          " 'if_tiles': [[1, 1, 1], [null, 0, 1]]}"),
                     2);
    ck_assert_str_eq(cells(zone, 1), "00000 02020 02700");
    /* The wall at (3, 1) fails its condition too, but is what was wanted. */
    ck_assert_int_eq(report.skipped, 2);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, bare_edit_paints_the_lowest_tile_layer_of_a_copy);
    tcase_add_test(tests, batch_runs_in_order_and_counts_what_ends_up_changed);
    tcase_add_test(tests, if_tile_leaves_other_cells_alone);
    tcase_add_test(tests, layer_is_a_name_or_an_index);
    tcase_add_loop_test(tests, wrong_edit_is_named_and_changes_nothing, 0, G_N_ELEMENTS(wrong));
    tcase_add_test(tests, batch_is_bounded_by_count);
    tcase_add_test(tests, batch_is_bounded_by_area_with_overlaps_counted_twice);
    tcase_add_test(tests, block_paints_each_cell_under_its_own_condition);
}
