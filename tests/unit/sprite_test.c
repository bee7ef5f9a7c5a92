#include <glib.h>

#include "runner.h"
#include "shape_checks.h"
#include "world/projection.h"
#include "world/sprite.h"

/* Rows end with '|'. A '#' is opaque, a '+' half so, and anything else clear. */
static struct sprite *drawn(const char *rows, int left, int top)
{
    int width = (int)strcspn(rows, "|");
    g_autofree struct image *image = image_new(width, (int)strlen(rows) / (width + 1));
    for (int i = 0; i < image->width * image->height; i++) {
        char mark = rows[i + i / width];
        uint8_t alpha = mark == '#' ? 255 : mark == '+' ? 128 : 0;
        image->pixels[i] = (struct pixel){alpha, 0, 0, alpha};
    }
    return sprite_new(image, (struct scene_pos){left, top});
}

static struct hash hash_and_free(struct sprite *sprite)
{
    struct hash hash = sprite->hash;
    sprite_free(sprite);
    return hash;
}

START_TEST(sprite_is_trimmed_and_cut_into_runs)
{
    struct sprite *sprite = drawn("........|"
                                  "..##+.#.|"
                                  "........|"
                                  "...++...|",
                                  -4, -2);
    assert_rect(sprite->rect, -2, -1, 5, 3);
    ck_assert(sprite->blends);

    const uint32_t row_runs[] = {0, 3, 3, 4};
    const struct run runs[] = {{0, 2, true}, {2, 1, false}, {4, 1, true}, {1, 2, false}};
    ck_assert_mem_eq(sprite->row_runs, row_runs, sizeof row_runs);
    for (int i = 0; i < 4; i++) {
        ck_assert_int_eq(sprite->runs[i].start, runs[i].start);
        ck_assert_int_eq(sprite->runs[i].length, runs[i].length);
        ck_assert_int_eq(sprite->runs[i].opaque, runs[i].opaque);
    }
    sprite_free(sprite);
}
END_TEST

START_TEST(hash_follows_the_pixels_and_their_place_but_not_the_margins)
{
    struct hash plain = hash_and_free(drawn("##|##|", 0, 0));
    ck_assert(hash_equal(plain, hash_and_free(drawn("...|.##|.##|", -1, -1))));
    ck_assert(!hash_equal(plain, hash_and_free(drawn("##|#+|", 0, 0))));
    ck_assert(!hash_equal(plain, hash_and_free(drawn("##|##|", 1, 0))));
    ck_assert(!hash_equal(plain, hash_and_free(drawn("##|##|", 0, 1))));
    ck_assert(!hash_equal(plain, hash_and_free(drawn("####|", 0, 0))));
}
END_TEST

START_TEST(clear_sprite_reaches_nothing_at_any_level)
{
    struct sprite *sprite = drawn("..|..|", 5, 5);
    struct bounds all = bounds_of_rect((struct scene_rect){-99, -99, 200, 200});
    for (int level = 0; level <= MAX_SPRITE_LEVEL; level++) {
        ck_assert_int_eq(sprite_reduced(sprite, level)->rect.width, 0);
        ck_assert(!sprite_reaches(sprite_reduced(sprite, level), (struct scene_pos){0, 0}, all));
    }
    sprite_free(sprite);
}
END_TEST

START_TEST(sprite_reaches_a_region_just_when_a_visible_pixel_lies_there)
{
    struct sprite *sprite = drawn("#.......+|"
                                  ".........|"
                                  ".........|"
                                  ".........|"
                                  "..##....#|",
                                  -3, -4);
    struct bounds region = _i ? bounds_of_tiles((struct tile_rect){0, 0, 1, 1})
                              : bounds_of_rect((struct scene_rect){0, 0, 3, 2});
    int reached = 0;
    for (int i = 0; i < 90 * 50; i++) {
        struct scene_pos at = {i % 90 - 45, i / 90 - 25};
        bool lies_there = false;
        for (int y = -4; y <= 0; y++) {
            struct span row = bounds_row(region, at.y + y);
            for (int x = row.min;
                 spans_meet(region.y, (struct span){at.y + y, at.y + y}) && x <= row.max; x++)
                lies_there |= pixel_at(sprite, x - at.x, y).a != 0;
        }
        reached += lies_there;
        if (lies_there != sprite_reaches(sprite, at, region))
            ck_abort_msg("anchored at (%d, %d)", at.x, at.y);
    }
    ck_assert_int_gt(reached, 0);
    sprite_free(sprite);
}
END_TEST

START_TEST(reduction_is_a_mean_and_is_made_once)
{
    struct sprite *sprite = drawn("##++|#.++|", -2, 4);
    const struct sprite *half = sprite_reduced(sprite, 1);
    ck_assert_int_eq(pixel_at(half, -1, 2).a, 191);
    ck_assert_int_eq(pixel_at(half, -1, 2).r, 191);
    ck_assert_int_eq(pixel_at(half, 0, 2).a, 128);
    ck_assert_ptr_eq(sprite_reduced(sprite, 1), half);
    ck_assert_ptr_eq(sprite_reduced(sprite, 0), sprite);
    sprite_free(sprite);
}
END_TEST

START_TEST(reduced_tiles_still_cover_the_ground)
{
    g_autofree struct image *image = image_new(TILE_WIDTH, TILE_HEIGHT);
    for (int y = 0; y < TILE_HEIGHT; y++) {
        struct span row = bounds_row(bounds_of_tiles((struct tile_rect){0, 0, 1, 1}), y - 16);
        for (int x = row.min; x <= row.max; x++)
            image->pixels[y * TILE_WIDTH + x + 32] = PIXEL_WHITE;
    }
    struct sprite *sprite = sprite_new(image, (struct scene_pos){-32, -16});
    const struct sprite *small = sprite_reduced(sprite, _i);

    int side = 1 << _i;
    for (int y = 0; y < TILE_HEIGHT / side; y++) {
        for (int x = 0; x < TILE_WIDTH / side; x++) {
            bool opaque = false;
            for (int i = 0; i < 25; i++) {
                struct projection classic = projection_classic();
                struct scene_pos at =
                    projection_centre(&classic, (struct tile_pos){i % 5 - 2, i / 5 - 2});
                opaque |= pixel_at(small, x - at.x / side, y - at.y / side).a == 255;
            }
            if (!opaque)
                ck_abort_msg("a gap at (%d, %d)", x, y);
        }
    }
    sprite_free(sprite);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, sprite_is_trimmed_and_cut_into_runs);
    tcase_add_test(tests, hash_follows_the_pixels_and_their_place_but_not_the_margins);
    tcase_add_test(tests, clear_sprite_reaches_nothing_at_any_level);
    tcase_add_loop_test(tests, sprite_reaches_a_region_just_when_a_visible_pixel_lies_there, 0, 2);
    tcase_add_test(tests, reduction_is_a_mean_and_is_made_once);
    tcase_add_loop_test(tests, reduced_tiles_still_cover_the_ground, 1, MAX_SPRITE_LEVEL + 1);
}
