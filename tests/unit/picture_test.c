#include "render/picture.h"

#include <math.h>
#include <stdlib.h>

#include "formats/encoding.h"
#include "random_scene.h"
#include "reference.h"
#include "render/drawing.h"
#include "runner.h"
#include "world/chunks.h"
#include "world/scene.h"

static struct image *drawn(const struct zone *zone, struct picture picture, int threads)
{
    struct error err;
    struct drawing drawing = drawing_of_picture(zone, &picture);
    return decoded(raster_encode(&drawing.raster, (struct encoding_job){.threads = threads}, &err));
}

static struct hash version_of(const struct zone *zone, const struct picture *picture)
{
    struct chunks *chunks = chunks_new(zone, test_cuts[1]);
    struct hash version = picture_version(chunks, picture);
    chunks_free(chunks);
    return version;
}

static struct picture preview(const struct zone *zone, struct preview_options options)
{
    struct error err;
    struct picture picture = {0};
    options.layers = zone_visible_layers(zone);
    options.max_pixels = MAX_PICTURE_PIXELS;
    ck_assert_msg(picture_of_preview(zone, &options, &picture, &err), "%s", err.message);
    return picture;
}

static struct picture map_tile(const struct zone *zone, int zoom, int x, int y)
{
    struct error err;
    struct picture picture = {0};
    ck_assert_msg(picture_of_map_tile(zone, zoom, x, y, &picture, &err), "%s", err.message);
    return picture;
}

static struct pixel pixel_at(const struct image *image, int x, int y)
{
    return image->pixels[y * image->width + x];
}

static bool same_rect(struct scene_rect a, struct scene_rect b)
{
    return a.left == b.left && a.top == b.top && a.width == b.width && a.height == b.height;
}

static struct zone *mixed_scene(GRand *random, bool painted)
{
    return (painted ? random_painted_scene : random_scene)(random, 20, 14);
}

START_TEST(any_rectangle_equals_the_reference_on_any_number_of_threads)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    struct zone *zone = mixed_scene(random, _i);
    for (int round = 0; round < 12; round++) {
        int limit = round < 4 ? 1400 : 70;
        struct scene_rect rect = {
            g_rand_int_range(random, -700, 300), g_rand_int_range(random, -400, 400),
            g_rand_int_range(random, 1, limit), g_rand_int_range(random, 1, limit)};
        struct layer_set layers = {{_i ? g_rand_int(random) % 32 : 1}};
        g_autofree struct image *expected = reference_draw(zone, layers, rect);
        g_autofree struct image *actual = drawn(
            zone, (struct picture){rect, rect.width, rect.height, .layers = layers}, 1 + round);
        assert_same_image(actual, expected, "a view");
    }
    zone_release(zone);
}

static int64_t total_alpha(const struct image *image)
{
    int64_t total = 0;
    for (int i = 0; i < image->width * image->height; i++)
        total += image->pixels[i].a;
    return total;
}

START_TEST(preview_holds_all_that_overhangs)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    struct zone *zone = _i ? random_painted_scene(random, 5, 3) : filled_scene(5, 3, TILE_WALL);
    struct picture picture = preview(zone, (struct preview_options){0});
    if (!_i)
        ck_assert(same_rect(picture.scene, (struct scene_rect){-96, -32, 256, 144}));
    g_autofree struct image *actual = drawn(zone, picture, 1);
    g_autofree struct image *all =
        reference_draw(zone, picture.layers, (struct scene_rect){-700, -700, 1400, 1400});
    ck_assert_int_eq(total_alpha(actual), total_alpha(all));
    zone_release(zone);
}

/* Of all channels, against the plain means of squares of the full picture. */
static double mean_error(const struct image *small, const struct image *full)
{
    int side = full->width / small->width;
    double total = 0;
    for (int i = 0; i < small->width * small->height * 4; i++) {
        int x = i / 4 % small->width * side;
        int y = i / 4 / small->width * side;
        int sum = 0;
        for (int k = 0; k < side * side; k++)
            sum += ((const uint8_t *)&full
                        ->pixels[(y + k / side) * full->width + x + k % side])[i % 4];
        total += fabs(((const uint8_t *)small->pixels)[i] - (double)sum / side / side);
    }
    return total / small->width / small->height / 4;
}

START_TEST(smaller_pictures_are_means_of_the_full_one)
{
    static const int divisors[] = {2, 3, 4, 6, 8, 16, 32, 96};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    struct zone *zone = mixed_scene(random, false);
    struct scene_rect rect = {-480, -96, 1152, 672};
    g_autofree struct image *full = reference_draw(zone, zone_visible_layers(zone), rect);
    for (size_t i = 0; i < G_N_ELEMENTS(divisors); i++) {
        struct picture picture = {rect, rect.width / divisors[i], rect.height / divisors[i],
                                  .layers = {{1}}};
        g_autofree struct image *small = drawn(zone, picture, 2);
        /* Down to a quarter there is only rounding; then the sprites are pre-scaled. */
        ck_assert_double_le(mean_error(small, full), divisors[i] < 4 ? 0.25 : 2);
    }
    zone_release(zone);
}

START_TEST(larger_pictures_repeat_pixels)
{
    struct zone *zone = filled_scene(2, 2, TILE_BOSS_GATE);
    g_autofree struct image *full = drawn(zone, preview(zone, (struct preview_options){0}), 1);
    g_autofree struct image *expected = image_new(full->width * 3, full->height * 3);
    for (int i = 0; i < expected->width * expected->height; i++)
        expected->pixels[i] = pixel_at(full, i % expected->width / 3, i / expected->width / 3);
    g_autofree struct image *actual =
        drawn(zone, preview(zone, (struct preview_options){.scale = 3}), 1);
    assert_same_image(actual, expected, "scale 3");
    zone_release(zone);
}

/* How many pixels lie well inside the zone's ground. All of them must be opaque. */
static int count_solid_ground(const struct zone *zone, struct picture picture)
{
    g_autofree struct image *image = drawn(zone, picture, 2);
    double step = (double)picture.scene.width / picture.width;
    double margin = 0.5 + MAX(step, 1) / 12;
    int inside = 0;
    for (int i = 0; i < image->width * image->height; i++) {
        div_t at = div(i, image->width);
        double x = picture.scene.left + (at.rem + 0.5) * step;
        double y = picture.scene.top + (at.quot + 0.5) * picture.scene.height / picture.height;
        double tile_x = y / 32 + x / 64 + 0.5;
        double tile_y = y / 32 - x / 64 + 0.5;
        if (MIN(MIN(tile_x, zone->width - tile_x), MIN(tile_y, zone->height - tile_y)) < margin)
            continue;
        inside++;
        if (image->pixels[i].a != 255)
            ck_abort_msg("a gap at (%d, %d), %g scene pixels a pixel", at.rem, at.quot, step);
    }
    return inside;
}

START_TEST(solid_ground_has_no_gaps_at_any_scale)
{
    struct zone *zone = filled_scene(36, 28, TILE_FLOOR);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 300; i++)
        grid_set(
            zone->layers[0].grid,
            (struct tile_pos){g_rand_int_range(random, 0, 36), g_rand_int_range(random, 0, 28)},
            g_rand_int_range(random, 1, 8));
    zone->layers[0].offset = (struct scene_pos){_i * 5, _i * -3};
    for (int width = 1500; width > 20; width = width * 5 / 7)
        ck_assert_int_gt(
            count_solid_ground(zone, preview(zone, (struct preview_options){.width = width})), 0);
    for (int zoom = 0; zoom <= map_layout(zone).max_zoom; zoom++)
        ck_assert_int_gt(
            count_solid_ground(zone, map_tile(zone, zoom, (1 << zoom) * 3 / 8, (1 << zoom) / 8)),
            0);
    zone_release(zone);
}

START_TEST(map_tiles_join_into_one_picture)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    struct zone *zone = random_painted_scene(random, 30, 30);
    struct picture whole = map_tile(zone, 0, 0, 0);
    whole.width = whole.height = 2 * MAP_TILE_SIZE;
    g_autofree struct image *expected = drawn(zone, whole, 1);
    g_autofree struct image *joined = image_new(whole.width, whole.height);
    for (int i = 0; i < 4; i++) {
        g_autofree struct image *tile = drawn(zone, map_tile(zone, 1, i % 2, i / 2), 1);
        for (int y = 0; y < MAP_TILE_SIZE; y++)
            memcpy(
                &joined->pixels[(i / 2 * MAP_TILE_SIZE + y) * whole.width + i % 2 * MAP_TILE_SIZE],
                &tile->pixels[y * MAP_TILE_SIZE], MAP_TILE_SIZE * sizeof(struct pixel));
    }
    assert_same_image(joined, expected, "zoom 1");

    struct bounds outline = bounds_of_rect(scene_outline(zone, (struct layer_set){{UINT32_MAX}}));
    struct bounds both = bounds_intersection(outline, bounds_of_rect(whole.scene));
    ck_assert_mem_eq(&both, &outline, sizeof both);
    ck_assert_int_eq(map_tile(zone, map_layout(zone).max_zoom, 0, 0).scene.width, MAP_TILE_SIZE);
    zone_release(zone);
}

START_TEST(grid_follows_the_borders_between_chunks)
{
    struct zone *zone = filled_scene(16, 16, 0);
    struct picture picture = preview(zone, (struct preview_options){0});
    picture.grid = true;
    picture.cut = test_cuts[1];
    g_autofree struct image *image = drawn(zone, picture, 1);
    int drawn_pixels = 0;
    for (int i = 0; i < image->width * image->height; i++) {
        if (image->pixels[i].a == 0)
            continue;
        drawn_pixels++;
        int x = i % image->width - 512;
        int y = i / image->width;
        /* From the top corner, borders lie where 2y + x or 2y - x is a multiple of 512. */
        if (MIN(fabs(remainder(2 * y + x + 1.5, 512)), fabs(remainder(2 * y - x + 0.5, 512))) > 1)
            ck_abort_msg("(%d, %d) is on no border", x, y);
    }
    ck_assert_int_eq(drawn_pixels, 6 * 512);
    zone_release(zone);
}

START_TEST(region_frames_its_tiles)
{
    struct zone *zone = filled_scene(40, 30, TILE_WALL);
    struct scene_rect part = preview(zone, (struct preview_options){.region = {10, 5, 4, 2}}).scene;
    ck_assert_int_eq(part.left, (10 - 6) * 32 - 32);
    ck_assert_int_eq(part.width, (4 + 2) * 32);
    ck_assert_int_eq(part.top, (10 + 5) * 16 + art_reach(zone->art).y.min);
    ck_assert_int_eq(part.top + part.height, (13 + 6) * 16 + 16);

    struct scene_rect whole = preview(zone, (struct preview_options){0}).scene;
    part = preview(zone, (struct preview_options){.region = {0, 0, 40, 30}}).scene;
    ck_assert(same_rect(part, whole));
    zone_release(zone);
}

START_TEST(what_cannot_be_drawn_is_refused_by_name)
{
    struct zone *zone = filled_scene(40, 30, TILE_FLOOR);
    struct error err;
    struct picture picture;
    struct preview_options options = {
        .region = {38, 0, 3, 1}, .layers = {{1}}, .max_pixels = 1000000};
    ck_assert_fails(picture_of_preview(zone, &options, &picture, &err), err,
                    "region is 38,0,3,1; it must be x,y,width,height inside this 40x30 zone");
    options.region = (struct tile_rect){1, 1, INT_MAX, INT_MAX};
    ck_assert_fails(picture_of_preview(zone, &options, &picture, &err), err, "region is 1,1,");

    options.region = (struct tile_rect){0};
    ck_assert_fails(picture_of_preview(zone, &options, &picture, &err), err,
                    "2240x1120, past the limit of 1000000 pixels; scale=0.631 (width=1412)");
    options.scale = 1e300;
    ck_assert_fails(picture_of_preview(zone, &options, &picture, &err), err, "scale=0.631");
    options.scale = 0.631;
    ck_assert(picture_of_preview(zone, &options, &picture, &err));
    options.max_side = 1000;
    ck_assert_fails(picture_of_preview(zone, &options, &picture, &err), err,
                    "pixels and 1000 a side; scale=0.446 (width=998)");
    options.scale = 1e-300;
    ck_assert(picture_of_preview(zone, &options, &picture, &err));
    g_autofree struct image *dot = drawn(zone, picture, 1);
    ck_assert_int_eq(dot->width * dot->height, 1);
    ck_assert_double_eq_tol(dot->pixels[0].a, 255.0 * 40 * 30 * 1024 / 2240 / 1120, 6);

    ck_assert_fails(picture_of_map_tile(zone, 5, 0, 0, &picture, &err), err, "0 to 4");
    ck_assert_fails(picture_of_map_tile(zone, 2, 4, 0, &picture, &err), err, "0 to 3");
    ck_assert_fails(picture_of_map_tile(zone, 2, 0, -1, &picture, &err), err, "(0, -1)");
    zone_release(zone);
}

START_TEST(version_changes_whenever_the_pixels_do)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    struct zone *zone = mixed_scene(random, true);
    int changed = 0;
    for (int round = 0; round < 60; round++) {
        int divisor = 1 << round % 6;
        struct picture picture = {{g_rand_int_range(random, -300, 200), 100, 320, 256},
                                  320 / divisor,
                                  256 / divisor,
                                  .layers = round % 5 ? zone_visible_layers(zone)
                                                      : (struct layer_set){{1U << 4}}};
        struct zone *after = scene_with_random_edits(random, zone, 4);
        g_autofree struct image *old = drawn(zone, picture, 1);
        g_autofree struct image *new = drawn(after, picture, 1);
        if (memcmp(old->pixels, new->pixels, sizeof(struct pixel) * old->width * old->height) !=
            0) {
            changed++;
            ck_assert(!hash_equal(version_of(zone, &picture), version_of(after, &picture)));
        }
        zone_release(zone);
        zone = after;
    }
    ck_assert_int_ge(changed, 10);
    zone_release(zone);
}

START_TEST(version_outlasts_a_distant_edit)
{
    struct zone *zone = filled_scene(120, 90, TILE_FLOOR);
    struct zone *after = scene_with_cell(zone, 0, (struct tile_pos){100, 80}, TILE_WALL);
    struct picture picture = preview(zone, (struct preview_options){.region = {0, 0, 20, 20}});
    ck_assert(hash_equal(version_of(zone, &picture), version_of(after, &picture)));
    zone_release(zone);
    zone_release(after);
}

static bool fill_up(void *context, const void *data, size_t size, struct error *err)
{
    (void)data;
    ptrdiff_t *room = context;
    ck_assert_msg(*room >= 0, "the sink was called after it gave up");
    *room -= (ptrdiff_t)size;
    return *room >= 0 || fail(err, ERROR_FULL, "no room");
}

START_TEST(sink_that_gives_up_stops_all_threads)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    struct zone *zone = mixed_scene(random, true);
    struct picture picture = preview(zone, (struct preview_options){0});
    struct error err;
    ptrdiff_t room = _i * 300000;
    struct drawing drawing = drawing_of_picture(zone, &picture);
    ck_assert_fails(
        raster_write(&drawing.raster, (struct encoding_job){.threads = 4}, fill_up, &room, &err),
        err, "no room");
    zone_release(zone);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, any_rectangle_equals_the_reference_on_any_number_of_threads, 0, 2);
    tcase_add_loop_test(tests, preview_holds_all_that_overhangs, 0, 2);
    tcase_add_test(tests, smaller_pictures_are_means_of_the_full_one);
    tcase_add_test(tests, larger_pictures_repeat_pixels);
    tcase_add_loop_test(tests, solid_ground_has_no_gaps_at_any_scale, 0, 2);
    tcase_add_test(tests, map_tiles_join_into_one_picture);
    tcase_add_test(tests, grid_follows_the_borders_between_chunks);
    tcase_add_test(tests, region_frames_its_tiles);
    tcase_add_test(tests, what_cannot_be_drawn_is_refused_by_name);
    tcase_add_test(tests, version_changes_whenever_the_pixels_do);
    tcase_add_test(tests, version_outlasts_a_distant_edit);
    tcase_add_loop_test(tests, sink_that_gives_up_stops_all_threads, 0, 2);
}
