#include "render/bake.h"

#include "random_scene.h"
#include "reference.h"
#include "runner.h"
#include "world/chunks.h"

static struct baker *baker;

static void start_baker(void)
{
    baker = baker_new();
}

static void stop_baker(void)
{
    baker_free(baker);
}

static GArray *chunk_array(void)
{
    return g_array_new(FALSE, FALSE, sizeof(struct chunk_pos));
}

/* Aprons included, listed or not. */
static GArray *shuffled_chunks(GRand *random, const struct zone *zone)
{
    GArray *chunks = chunk_array();
    struct chunk_range range = zone_chunk_range(zone);
    for (int cy = range.first.cy; cy <= range.last.cy; cy++) {
        for (int cx = range.first.cx; cx <= range.last.cx; cx++) {
            struct chunk_pos chunk = {cx, cy};
            g_array_insert_val(chunks, g_rand_int_range(random, 0, (int)chunks->len + 1), chunk);
        }
    }
    return chunks;
}

static bool has_chunk(const GArray *chunks, struct chunk_pos chunk)
{
    for (guint i = 0; i < chunks->len; i++)
        if (memcmp(&g_array_index(chunks, struct chunk_pos, i), &chunk, sizeof chunk) == 0)
            return true;
    return false;
}

static void assert_equals_reference(const struct zone *zone, struct chunk_pos chunk)
{
    g_autofree struct image *actual = decoded(bake_chunk(baker, zone, chunk));
    g_autofree struct image *expected = reference_chunk(zone, chunk, zone_chunk_size(zone));
    g_autofree char *what = g_strdup_printf("chunk (%d, %d)", chunk.cx, chunk.cy);
    assert_same_image(actual, expected, what);
}

static bool bakes_alike(const struct zone *a, const struct zone *b, struct chunk_pos chunk)
{
    struct bytes *first = bake_chunk(baker, a, chunk);
    struct bytes *second = bake_chunk(baker, b, chunk);
    bool alike = first->size == second->size && memcmp(first->data, second->data, first->size) == 0;
    bytes_release(first);
    bytes_release(second);
    return alike;
}

static const struct {
    int width, height;
    struct zone *(*make)(GRand *random, int width, int height, int chunk_size);
} SCENES[] = {
    {1, 1, random_scene},    {17, 33, random_scene},       {120, 90, random_scene},
    {90, 120, random_scene}, {1, 1, random_painted_scene}, {19, 17, random_painted_scene},
};

/* The reference masks one scene by the rule of ownership, and the masks tile the plane. So chunks
 * that equal it add up to the scene, in whatever order they are baked or blitted. */
START_TEST(chunks_equal_the_reference_before_and_after_edits)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    struct zone *before =
        SCENES[_i / 2].make(random, SCENES[_i / 2].width, SCENES[_i / 2].height, _i % 2 ? 8 : 16);
    g_autoptr(GArray) dirty = chunk_array();
    struct zone *after = scene_with_random_edits(random, before, 6, dirty);

    g_autoptr(GArray) chunks = shuffled_chunks(random, before);
    for (guint i = 0; i < chunks->len; i++) {
        struct chunk_pos chunk = g_array_index(chunks, struct chunk_pos, i);
        assert_equals_reference(before, chunk);
        if (has_chunk(dirty, chunk))
            assert_equals_reference(after, chunk);
        else
            ck_assert(bakes_alike(before, after, chunk));
    }
    zone_release(before);
    zone_release(after);
}

START_TEST(every_chunk_whose_pixels_changed_is_dirty_and_has_a_new_version)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    struct zone *zone =
        _i ? random_painted_scene(random, 9, 9, 8) : random_scene(random, 17, 17, 8);
    int changed = 0;
    for (int round = 0; round < (_i ? 12 : 60); round++) {
        g_autoptr(GArray) dirty = chunk_array();
        struct zone *after = scene_with_random_edits(random, zone, 1, dirty);
        g_autoptr(GArray) chunks = shuffled_chunks(random, zone);
        for (guint i = 0; i < chunks->len; i++) {
            struct chunk_pos chunk = g_array_index(chunks, struct chunk_pos, i);
            if (bakes_alike(zone, after, chunk))
                continue;
            changed++;
            ck_assert(has_chunk(dirty, chunk));
            ck_assert(
                !hash_equal(zone_chunk_version(zone, chunk), zone_chunk_version(after, chunk)));
        }
        zone_release(zone);
        zone = after;
    }
    ck_assert_int_ge(changed, 12);
    zone_release(zone);
}

START_TEST(chunks_that_are_not_listed_are_empty)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    struct zone *zone = random_painted_scene(random, 9, 9, 8);
    g_autoptr(GArray) chunks = shuffled_chunks(random, zone);
    int unlisted = 0;
    for (guint i = 0; i < chunks->len; i++) {
        struct chunk_pos chunk = g_array_index(chunks, struct chunk_pos, i);
        if (zone_lists_chunk(zone, chunk))
            continue;
        unlisted++;
        g_autofree struct image *actual = decoded(bake_chunk(baker, zone, chunk));
        g_autofree struct image *expected = image_new(512, 256);
        assert_same_image(actual, expected, "an unlisted chunk");
    }
    ck_assert_int_gt(unlisted, 0);
    zone_release(zone);
}

static int count_visible(const struct pixel *pixels, int count)
{
    int visible = 0;
    for (int i = 0; i < count; i++)
        visible += pixels[i].a != 0;
    return visible;
}

START_TEST(wall_on_a_top_corner_is_whole)
{
    int size = _i < 2 ? 16 : 8;
    int corner = _i % 2 * size; /* the zone's own, or one between chunks */
    struct zone *empty = filled_scene(20, 20, 0, size);
    g_autoptr(GArray) dirty = chunk_array();
    struct zone *zone =
        scene_with_cell(empty, 0, (struct tile_pos){corner, corner}, TILE_WALL, dirty);
    g_autoptr(GArray) listed = chunk_array();
    zone_list_chunks(zone, listed);

    int visible = 0;
    for (guint i = 0; i < listed->len; i++) {
        g_autofree struct image *image =
            decoded(bake_chunk(baker, zone, g_array_index(listed, struct chunk_pos, i)));
        visible += count_visible(image->pixels, image->width * image->height);
    }
    const struct sprite *wall = art_sprite(zone->art, TILE_WALL);
    ck_assert_int_eq(wall->rect.top, -16 - 16);
    ck_assert_int_eq(visible, count_visible(wall->pixels, wall->rect.width * wall->rect.height));
    ck_assert_int_eq(dirty->len, 4);
    zone_release(zone);
    zone_release(empty);
}

START_TEST(flat_over_flat_dirties_one_chunk)
{
    int size = _i ? 8 : 16;
    struct zone *zone = filled_scene(33, 33, TILE_FLOOR, size);
    for (int i = 0; i < 33 * 33; i++) {
        struct tile_pos at = {i % 33, i / 33};
        g_autoptr(GArray) dirty = chunk_array();
        zone_release(scene_with_cell(zone, 0, at, TILE_WATER, dirty));
        ck_assert_int_eq(dirty->len, 1);
        ck_assert(has_chunk(dirty, (struct chunk_pos){at.x / size, at.y / size}));
    }
    zone_release(zone);
}

/* Unlike random tiles, these take the path that finds matches by the tile grid. */
START_TEST(repeated_tiles_equal_the_reference_in_few_bytes)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    struct zone *plain = filled_scene(20, 20, TILE_FLOOR, _i ? 8 : 16);
    struct zone *zone = scene_with_random_edits(random, plain, 40, NULL);
    for (int i = 0; i < 9; i++)
        assert_equals_reference(zone, (struct chunk_pos){i % 3 - 1, i / 3 - 1});
    struct bytes *png = bake_chunk(baker, plain, (struct chunk_pos){0, 0});
    ck_assert_int_lt(png->size, 6000);
    bytes_release(png);
    zone_release(zone);
    zone_release(plain);
}

START_TEST(built_in_art_is_indexed_and_painted_art_is_not)
{
    enum { COLOUR_TYPE_AT = 25, INDEXED = 3, RGBA = 6 };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    struct zone *zone = (_i ? random_painted_scene : random_scene)(random, 16, 16, 16);
    struct bytes *png = bake_chunk(baker, zone, (struct chunk_pos){0, 0});
    ck_assert_int_eq(png->data[COLOUR_TYPE_AT], _i ? RGBA : INDEXED);
    bytes_release(png);
    zone_release(zone);
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, start_baker, stop_baker);
    /* Under a sanitizer the large zones take minutes, and run no other code. */
    for (int i = 0; i < 2 * (int)G_N_ELEMENTS(SCENES); i++)
        if (SCENES[i / 2].width < 90 || !g_getenv("ISOBAKE_SANITIZER"))
            tcase_add_loop_test(tests, chunks_equal_the_reference_before_and_after_edits, i, i + 1);
    tcase_add_loop_test(tests, every_chunk_whose_pixels_changed_is_dirty_and_has_a_new_version, 0,
                        2);
    tcase_add_test(tests, chunks_that_are_not_listed_are_empty);
    tcase_add_loop_test(tests, wall_on_a_top_corner_is_whole, 0, 4);
    tcase_add_loop_test(tests, flat_over_flat_dirties_one_chunk, 0, 2);
    tcase_add_loop_test(tests, repeated_tiles_equal_the_reference_in_few_bytes, 0, 2);
    tcase_add_loop_test(tests, built_in_art_is_indexed_and_painted_art_is_not, 0, 2);
}
