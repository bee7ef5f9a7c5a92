/* Tile names, sprites made on demand, and the palette. */
#include <glib.h>

#include "runner.h"
#include "shape_checks.h"
#include "world/art.h"
#include "world/limits.h"

enum { BROKEN = 9, LARGE = 10 };

static struct error err;
static struct art *art;
static int made, freed;

/* A row of `count` colours, from red `first` up. */
static struct sprite *stripe(int first, int count, uint8_t alpha)
{
    g_autofree struct image *image = image_new(count, 1);
    for (int i = 0; i < count; i++)
        image->pixels[i] = (struct pixel){(first + i) % 128, (first + i) / 128, 0, alpha};
    return sprite_new(image, (struct scene_pos){0, -100});
}

/* Two dozen of these fill the limit. */
static struct sprite *large_sprite(void)
{
    g_autofree struct image *image = image_new(MAX_SPRITE_SIDE, MAX_SPRITE_SIDE);
    image->pixels[0].a = image->pixels[MAX_SPRITE_SIDE * MAX_SPRITE_SIDE - 1].a = 1;
    return sprite_new(image, (struct scene_pos){0, 0});
}

static struct sprite *make(void *context, uint32_t cell, struct error *problem)
{
    (void)context;
    made++;
    if (cell >= LARGE && cell <= CELL_ID_MASK)
        return large_sprite();
    if (cell != BROKEN)
        return stripe((int)(cell >> CELL_FLIP_SHIFT), 1, 255);
    fail(problem, ERROR_INVALID, "its image is broken");
    return NULL;
}

static void count_free(void *context)
{
    (void)context;
    freed++;
}

static void set_up(void)
{
    art = art_new((struct hash){0, 1}, NULL);
    made = freed = 0;
}

static void use_maker(void)
{
    art_release(art);
    art = art_new((struct hash){0, 2}, &(struct sprite_maker){make, count_free, NULL, 0});
}

static void tear_down(void)
{
    art_release(art);
}

static const struct sprite *define(uint32_t id, const char *name, struct sprite *sprite)
{
    ck_assert_msg(art_define_sprite(art, id, name, sprite, &err), "%s", err.message);
    return sprite;
}

static uint32_t id_of(const char *name)
{
    uint32_t id;
    ck_assert_msg(art_find(art, name, &id, &err), "%s", err.message);
    return id;
}

START_TEST(name_is_found_as_people_type_it)
{
    define(7, "boss_gate", NULL);
    define(8, "Étang", NULL);
    define(9, "BOSS GATE", NULL);
    ck_assert_uint_eq(id_of("boss_gate"), 7);
    ck_assert_uint_eq(id_of("Boss Gate"), 7);
    ck_assert_uint_eq(id_of("BOSS-GATE"), 7);
    ck_assert_uint_eq(id_of("éTANG"), 8);
    ck_assert_uint_eq(id_of("Void"), 0);
    ck_assert_str_eq(art_name(art, 8), "Étang");
}
END_TEST

START_TEST(unknown_tile_is_refused_with_the_choices)
{
    define(2, "wall", NULL);
    uint32_t id;
    ck_assert_fails(art_find(art, "wal", &id, &err), err,
                    "there is no tile \"wal\"; the tiles are 0 void, 2 wall");
    ck_assert_fails(art_find(art, "\xff", &id, &err), err, "there is no tile");
    ck_assert_fails(art_prepare(art, 1, &err), err, "there is no tile 1; the tiles are 0 void");
    ck_assert_fails(art_prepare(art, 3, &err), err, "there is no tile 3;");
    ck_assert_fails(art_prepare(art, 2 | CELL_FLIP_HORIZONTAL, &err), err, "no tile 2147483650;");
    ck_assert_fails(art_prepare(art, CELL_FLIP_VERTICAL, &err), err, "no tile 1073741824;");
    ck_assert(art_prepare(art, 0, &err) && art_prepare(art, 2, &err));
}
END_TEST

START_TEST(long_list_of_choices_is_cut_short_at_a_whole_name)
{
    for (uint32_t id = 1; id < 100; id++) {
        g_autofree char *name =
            g_strdup_printf("%s%u", _i ? "ancient_moss_covered_flagstone_" : "t", id);
        define(id, name, NULL);
    }
    ck_assert(!art_prepare(art, 100, &err));
    fail_in(&err, "edits[19999].if_tile");
    ck_assert_msg(g_str_has_suffix(err.message, ", ..."), "%s", err.message);
}
END_TEST

START_TEST(id_is_defined_once_and_within_the_limit)
{
    define(MAX_TILE_ID, NULL, NULL);
    ck_assert_uint_eq(art_id_limit(art), MAX_TILE_ID + 1);
    ck_assert_fails(art_define_sprite(art, MAX_TILE_ID, NULL, stripe(0, 1, 255), &err), err,
                    "tile id 1048575 is defined twice");
    ck_assert_fails(art_define_sprite(art, MAX_TILE_ID + 1, NULL, NULL, &err), err,
                    "past the limit of 1048575");
}
END_TEST

START_TEST(reach_holds_the_flat_tile_and_every_sprite)
{
    define(1, NULL, stripe(0, 50, 255));
    assert_rect(bounds_rect(art_reach(art)), -32, -100, 82, 116);
}
END_TEST

START_TEST(maker_runs_once_for_each_flip_that_is_used)
{
    use_maker();
    ck_assert(art_define(art, 1, "tree", bounds_empty(), &err));
    ck_assert_ptr_null(art_sprite(art, 1));

    const uint32_t flipped = 1 | CELL_FLIP_HORIZONTAL | CELL_FLIP_DIAGONAL;
    for (int i = 0; i < 2; i++)
        ck_assert(art_prepare(art, 1, &err) && art_prepare(art, flipped, &err));
    ck_assert_int_eq(made, 2);
    ck_assert_int_eq(art_sprite(art, 1)->pixels[0].r, 0);
    ck_assert_int_eq(art_sprite(art, flipped)->pixels[0].r, 5);

    art_release(art_retain(art));
    ck_assert_int_eq(freed, 0);
    art_release(g_steal_pointer(&art));
    ck_assert_int_eq(freed, 1);
}
END_TEST

START_TEST(makers_failure_is_passed_on)
{
    use_maker();
    ck_assert(art_define(art, BROKEN, NULL, bounds_empty(), &err));
    ck_assert_fails(art_prepare(art, BROKEN, &err), err, "its image is broken");
    ck_assert_fails(art_prepare(art, 4 | CELL_FLIP_VERTICAL, &err), err,
                    "there is no tile 4; the tilesets' ids end at 9");
}
END_TEST

START_TEST(shown_and_refused_sprites_leave_the_room_of_those_in_use)
{
    use_maker();
    uint32_t cells[25];
    for (uint32_t i = 0; i < G_N_ELEMENTS(cells); i++)
        ck_assert(art_define(art, cells[i] = LARGE + i, NULL, bounds_empty(), &err));
    for (int i = 0; i < 24; i++)
        ck_assert(art_show(art, cells[i], &err));
    ck_assert_fails(art_show(art, cells[24], &err), err, "not in use have reached the limit");

    size_t culprit;
    ck_assert_fails(art_prepare_all(art, cells, 25, &culprit, &err), err, "limit of 128 MiB");
    ck_assert_uint_eq(culprit, 23);
    ck_assert(art_prepare_all(art, cells + 2, 23, &culprit, &err));
    ck_assert_int_eq(made, 25);
    ck_assert_fails(art_prepare(art, cells[0], &err), err, "in use pass the limit");
}
END_TEST

START_TEST(sprites_share_a_palette_while_they_are_opaque_and_fit)
{
    const struct sprite *first = define(1, NULL, stripe(0, 200, 255));
    ck_assert_ptr_null(define(2, NULL, stripe(0, 1, 254))->indices);
    ck_assert_ptr_null(define(3, NULL, stripe(200, 56, 255))->indices);
    const struct sprite *last = define(4, NULL, stripe(150, 105, 255));

    const struct pixel *colours;
    ck_assert_int_eq(art_palette(art, &colours), 256);
    ck_assert_int_eq(colours[0].a, 0);
    for (int i = 0; i < 105; i++) {
        ck_assert_mem_eq(&colours[first->indices[i]], &first->pixels[i], sizeof *colours);
        ck_assert_mem_eq(&colours[last->indices[i]], &last->pixels[i], sizeof *colours);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, name_is_found_as_people_type_it);
    tcase_add_test(tests, unknown_tile_is_refused_with_the_choices);
    tcase_add_loop_test(tests, long_list_of_choices_is_cut_short_at_a_whole_name, 0, 2);
    tcase_add_test(tests, id_is_defined_once_and_within_the_limit);
    tcase_add_test(tests, reach_holds_the_flat_tile_and_every_sprite);
    tcase_add_test(tests, maker_runs_once_for_each_flip_that_is_used);
    tcase_add_test(tests, makers_failure_is_passed_on);
    tcase_add_test(tests, shown_and_refused_sprites_leave_the_room_of_those_in_use);
    tcase_add_test(tests, sprites_share_a_palette_while_they_are_opaque_and_fit);
}
