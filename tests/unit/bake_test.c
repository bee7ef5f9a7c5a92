/* Chunks and squares, held to the reference pixel by pixel. */
#include "formats/encoding.h"
#include "random_scene.h"
#include "reference.h"
#include "render/drawing.h"
#include "runner.h"
#include "world/chunks.h"

static GArray *chunk_array(void)
{
    return g_array_new(FALSE, FALSE, sizeof(struct chunk_pos));
}

/* Aprons included, listed or not. */
static GArray *shuffled_chunks(GRand *random, const struct chunks *all)
{
    GArray *chunks = chunk_array();
    struct chunk_range range = all->range;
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

static void assert_equals_reference(const struct zone *zone, struct cut cut, struct chunk_pos chunk)
{
    g_autofree struct image *actual = decoded(baked(zone, cut, chunk));
    g_autofree struct image *expected = reference_chunk(zone, cut, chunk);
    g_autofree char *what = g_strdup_printf("chunk (%d, %d)", chunk.cx, chunk.cy);
    assert_same_image(actual, expected, what);
}

/* Releases both. */
static bool same_files(struct bytes *first, struct bytes *second)
{
    bool same = first->size == second->size && memcmp(first->data, second->data, first->size) == 0;
    bytes_release(first);
    bytes_release(second);
    return same;
}

static bool bakes_alike(const struct zone *a, const struct zone *b, struct cut cut,
                        struct chunk_pos chunk)
{
    return same_files(baked(a, cut, chunk), baked(b, cut, chunk));
}

/* Those that the edit dirties. */
static GArray *dirty_between(const struct chunks *before, const struct zone *after)
{
    GArray *dirty = chunk_array();
    chunks_free(chunks_of_edited(before, after, dirty));
    return dirty;
}

static const struct {
    int width, height;
    struct zone *(*make)(GRand *random, int width, int height);
} SCENES[] = {
    {1, 1, random_scene},    {17, 33, random_scene},       {120, 90, random_scene},
    {90, 120, random_scene}, {1, 1, random_painted_scene}, {19, 17, random_painted_scene},
};

/* The reference masks one scene by the rule of ownership, and the masks tile the plane. So chunks
 * that equal it add up to the scene, in whatever order they are baked or blitted. */
START_TEST(chunks_equal_the_reference_before_and_after_edits)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    struct cut cut = test_cuts[_i % TEST_CUTS];
    int scene = _i / TEST_CUTS;
    struct zone *before = SCENES[scene].make(random, SCENES[scene].width, SCENES[scene].height);
    struct zone *after = scene_with_random_edits(random, before, 6);
    struct chunks *all = chunks_new(before, cut);
    g_autoptr(GArray) dirty = dirty_between(all, after);

    g_autoptr(GArray) chunks = shuffled_chunks(random, all);
    for (guint i = 0; i < chunks->len; i++) {
        struct chunk_pos chunk = g_array_index(chunks, struct chunk_pos, i);
        assert_equals_reference(before, cut, chunk);
        if (has_chunk(dirty, chunk))
            assert_equals_reference(after, cut, chunk);
        else
            ck_assert(bakes_alike(before, after, cut, chunk));
    }
    chunks_free(all);
    zone_release(before);
    zone_release(after);
}

START_TEST(every_chunk_whose_pixels_changed_is_dirty_and_has_a_new_version)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    bool painted = _i % 2;
    struct cut cut = test_cuts[1 + _i / 2];
    struct zone *zone = painted ? random_painted_scene(random, 9, 9) : random_scene(random, 17, 17);
    int changed = 0;
    for (int round = 0; round < (painted ? 16 : 60); round++) {
        g_autoptr(GArray) dirty = chunk_array();
        struct zone *after = scene_with_random_edits(random, zone, 1);
        struct chunks *old = chunks_new(zone, cut);
        struct chunks *new = chunks_of_edited(old, after, dirty);
        g_autoptr(GArray) chunks = shuffled_chunks(random, old);
        for (guint i = 0; i < chunks->len; i++) {
            struct chunk_pos chunk = g_array_index(chunks, struct chunk_pos, i);
            if (bakes_alike(zone, after, cut, chunk))
                continue;
            changed++;
            ck_assert(has_chunk(dirty, chunk));
            ck_assert(!hash_equal(chunks_version(old, chunk), chunks_version(new, chunk)));
        }
        chunks_free(old);
        chunks_free(new);
        zone_release(zone);
        zone = after;
    }
    ck_assert_int_ge(changed, 12);
    zone_release(zone);
}

START_TEST(bytes_depend_neither_on_earlier_bakes_nor_on_threads)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    struct zone *zones[] = {random_scene(random, 17, 17), random_painted_scene(random, 9, 9)};
    struct encoding_job job = {.encoder = encoder_new(), .threads = 2};
    for (int round = 0; round < 24; round++) {
        const struct zone *zone = zones[round % 2];
        struct cut cut = test_cuts[round % TEST_CUTS];
        struct chunk_pos chunk = {g_rand_int_range(random, -1, 2), g_rand_int_range(random, 0, 2)};
        struct drawing drawing = drawing_of_chunk(zone, cut, chunk);
        struct error err;
        ck_assert(same_files(raster_encode(&drawing.raster, job, &err), baked(zone, cut, chunk)));
    }
    encoder_free(job.encoder);
    zone_release(zones[0]);
    zone_release(zones[1]);
}

START_TEST(chunks_that_are_not_listed_are_empty)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    struct zone *zone = random_painted_scene(random, 9, 9);
    struct cut cut = test_cuts[1];
    struct chunks *all = chunks_new(zone, cut);
    g_autoptr(GArray) chunks = shuffled_chunks(random, all);
    int unlisted = 0;
    for (guint i = 0; i < chunks->len; i++) {
        struct chunk_pos chunk = g_array_index(chunks, struct chunk_pos, i);
        if (chunks_lists(all, chunk))
            continue;
        unlisted++;
        g_autofree struct image *actual = decoded(baked(zone, cut, chunk));
        g_autofree struct image *expected = image_new(512, 256);
        assert_same_image(actual, expected, "an unlisted chunk");
    }
    ck_assert_int_gt(unlisted, 0);
    chunks_free(all);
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
    struct cut cut = test_cuts[_i / 2];
    int corner = _i % 2 * cut.chunk_size; /* the zone's own, or one between chunks */
    struct zone *empty = filled_scene(20, 20, 0);
    struct zone *zone = scene_with_cell(empty, 0, (struct tile_pos){corner, corner}, TILE_WALL);
    struct chunks *all = chunks_new(zone, cut);
    g_autoptr(GArray) dirty = dirty_between(all, empty);
    g_autoptr(GArray) listed = chunk_array();
    chunks_list(all, listed);
    chunks_free(all);

    int visible = 0;
    for (guint i = 0; i < listed->len; i++) {
        g_autofree struct image *image =
            decoded(baked(zone, cut, g_array_index(listed, struct chunk_pos, i)));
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
    int size = test_cuts[_i].chunk_size;
    struct zone *zone = filled_scene(33, 33, TILE_FLOOR);
    struct chunks *all = chunks_new(zone, test_cuts[_i]);
    for (int i = 0; i < 33 * 33; i++) {
        struct tile_pos at = {i % 33, i / 33};
        struct zone *after = scene_with_cell(zone, 0, at, TILE_WATER);
        g_autoptr(GArray) dirty = dirty_between(all, after);
        zone_release(after);
        ck_assert_int_eq(dirty->len, 1);
        ck_assert(has_chunk(dirty, (struct chunk_pos){at.x / size, at.y / size}));
    }
    chunks_free(all);
    zone_release(zone);
}

/* Unlike random tiles, these take the path that finds matches by the tile grid. */
START_TEST(repeated_tiles_equal_the_reference_in_few_bytes)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    struct cut cut = test_cuts[_i];
    struct zone *plain = filled_scene(20, 20, TILE_FLOOR);
    struct zone *zone = scene_with_random_edits(random, plain, 40);
    for (int i = 0; i < 9; i++)
        assert_equals_reference(zone, cut, (struct chunk_pos){i % 3 - 1, i / 3 - 1});
    struct bytes *png = baked(plain, cut, (struct chunk_pos){0, 0});
    ck_assert_int_lt(png->size, 6000);
    bytes_release(png);
    zone_release(zone);
    zone_release(plain);
}

START_TEST(built_in_art_is_indexed_and_painted_art_is_not)
{
    enum { COLOUR_TYPE_AT = 25, INDEXED = 3, RGBA = 6 };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    struct zone *zone = (_i ? random_painted_scene : random_scene)(random, 16, 16);
    struct cut cut = test_cuts[0];
    struct bytes *png = baked(zone, cut, (struct chunk_pos){0, 0});
    ck_assert_int_eq(png->data[COLOUR_TYPE_AT], _i ? RGBA : INDEXED);
    bytes_release(png);
    zone_release(zone);
}

void add_tests(TCase *tests)
{
    /* Under a sanitizer the large zones take minutes, and run no other code. */
    for (int i = 0; i < TEST_CUTS * (int)G_N_ELEMENTS(SCENES); i++)
        if (SCENES[i / TEST_CUTS].width < 90 || !g_getenv("ISOBAKE_SANITIZER"))
            tcase_add_loop_test(tests, chunks_equal_the_reference_before_and_after_edits, i, i + 1);
    tcase_add_loop_test(tests, every_chunk_whose_pixels_changed_is_dirty_and_has_a_new_version, 0,
                        4);
    tcase_add_test(tests, bytes_depend_neither_on_earlier_bakes_nor_on_threads);
    tcase_add_test(tests, chunks_that_are_not_listed_are_empty);
    tcase_add_loop_test(tests, wall_on_a_top_corner_is_whole, 0, 4);
    tcase_add_loop_test(tests, flat_over_flat_dirties_one_chunk, 0, 2);
    tcase_add_loop_test(tests, repeated_tiles_equal_the_reference_in_few_bytes, 0, TEST_CUTS);
    tcase_add_loop_test(tests, built_in_art_is_indexed_and_painted_art_is_not, 0, 2);
}
