/* Bounds, held pixel by pixel to the rule that says who owns a pixel. */
#include <glib.h>
#include <stdlib.h>

#include "runner.h"
#include "world/cut.h"

static struct cut diamonds(int size)
{
    return (struct cut){CUT_DIAMONDS, size};
}
#include "shape_checks.h"
#include "world/geometry.h"

static bool in_diamond(struct scene_rect image, int x, int y)
{
    return abs(2 * (x - image.left) + 1 - image.width) +
               2 * abs(2 * (y - image.top) + 1 - image.height) <
           image.width;
}

static struct bounds pixel_bounds(int x, int y)
{
    return bounds_of_rect((struct scene_rect){x, y, 1, 1});
}

START_TEST(division_rounds_the_same_way_below_zero)
{
    const int cases[][3] = {{-17, -2, -1}, {-16, -1, -1}, {-1, -1, 0}, {0, 0, 0}, {17, 1, 2}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        ck_assert_int_eq(floor_div(cases[i][0], 16), cases[i][1]);
        ck_assert_int_eq(ceil_div(cases[i][0], 16), cases[i][2]);
    }
    struct projection classic = projection_classic();
    struct chunk_pos chunk = chunk_of_tile(diamonds(16), &classic, (struct tile_pos){-1, 16});
    ck_assert(chunk.cx == -1 && chunk.cy == 1);
}
END_TEST

START_TEST(chunk_image_has_its_first_tile_at_the_top)
{
    assert_rect(chunk_rect(diamonds(16), (struct chunk_pos){0, 0}), -512, -16, 1024, 512);
    assert_rect(chunk_rect(diamonds(16), (struct chunk_pos){2, 1}), 0, 752, 1024, 512);
    assert_rect(chunk_rect(diamonds(8), (struct chunk_pos){-1, 0}), -512, -144, 512, 256);
}
END_TEST

/* A chunk of size 1 is a flat tile. */
static const struct {
    int size;
    struct chunk_pos at;
} chunks[] = {{1, {0, 0}}, {1, {-3, 7}}, {8, {-1, 5}}, {16, {7, -1}}};

START_TEST(chunk_owns_its_diamond_and_no_other_does)
{
    int size = chunks[_i].size;
    struct chunk_pos at = chunks[_i].at;
    struct scene_rect image = chunk_rect(diamonds(size), at);
    struct bounds bounds = chunk_bounds(diamonds(size), at);
    int owned = 0;
    for (int y = image.top - 1; y <= image.top + image.height; y++) {
        struct span row = bounds_row(bounds, y);
        for (int x = image.left - 1; x <= image.left + image.width; x++) {
            bool owns = in_diamond(image, x, y);
            struct chunk_range under = chunks_under(diamonds(size), pixel_bounds(x, y));
            owned += owns;
            if (owns != (x >= row.min && x <= row.max) || owns != chunk_range_has(under, at) ||
                under.first.cx != under.last.cx || under.first.cy != under.last.cy ||
                !in_diamond(chunk_rect(diamonds(size), under.first), x, y))
                ck_abort_msg("pixel (%d, %d)", x, y);
        }
    }
    ck_assert_int_eq(owned, 1024 * size * size);
    assert_rect(bounds_rect(bounds), image.left, image.top, image.width, image.height);
}
END_TEST

START_TEST(rectangle_meets_a_diamond_just_when_they_share_a_pixel)
{
    struct scene_rect tile = chunk_rect(diamonds(1), (struct chunk_pos){0, 0});
    struct bounds diamond = bounds_of_tiles((struct tile_rect){0, 0, 1, 1});
    for (int top = -24; top < 20; top++) {
        for (int left = -40; left < 36; left++) {
            struct scene_rect rect = {left, top, 1 + _i % 3 * 2, 1 + _i / 3 * 3};
            bool share = false;
            for (int i = 0; i < rect.width * rect.height; i++)
                share |= in_diamond(tile, left + i % rect.width, top + i / rect.width);
            struct bounds box = bounds_of_rect(rect);
            bool ends_on_a_tip = box.x.max == diamond.x.min || box.x.min == diamond.x.max;
            if (ends_on_a_tip && !share)
                continue;
            if (share != bounds_meet(box, diamond) ||
                share == bounds_is_empty(bounds_intersection(box, diamond)))
                ck_abort_msg("%dx%d at (%d, %d)", rect.width, rect.height, left, top);
        }
    }
}
END_TEST

START_TEST(moving_bounds_is_moving_what_they_hold)
{
    struct bounds moved = bounds_moved(bounds_of_tiles((struct tile_rect){0, 0, 2, 3}),
                                       (struct scene_pos){14 * 32, -4 * 16});
    struct bounds there = bounds_of_tiles((struct tile_rect){5, -9, 2, 3});
    ck_assert_mem_eq(&moved, &there, sizeof moved);
}
END_TEST

START_TEST(empty_bounds_meet_nothing_and_add_nothing)
{
    struct bounds box = bounds_of_rect((struct scene_rect){-70000, -4, 140000, 8});
    struct bounds none = bounds_moved(bounds_empty(), (struct scene_pos){60000, -60000});
    ck_assert(bounds_is_empty(none));
    ck_assert(bounds_is_empty(bounds_of_rect((struct scene_rect){0, 0, 0, 5})));
    ck_assert(!bounds_meet(box, none));
    assert_rect(bounds_rect(none), 0, 0, 0, 0);
    assert_rect(bounds_rect(bounds_union(none, box)), -70000, -4, 140000, 8);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, division_rounds_the_same_way_below_zero);
    tcase_add_test(tests, chunk_image_has_its_first_tile_at_the_top);
    tcase_add_loop_test(tests, chunk_owns_its_diamond_and_no_other_does, 0, G_N_ELEMENTS(chunks));
    tcase_add_loop_test(tests, rectangle_meets_a_diamond_just_when_they_share_a_pixel, 0, 6);
    tcase_add_test(tests, moving_bounds_is_moving_what_they_hold);
    tcase_add_test(tests, empty_bounds_meet_nothing_and_add_nothing);
}
