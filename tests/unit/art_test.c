/* Tile names, sprites made on demand, and the palette. */
#include <glib.h>

#include "runner.h"
#include "shape_checks.h"
#include "world/art.h"
#include "world/limits.h"

enum { ANIMATED = 8, BROKEN = 9, LARGE = 10, LARGE_COUNT = 4 };

static struct error err;
static struct art *art;
static struct shelf *shelf;
static int made, freed;

/* A row of `count` colours, from red `first` up. */
static struct sprite *stripe(int first, int count, uint8_t alpha)
{
    g_autofree struct image *image = image_new(count, 1);
    for (int i = 0; i < count; i++)
        image->pixels[i] = (struct pixel){(first + i) % 128, (first + i) / 128, 0, alpha};
    return sprite_new(image, (struct scene_pos){0, -100});
}

/* Its red tells the flips and the frame. One more than LARGE_COUNT large ones pass the limit. */
static struct share *make(const void *context, uint32_t cell, int frame, struct sprite_batch *batch,
                          struct error *problem)
{
    (void)context;
    made++;
    if (cell == BROKEN) {
        fail(problem, ERROR_INVALID, "its image is broken");
        return NULL;
    }
    struct sprite_cost cost = {(cell & CELL_ID_MASK) >= LARGE ? MAX_SPRITE_BYTES / LARGE_COUNT : 0,
                               0};
    return sprite_batch_charge(batch, cost, problem)
               ? sprite_share(stripe((int)(cell >> CELL_FLIP_SHIFT) + 20 * frame, 1, 255))
               : NULL;
}

static int duration(const void *context, uint32_t id, int frame)
{
    (void)context;
    return id == ANIMATED && frame < 3 ? 100 + frame : -1;
}

static void count_free(void *context)
{
    (void)context;
    freed++;
}

static void set_up(void)
{
    art = art_new((struct hash){0, 1}, NULL);
    shelf = shelf_new();
    made = freed = 0;
}

/* With tiles 1 and ANIMATED to LARGE + LARGE_COUNT. */
static struct art *made_art(void)
{
    struct sprite_maker maker = {
        make,          duration, share_new(NULL, 0, count_free), shelf, ~CELL_ID_MASK & ~CELL_TURN,
        bounds_empty()};
    struct art *new = art_new((struct hash){0, 2}, &maker);
    share_release(maker.context);
    ck_assert(art_define(new, 1, "tree", bounds_empty(), &err));
    for (uint32_t id = ANIMATED; id <= LARGE + LARGE_COUNT; id++)
        ck_assert(art_define(new, id, NULL, bounds_empty(), &err));
    art_shelve(new);
    return new;
}

static void use_maker(void)
{
    art_release(art);
    art = made_art();
}

static void tear_down(void)
{
    art_release(art);
    shelf_release(shelf);
}

static bool extend(uint32_t cell)
{
    size_t culprit;
    return art_extend(&art, &cell, 1, &culprit, &err);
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
    ck_assert_fails(extend(1), err, "there is no tile 1; the tiles are 0 void");
    ck_assert_fails(extend(3), err, "there is no tile 3;");
    ck_assert_fails(extend(2 | CELL_FLIP_HORIZONTAL), err, "no tile 2147483650;");
    ck_assert_fails(extend(CELL_FLIP_VERTICAL), err, "no tile 1073741824;");
    ck_assert(extend(0) && extend(2));
}
END_TEST

START_TEST(long_list_of_choices_is_cut_short_at_a_whole_name)
{
    for (uint32_t id = 1; id < 100; id++) {
        g_autofree char *name =
            g_strdup_printf("%s%u", _i ? "ancient_moss_covered_flagstone_" : "t", id);
        define(id, name, NULL);
    }
    ck_assert(!extend(100));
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
    ck_assert_ptr_null(art_sprite(art, 1));

    const uint32_t flipped = 1 | CELL_FLIP_HORIZONTAL | CELL_FLIP_DIAGONAL;
    for (int i = 0; i < 2; i++)
        ck_assert(extend(1) && extend(flipped));
    ck_assert_int_eq(made, 2);
    ck_assert_int_eq(art_sprite(art, 1)->pixels[0].r, 0);
    ck_assert_int_eq(art_sprite(art, flipped)->pixels[0].r, 10);
    ck_assert_fails(extend(1 | CELL_TURN), err, "there is no tile 268435457");

    art_release(art_retain(art));
    ck_assert_int_eq(freed, 0);
    art_release(g_steal_pointer(&art));
    ck_assert_int_eq(freed, 1);
}
END_TEST

START_TEST(makers_failure_is_passed_on)
{
    use_maker();
    ck_assert_fails(extend(BROKEN), err, "its image is broken");
    ck_assert_fails(extend(4 | CELL_FLIP_VERTICAL), err,
                    "there is no tile 4; the tilesets' ids end at 14");
}
END_TEST

START_TEST(extending_leaves_the_old_art_as_it_was)
{
    use_maker();
    ck_assert(extend(1));
    struct art *old = art_retain(art);
    ck_assert(extend(1));
    ck_assert_ptr_eq(art, old);
    for (uint32_t flips = 0; flips < 16; flips += 2)
        for (uint32_t id = 1; id <= ANIMATED; id += ANIMATED - 1)
            ck_assert(extend(id | flips << CELL_FLIP_SHIFT));
    ck_assert_ptr_null(art_sprite(old, ANIMATED));
    ck_assert_ptr_eq(art_sprite(art, 1), art_sprite(old, 1));
    ck_assert(hash_equal(art_identity(art), art_identity(old)));
    art_release(old);
    ck_assert_int_eq(art_sprite(art, ANIMATED | CELL_FLIP_VERTICAL)->pixels[0].r, 4);
}
END_TEST

START_TEST(arts_of_one_identity_share_their_definitions)
{
    use_maker();
    struct art *second = made_art();
    ck_assert_int_eq(freed, 1);
    ck_assert_ptr_eq(art_name(second, 1), art_name(art, 1));
    art_release(second);
    ck_assert_int_eq(freed, 1);
}
END_TEST

START_TEST(reading_and_refusals_leave_the_room_of_a_write)
{
    use_maker();
    const uint32_t cells[] = {LARGE, LARGE + 1, LARGE + 2, LARGE + 3, LARGE + 4};
    struct sprite_batch batch = {0};
    for (int i = 0; i < LARGE_COUNT; i++)
        ck_assert(art_still(art, cells[i], &batch, &err));
    ck_assert_fails(art_still(art, cells[LARGE_COUNT], &batch, &err), err, "limit of 256 MiB");

    size_t culprit;
    ck_assert_fails(art_extend(&art, cells, LARGE_COUNT + 1, &culprit, &err), err, "of 256 MiB");
    ck_assert_uint_eq(culprit, LARGE_COUNT);
    ck_assert_ptr_null(art_sprite(art, LARGE));
    ck_assert(art_extend(&art, cells + 1, LARGE_COUNT, &culprit, &err));
    ck_assert_fails(extend(cells[0]), err, "in use pass the limit");
    sprite_batch_clear(&batch);
}
END_TEST

START_TEST(frames_end_with_one_that_has_no_sprite)
{
    use_maker();
    struct sprite_batch batch = {0};
    const struct art_frame *frames = art_frames(art, ANIMATED | CELL_FLIP_VERTICAL, &batch, &err);
    for (int i = 0; i < 3; i++) {
        ck_assert_int_eq(frames[i].sprite->pixels[0].r, 4 + 20 * i);
        ck_assert_int_eq(frames[i].milliseconds, 100 + i);
    }
    ck_assert_ptr_null(frames[3].sprite);
    frames = art_frames(art, 1, &batch, &err);
    ck_assert(frames[0].sprite && frames[0].milliseconds == 0 && !frames[1].sprite);
    ck_assert_int_eq(art_still(art, 0, &batch, &err)->rect.width, 0);
    sprite_batch_clear(&batch);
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
    tcase_add_test(tests, extending_leaves_the_old_art_as_it_was);
    tcase_add_test(tests, arts_of_one_identity_share_their_definitions);
    tcase_add_test(tests, reading_and_refusals_leave_the_room_of_a_write);
    tcase_add_test(tests, frames_end_with_one_that_has_no_sprite);
    tcase_add_test(tests, sprites_share_a_palette_while_they_are_opaque_and_fit);
}
