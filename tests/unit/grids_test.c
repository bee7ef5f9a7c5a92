#include "runner.h"

#include "formats/grids.h"
#include "formats/json.h"

static struct biome *biome;
static GPtrArray *warnings;
static struct error err;
static char *printed;

static void set_up(void)
{
    static const char *const names[] = {"void", "floor", "wall", "path", "water"};
    struct art *art = art_new(hash_of("", 0), NULL);
    for (uint32_t id = 0; id < G_N_ELEMENTS(names); id++)
        ck_assert(art_define_sprite(art, id, names[id], NULL, &err));
    ck_assert(art_define_sprite(art, 300, "wide", NULL, &err));
    biome = biome_new(DEFAULT_BIOME, art, NULL);
    art_release(art);
    warnings = g_ptr_array_new_with_free_func(g_free);
}

static void tear_down(void)
{
    biome_release(biome);
    g_ptr_array_unref(warnings);
    g_clear_pointer(&printed, g_free);
}

static struct biome *find_biome(G_GNUC_UNUSED void *context, const char *name, struct error *error)
{
    if (strcmp(name, biome->name) == 0)
        return biome_retain(biome);
    fail(error, ERROR_INVALID, "no biome %s", name);
    return NULL;
}

static const struct replaced_layer no_layer;

static struct zone *from_json(const char *text)
{
    json_t *document = json_parse(text, strlen(text), &err);
    ck_assert_msg(document, "%s", err.message);
    struct zone *zone =
        grid_read_json(document, NULL, (struct biome_lookup){find_biome, 0}, no_layer, &err);
    json_decref(document);
    return zone;
}

static struct zone *from_csv(const char *text)
{
    struct bytes *bytes = bytes_copy(text, strlen(text));
    struct zone *zone = grid_read_csv(bytes, biome, no_layer, warnings, &err);
    bytes_release(bytes);
    return zone;
}

static struct zone *from_raw(const char *data, size_t size, int64_t width, int64_t height)
{
    struct bytes *bytes = bytes_copy(data, size);
    struct zone *zone = grid_read_raw(bytes, width, height, biome, no_layer, &err);
    bytes_release(bytes);
    return zone;
}

/* Releases the zone. The text lasts until the next call. */
static const char *print(struct zone *zone, grid_writer *write, struct tile_rect area)
{
    struct bytes *bytes = write(zone, 0, area, &err);
    g_free(printed);
    printed = bytes ? g_strndup((const char *)bytes->data, bytes->size) : NULL;
    bytes_release(bytes);
    zone_release(zone);
    return printed;
}

static const char *cells(struct zone *zone)
{
    ck_assert_msg(zone, "%s", err.message);
    return print(zone, grid_write_csv, (struct tile_rect){0, 0, zone->width, zone->height});
}

static char *repeat(const char *text, int times)
{
    GString *all = g_string_new(NULL);
    for (int i = 0; i < times; i++)
        g_string_append(all, text);
    return g_string_free(all, false);
}

struct pair {
    const char *input, *expected;
};

#define CLEAN "1,2,3\n4,0,1\n"

static const char *const csv_spellings[] = {
    "1,2,3\n4,0,1",
    "1;2;3\n4;0;1\n",
    "1\t2\t3\n4\t\t1\n",
    "\ufeff1,2,3\r\n4,0,1\r\n",
    "1,2,3\r4,0,1\r",
    "\"1\",\"2\",\" 3 \"\n\"4\",\"\",\"1\"\n",
    " 1 , 2 ,\t3 \n 4 ,  , 1 \n",
    "1,\u00a02,3\u00a0\n4,\u00a0,1\n",
    "1,2,3,\n4,0,1,\n",
    "1,2,3,\n4,0,1\n", /* as in a Tiled map */
    "1;2;3;;;\r\n4;;1;;;\r\n",
    "\n\n1,2,3\n4,0,1\n\n\n",
    ",,\n1,2,3\n4,0,1\n,,\n,,\n",
    "1,2,3\n\n4,0,1\n",
    "1,2,3\r\r\n4,0,1\r\r\n",
    "Level 1\n1,2,3\n4,0,1\n",
    "Crypt, first floor; draft\n\n1\t2\t3\n4\t0\t1\n",
    "The 12\" crypt,,\n,,\n1,2,3\n4,0,1\n",
    "sep=;\n1;2;3\n4;0;1\n",
    "A,B,C\n1,2,3\n4,0,1\n",
    "Floor,WALL,path\nwater,void,1\n",
    "1.0,2.00,3\n4,0.0,01\n",
    "1,0;2,0;3,0\n4,0;;1,0\n",
};

START_TEST(csv_reads_the_same_however_it_was_saved)
{
    ck_assert_str_eq(cells(from_csv(csv_spellings[_i])), CLEAN);
}

static const struct pair csv_voids[] = {
    {",1\n2,\n", "0,1\n2,0\n"},   {"1,1\n,\n2,2\n", "1,1\n0,0\n2,2\n"},
    {"1\n\n2\n", "1\n0\n2\n"},    {"0,0\n1,0\n0,0\n", "0,0\n1,0\n0,0\n"},
    {"\t1\n2\t\n", "0,1\n2,0\n"},
};

START_TEST(empty_cell_is_void)
{
    ck_assert_str_eq(cells(from_csv(csv_voids[_i].input)), csv_voids[_i].expected);
    ck_assert_uint_eq(warnings->len, 0);
}

static const struct pair csv_omissions[] = {
    {"Crypt\n1,2\n", "left out row 1: taken for a title (\"Crypt\")"},
    {"Kr\xfcpta\n1,2\n", "left out row 1: taken for a title (\"Kr\xef\xbf\xbdpta\")"},
    {"Water,\n1,2\n", "row 1 has only a tile's name, above codes"},
    {",\n,\n1,2\n", "left out 2 rows from row 1 on: empty, above the grid"},
    {"1,2\n,\n", "left out row 2: empty, below the grid"},
    {"1,2\n\n1,2\n", "left out row 2: blank"},
    {"1,2,,\n", "left out the empty columns after column 2"},
};

START_TEST(what_is_left_out_gets_a_warning)
{
    cells(from_csv(csv_omissions[_i].input));
    ck_assert_uint_eq(warnings->len, 1);
    ck_assert_msg(g_str_has_prefix(warnings->pdata[0], csv_omissions[_i].expected), "%s",
                  (char *)warnings->pdata[0]);
}

static const struct pair bad_csv[] = {
    {"", "the grid is empty"},
    {"\n,,\n", "the grid is empty"},
    {"1,2,3\n1,2\n1,2,3\n", "row 2 has 2 cells, but row 1 has 3"},
    {"1,2\n1,2,3\n1,2,3\n", "row 1 has 2 cells, but row 2 has 3"},
    {"Title\r\n\r\n1,2\r\n1,2\r\n1,2,3\r\n", "row 5 has 3 cells, but row 3 has 2"},
    {"1,2,3,\n1,2,\n", "row 2 has 3 cells, but row 1 has 4"},
    {"1,2\n1,99\n", "row 2, column 2: "},
    {"1,2\nflor,1\n", "row 2, column 1: "},
    {"flor,1\n1,2\n", "row 1, column 1: "},
    {"wal,wal\n1,2\n", "row 1, column 1: "},
    {"1,2.5\n", "2.5"},
    {"1,-1\n", "-1"},
    {"1,4294967297\n", "4294967297"},
    {"1;2,000\n", "2,000"},
    {"1,2\n1,\"2\n1,2\n", "row 2: a quote is never closed"},
};

START_TEST(bad_csv_is_refused_with_its_place)
{
    ck_assert_fails(from_csv(bad_csv[_i].input), err, bad_csv[_i].expected);
}

START_TEST(utf16_is_refused_with_the_way_out)
{
    struct bytes *text = bytes_static("\xff\xfe\x31\0", 4);
    ck_assert_fails(grid_read_csv(text, biome, no_layer, NULL, &err), err, "CSV UTF-8");
    bytes_release(text);
}

START_TEST(csv_may_reach_the_side_limit_but_not_pass_it)
{
    const char *step = _i ? "1," : "1\n";
    g_autofree char *longest = repeat(step, MAX_ZONE_SIDE);
    g_autofree char *too_long = repeat(step, MAX_ZONE_SIDE + 1);
    struct zone *zone = from_csv(longest);
    ck_assert_int_eq(_i ? zone->width : zone->height, MAX_ZONE_SIDE);
    zone_release(zone);
    ck_assert_fails(from_csv(too_long), err, "limit of 2048 tiles a side");
}

START_TEST(endless_cell_is_refused)
{
    g_autofree char *text = repeat("x", 100000);
    ck_assert_fails(from_csv(text), err, "row 1: a quote is never closed, or a cell passes 4096");
}

static const struct pair json_forms[] = {
    {"{\"width\":3,\"height\":2,\"tiles\":[1,2,3,4,0,1]}", CLEAN},
    {"{\"width\":3.0,\"height\":2,\"tiles\":[[1,2,3.0],[4,0,1]]}", CLEAN},
    {"{\"biome\":\"dungeon\",\"tiles\":[[1,\"Wall\",3],[\"water\",0,1]]}", CLEAN},
    {"{\"fill\":\"floor\",\"tiles\":[[null,2,3],[4,0,null]]}", CLEAN},
    {"{\"width\":2,\"height\":1,\"fill\":2}", "2,2\n"},
    {"{\"width\":1,\"height\":2}", "0\n0\n"},
};

START_TEST(json_is_flat_or_in_rows_over_a_fill)
{
    ck_assert_str_eq(cells(from_json(json_forms[_i].input)), json_forms[_i].expected);
}

static const struct pair bad_json[] = {
    {"[1]", "the grid is a list; it must be an object"},
    {"{\"height\":1}", "width is missing"},
    {"{\"width\":0,\"height\":1}", "width is 0; it must be a whole number from 1 to 2048"},
    {"{\"width\":1,\"height\":2049}", "height is 2049"},
    {"{\"width\":1.5,\"height\":1}", "width is 1.5"},
    {"{\"width\":\"1\",\"height\":1}", "width is \"1\""},
    {"{\"width\":4294967297,\"height\":1}", "width is 4294967297"},
    {"{\"width\":1,\"height\":1,\"tile\":[1]}", "unknown field \"tile\""},
    {"{\"width\":1,\"height\":1,\"biome\":\"moon\"}", "no biome moon"},
    {"{\"width\":1,\"height\":1,\"fill\":99}", "fill: "},
    {"{\"width\":1,\"height\":1,\"tiles\":\"1\"}", "tiles is \"1\""},
    {"{\"width\":2,\"height\":2,\"tiles\":[1,1,1]}", "tiles has 3 entries; 2x2 needs 4"},
    {"{\"width\":1,\"height\":2,\"tiles\":[[1]]}", "tiles has 1 rows, but height is 2"},
    {"{\"tiles\":[[1,1],[1]]}", "tiles[1] has 1 entries, but width is 2"},
    {"{\"tiles\":[[1],1]}", "tiles[1] is 1; it must be a row"},
    {"{\"tiles\":[[]]}", "width is 0"},
    {"{\"tiles\":[[1,null]]}", "tiles[0][1]: the tile is null"},
    {"{\"width\":2,\"height\":2,\"tiles\":[1,1,99,1]}", "tiles[2], at (0, 1): "},
};

START_TEST(bad_json_is_refused_with_its_place)
{
    ck_assert_fails(from_json(bad_json[_i].input), err, bad_json[_i].expected);
}

START_TEST(raw_bytes_are_row_major)
{
    ck_assert_str_eq(cells(from_raw("\1\2\3\4\0\1", 6, 3, 2)), CLEAN);
}

START_TEST(bad_raw_grid_is_refused)
{
    ck_assert_fails(from_raw("\1\1\1", 3, 2, 2), err, "has 3 bytes; 2x2 tiles need 4");
    ck_assert_fails(from_raw("\1\1\1\xff", 4, 2, 2), err, "at (1, 1)");
    ck_assert_fails(from_raw("\1", 1, -1, -1), err, "width is -1");
    ck_assert_fails(from_raw("\1", 1, INT64_C(4294967297), 1), err, "width is 4294967297");
}

START_TEST(writers_give_a_region_in_the_form_that_is_read)
{
    const char *grid = "0,0,0\n0,1,2\n0,3,4\n";
    struct tile_rect corner = {1, 1, 2, 2};
    ck_assert_str_eq(print(from_csv(grid), grid_write_raw, corner), "\1\2\3\4");
    ck_assert_str_eq(print(from_csv(grid), grid_write_csv, corner), "1,2\n3,4\n");
    const char *json = print(from_csv(grid), grid_write_json, corner);
    ck_assert_str_eq(cells(from_json(json)), "1,2\n3,4\n");
}

START_TEST(cell_above_255_is_not_cut_to_a_byte)
{
    struct tile_rect all = {0, 0, 2, 1};
    ck_assert_fails(print(from_csv("1,300"), grid_write_raw, all), err, "(1, 0) is 300");
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, csv_reads_the_same_however_it_was_saved, 0,
                        G_N_ELEMENTS(csv_spellings));
    tcase_add_loop_test(tests, empty_cell_is_void, 0, G_N_ELEMENTS(csv_voids));
    tcase_add_loop_test(tests, what_is_left_out_gets_a_warning, 0, G_N_ELEMENTS(csv_omissions));
    tcase_add_loop_test(tests, bad_csv_is_refused_with_its_place, 0, G_N_ELEMENTS(bad_csv));
    tcase_add_test(tests, utf16_is_refused_with_the_way_out);
    tcase_add_loop_test(tests, csv_may_reach_the_side_limit_but_not_pass_it, 0, 2);
    tcase_add_test(tests, endless_cell_is_refused);
    tcase_add_loop_test(tests, json_is_flat_or_in_rows_over_a_fill, 0, G_N_ELEMENTS(json_forms));
    tcase_add_loop_test(tests, bad_json_is_refused_with_its_place, 0, G_N_ELEMENTS(bad_json));
    tcase_add_test(tests, raw_bytes_are_row_major);
    tcase_add_test(tests, bad_raw_grid_is_refused);
    tcase_add_test(tests, writers_give_a_region_in_the_form_that_is_read);
    tcase_add_test(tests, cell_above_255_is_not_cut_to_a_byte);
}
