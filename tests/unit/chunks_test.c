/* Chunk versions and the dirty rule. bake_test.c holds them to the pixels. */
#include "random_scene.h"
#include "runner.h"
#include "world/chunks.h"

static struct chunks *chunks;
static GArray *found;

static void set_up(void)
{
    found = g_array_new(FALSE, FALSE, sizeof(struct chunk_pos));
}

static void tear_down(void)
{
    chunks_free(g_steal_pointer(&chunks));
    g_array_unref(found);
}

/* Takes over the zone. */
static struct chunks *cut_up(struct zone *zone, int cut)
{
    struct chunks *made = chunks_new(zone, test_cuts[cut]);
    zone_release(zone);
    return made;
}

/* Takes over the edited zone. */
static void follow(struct zone *edited)
{
    struct chunks *after = chunks_of_edited(chunks, edited, found);
    zone_release(edited);
    chunks_free(chunks);
    chunks = after;
}

/* Empties `found`. */
static const char *found_text(void)
{
    static char text[512];
    text[0] = '\0';
    for (guint i = 0; i < found->len; i++) {
        struct chunk_pos chunk = g_array_index(found, struct chunk_pos, i);
        size_t used = strlen(text);
        g_snprintf(text + used, sizeof text - used, "(%d %d)", chunk.cx, chunk.cy);
    }
    g_array_set_size(found, 0);
    return text;
}

static const char *dirtied_by(int layer, int x, int y, uint32_t cell)
{
    follow(scene_with_cell(chunks->zone, layer, (struct tile_pos){x, y}, cell));
    return found_text();
}

static const char *listed(void)
{
    chunks_list(chunks, found);
    return found_text();
}

static struct hash version_at(int cx, int cy)
{
    return chunks_version(chunks, (struct chunk_pos){cx, cy});
}

static const struct {
    int x, y;
    const char *dirty;
} walls[] = {
    {20, 20, "(1 1)"},
    {31, 31, "(1 1)"},
    {16, 20, "(0 1)(1 1)"},
    {20, 16, "(1 0)(1 1)"},
    {17, 17, "(1 1)"},
    {16, 16, "(0 0)(1 0)(0 1)(1 1)"},
    {0, 0, "(-1 -1)(0 -1)(-1 0)(0 0)"},
};

START_TEST(wall_dirties_what_it_reaches_as_it_comes_and_as_it_goes)
{
    chunks = cut_up(filled_scene(40, 40, TILE_FLOOR), 0);
    struct chunks *before = chunks_new(chunks->zone, chunks->cut);
    ck_assert_str_eq(dirtied_by(0, walls[_i].x, walls[_i].y, TILE_WALL), walls[_i].dirty);
    chunks_compare(chunks, before, found);
    ck_assert_str_eq(found_text(), walls[_i].dirty);

    ck_assert_str_eq(dirtied_by(0, walls[_i].x, walls[_i].y, TILE_WALL), "");
    ck_assert_str_eq(dirtied_by(0, walls[_i].x, walls[_i].y, TILE_FLOOR), walls[_i].dirty);
    chunks_compare(chunks, before, found);
    ck_assert_str_eq(found_text(), "");
    chunks_free(before);
}
END_TEST

START_TEST(apron_is_listed_only_while_a_sprite_reaches_it)
{
    chunks = cut_up(filled_scene(17, 3, 0), 0);
    ck_assert_str_eq(listed(), "(0 0)(1 0)");
    dirtied_by(0, 5, 0, TILE_WALL);
    ck_assert_str_eq(listed(), "(0 -1)(0 0)(1 0)");
    dirtied_by(0, 5, 0, 0);
    ck_assert_str_eq(listed(), "(0 0)(1 0)");

    struct chunk_range range = chunks->range;
    ck_assert(range.first.cx == -1 && range.first.cy == -1);
    ck_assert(range.last.cx == 2 && range.last.cy == 1);
    ck_assert(hash_equal(version_at(0, 0), chunks->empty));
    ck_assert(hash_equal(version_at(-5, 900), chunks->empty));
}
END_TEST

START_TEST(version_follows_the_pixels_and_not_the_place_or_the_zone)
{
    chunks = cut_up(filled_scene(40, 20, TILE_WATER), 0);
    struct chunks *other = cut_up(filled_scene(16, 16, TILE_WATER), 0);
    struct hash whole = chunks_version(other, (struct chunk_pos){0, 0});
    ck_assert(hash_equal(version_at(1, 0), whole));
    ck_assert(!hash_equal(version_at(2, 0), whole));
    chunks_free(other);
}
END_TEST

START_TEST(version_follows_the_chunk_size_and_each_layer_setting)
{
    chunks = cut_up(filled_scene(3, 3, TILE_FLOOR), 0);
    struct hash before = version_at(0, 0);
    struct zone *zone = zone_copy(chunks->zone);
    struct layer *layer = &zone->layers[0];
    layer->visible = _i != 0;
    layer->offset.y = _i == 1;
    layer->tint.g -= _i == 2;
    chunks_free(chunks);
    chunks = cut_up(zone, _i == 3);
    ck_assert(!hash_equal(version_at(0, 0), before));
}
END_TEST

START_TEST(edit_on_a_hidden_layer_keeps_every_version)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    chunks = cut_up(random_painted_scene(random, 20, 20), 0);
    struct chunks *before = chunks_new(chunks->zone, chunks->cut);
    uint32_t other = grid_get(chunks->zone->layers[4].grid, (struct tile_pos){16, 16}) == 1 ? 2 : 1;
    ck_assert_str_eq(dirtied_by(4, 16, 16, other), "(1 1)");
    chunks_compare(chunks, before, found);
    ck_assert_str_eq(found_text(), "");
    chunks_free(before);
}
END_TEST

START_TEST(versions_after_edits_are_those_of_a_fresh_start)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    chunks = cut_up((_i % 2 ? random_painted_scene : random_scene)(random, 35, 17), _i / 2);
    for (int round = 0; round < 12; round++) {
        follow(scene_with_random_edits(random, chunks->zone, 3));
        g_array_set_size(found, 0);
        struct chunks *fresh = chunks_new(chunks->zone, chunks->cut);
        chunks_compare(fresh, chunks, found);
        ck_assert_str_eq(found_text(), "");
        chunks_free(fresh);
    }
}
END_TEST

START_TEST(built_in_tile_dirties_one_to_four_squares)
{
    chunks = cut_up(filled_scene(40, 40, TILE_FLOOR), 2);
    guint most = 0;
    for (int i = 0; i < 40 * 40; i++) {
        follow(scene_with_cell(chunks->zone, 0, (struct tile_pos){i % 40, i / 40}, TILE_BOSS_GATE));
        ck_assert_uint_ge(found->len, 1);
        most = MAX(most, found->len);
        g_array_set_size(found, 0);
    }
    ck_assert_uint_eq(most, 4);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, wall_dirties_what_it_reaches_as_it_comes_and_as_it_goes, 0,
                        G_N_ELEMENTS(walls));
    tcase_add_test(tests, apron_is_listed_only_while_a_sprite_reaches_it);
    tcase_add_test(tests, version_follows_the_pixels_and_not_the_place_or_the_zone);
    tcase_add_loop_test(tests, version_follows_the_chunk_size_and_each_layer_setting, 0, 4);
    tcase_add_test(tests, edit_on_a_hidden_layer_keeps_every_version);
    tcase_add_loop_test(tests, versions_after_edits_are_those_of_a_fresh_start, 0, 2 * TEST_CUTS);
    tcase_add_test(tests, built_in_tile_dirties_one_to_four_squares);
}
