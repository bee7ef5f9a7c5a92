#include "runner.h"

#include <glib.h>

#include "world/resample.h"

static struct image *greys(int width, int height, const uint8_t *values)
{
    struct image *image = image_new(width, height);
    for (int i = 0; i < width * height; i++)
        image->pixels[i] = (struct pixel){values[i], values[i], values[i], 255};
    return image;
}

static struct image *placed(const struct image *source, struct resampling how, int width,
                            int height)
{
    return resample(source, (struct scene_rect){0, 0, source->width, source->height}, &how,
                    (struct scene_rect){0, 0, width, height});
}

static void assert_greys(const struct image *image, const uint8_t *values)
{
    g_autofree struct image *expected = greys(image->width, image->height, values);
    ck_assert_mem_eq(image->pixels, expected->pixels,
                     sizeof(struct pixel) * image->width * image->height);
}

START_TEST(quarter_turn_moves_pixels_unchanged)
{
    g_autofree struct image *source = greys(3, 2, (uint8_t[]){1, 2, 3, 4, 5, 6});
    struct resampling how = {.placing = affine_then(affine_turn(90), affine_move(2, 0))};
    g_autofree struct image *result = placed(source, how, 2, 3);
    assert_greys(result, (uint8_t[]){4, 1, 5, 2, 6, 3});
}
END_TEST

START_TEST(shrinking_weighs_pixels_by_area)
{
    g_autofree struct image *source = greys(3, 1, (uint8_t[]){0, 90, 240});
    struct resampling how = {.placing = affine_scale(2 / 3.0, 1)};
    g_autofree struct image *result = placed(source, how, 2, 1);
    assert_greys(result, (uint8_t[]){30, 190});
}
END_TEST

START_TEST(enlarging_is_crisp_unless_smooth)
{
    g_autofree struct image *source = greys(2, 1, (uint8_t[]){0, 200});
    struct resampling how = {.placing = affine_scale(2, 1)};
    g_autofree struct image *crisp = placed(source, how, 4, 1);
    assert_greys(crisp, (uint8_t[]){0, 0, 200, 200});
    how.filter = FILTER_SMOOTH;
    g_autofree struct image *smooth = placed(source, how, 4, 1);
    assert_greys(smooth, (uint8_t[]){0, 50, 150, 200});
}
END_TEST

START_TEST(neighbours_in_a_sheet_do_not_bleed_in)
{
    g_autofree struct image *sheet = greys(3, 1, (uint8_t[]){255, 10, 255});
    struct resampling how = {.placing = affine_scale(3, 1), .filter = FILTER_SMOOTH};
    g_autofree struct image *result =
        resample(sheet, (struct scene_rect){1, 0, 1, 1}, &how, (struct scene_rect){0, 0, 3, 1});
    assert_greys(result, (uint8_t[]){10, 10, 10});
}
END_TEST

START_TEST(solid_shape_takes_a_pixel_whose_centre_it_holds)
{
    g_autofree struct image *source = greys(4, 1, (uint8_t[]){0, 0, 80, 80});
    source->pixels[0].a = source->pixels[1].a = 0;
    struct resampling how = {.placing = affine_scale(0.25, 1)};
    g_autofree struct image *plain = placed(source, how, 1, 1);
    ck_assert_int_eq(plain->pixels[0].a, 128);

    how.filter = FILTER_SOLID;
    g_autofree struct image *solid = placed(source, how, 1, 1);
    assert_greys(solid, (uint8_t[]){80});
    how.placing = affine_then(affine_scale(-0.25, 1), affine_move(1, 0));
    g_autofree struct image *other_half = placed(source, how, 1, 1);
    ck_assert_int_eq(other_half->pixels[0].a, 128);
}
END_TEST

START_TEST(soft_edges_that_meet_leave_no_seam)
{
    g_autofree struct image *source = greys(3, 1, (uint8_t[]){80, 0, 0});
    source->pixels[1] = (struct pixel){32, 32, 32, 102};
    source->pixels[2].a = 0;
    struct resampling how = {.placing = affine_scale(1 / 3.0, 1), .filter = FILTER_SOLID};
    g_autofree struct image *result = placed(source, how, 1, 1);
    assert_greys(result, (uint8_t[]){80});
}
END_TEST

START_TEST(see_through_art_stays_see_through)
{
    g_autofree struct image *source = image_new(2, 1);
    source->pixels[0] = source->pixels[1] = (struct pixel){0, 0, 100, 200};
    struct resampling how = {.placing = affine_scale(0.5, 1), .filter = FILTER_SOLID};
    g_autofree struct image *result = placed(source, how, 1, 1);
    ck_assert_mem_eq(result->pixels, source->pixels, sizeof(struct pixel));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, quarter_turn_moves_pixels_unchanged);
    tcase_add_test(tests, shrinking_weighs_pixels_by_area);
    tcase_add_test(tests, enlarging_is_crisp_unless_smooth);
    tcase_add_test(tests, neighbours_in_a_sheet_do_not_bleed_in);
    tcase_add_test(tests, solid_shape_takes_a_pixel_whose_centre_it_holds);
    tcase_add_test(tests, soft_edges_that_meet_leave_no_seam);
    tcase_add_test(tests, see_through_art_stays_see_through);
}
