/* What the game relies on in the built-in biomes and the demo zone. */
#include <stdlib.h>

#include "formats/biome/biome_file.h"
#include "random_scene.h"
#include "runner.h"
#include "shape_checks.h"
#include "world/chunks.h"
#include "world/demo.h"
#include "world/edit.h"

enum { FLOOR = 1, WALL, PATH, WATER, LAVA, DOOR, BOSS_GATE, CLIFF = 15, CODES = 23 };

static struct error err;
static GPtrArray *biomes;

static void set_up(void)
{
    biomes = biomes_load(NULL, &err);
    ck_assert_msg(biomes, "%s", err.message);
    ck_assert_uint_eq(biomes->len, 3);
}

static void tear_down(void)
{
    g_ptr_array_unref(biomes);
}

static const struct art *art_at(int index)
{
    return ((const struct biome *)biomes->pdata[index])->art;
}

START_TEST(biomes_share_the_games_codes)
{
    const char *const names[] = {"void",  "floor", "wall", "path",
                                 "water", "lava",  "door", "boss_gate"};
    ck_assert_uint_eq(art_id_limit(art_at(_i)), CODES);
    for (uint32_t code = 0; code < CODES; code++)
        ck_assert_pstr_eq(art_name(art_at(_i), code),
                          code <= BOSS_GATE ? names[code] : art_name(art_at(0), code));
    ck_assert_ptr_null(art_sprite(art_at(_i), 0));
}
END_TEST

START_TEST(every_tile_covers_its_ground_and_fits_one_palette)
{
    for (uint32_t code = 1; code < CODES; code++) {
        const struct sprite *sprite = art_sprite(art_at(_i), code);
        ck_assert_ptr_nonnull(sprite->indices);
        bool flat = code == FLOOR || code == PATH || code == WATER || code == LAVA;
        for (int y = -40; y < 20; y++) {
            for (int x = -40; x < 40; x++) {
                bool on_ground = abs(2 * x + 1) + 2 * abs(2 * y + 1) < TILE_WIDTH;
                bool opaque = pixel_at(sprite, x, y).a == 255;
                if (on_ground ? !opaque : opaque && (flat || y >= 0))
                    ck_abort_msg("%s at (%d, %d)", art_name(art_at(_i), code), x, y);
            }
        }
    }
}
END_TEST

START_TEST(wall_rises_16_px_and_nothing_above_the_gates_18)
{
    ck_assert_int_eq(art_sprite(art_at(_i), WALL)->rect.top, -TILE_HEIGHT / 2 - 16);
    ck_assert_int_eq(art_sprite(art_at(_i), BOSS_GATE)->rect.top, -TILE_HEIGHT / 2 - 18);
    ck_assert_int_eq(art_reach(art_at(_i)).y.min, -TILE_HEIGHT / 2 - 18);
}
END_TEST

START_TEST(games_tiles_differ_even_in_a_thumbnail)
{
    for (uint32_t first = FLOOR; first <= BOSS_GATE; first++) {
        for (uint32_t second = FLOOR; second < first; second++) {
            struct pixel a = pixel_at(sprite_reduced(art_sprite(art_at(_i), first), 4), 0, -1);
            struct pixel b = pixel_at(sprite_reduced(art_sprite(art_at(_i), second), 4), 0, -1);
            int distance = abs(a.r - b.r) + abs(a.g - b.g) + abs(a.b - b.b);
            ck_assert_msg(distance >= 40, "%s and %s are %d apart", art_name(art_at(_i), first),
                          art_name(art_at(_i), second), distance);
        }
    }
}
END_TEST

START_TEST(all_chunks_of_the_demo_zone_take_under_3_mb)
{
    struct zone *zone = demo_zone(biomes->pdata[_i], DEMO_SEED, &err);
    struct chunks *all = chunks_new(zone, test_cuts[0]);
    g_autoptr(GArray) chunks = g_array_new(FALSE, FALSE, sizeof(struct chunk_pos));
    chunks_list(all, chunks);
    size_t size = 0;
    for (guint i = 0; i < chunks->len; i++) {
        struct bytes *png = baked(zone, all->cut, g_array_index(chunks, struct chunk_pos, i));
        size += png->size;
        bytes_release(png);
    }
    ck_assert_uint_ge(chunks->len, 48);
    ck_assert_uint_lt(size, 3000000);
    chunks_free(all);
    zone_release(zone);
}
END_TEST

/* From the entrance, in steps along either axis. */
static bool arena_can_be_reached(const struct grid *grid, bool gate_is_open)
{
    bool reached[DEMO_HEIGHT][DEMO_WIDTH] = {0};
    g_autoptr(GArray) queue = g_array_new(FALSE, FALSE, sizeof(struct tile_pos));
    g_array_append_vals(queue, &(struct tile_pos){10, 10}, 1);
    for (guint i = 0; i < queue->len; i++) {
        struct tile_pos at = g_array_index(queue, struct tile_pos, i);
        if (at.x < 0 || at.y < 0 || at.x >= DEMO_WIDTH || at.y >= DEMO_HEIGHT ||
            reached[at.y][at.x])
            continue;
        uint32_t tile = grid_get(grid, at);
        if (tile == WALL || tile == WATER || tile == LAVA || tile >= CLIFF ||
            (tile == BOSS_GATE && !gate_is_open))
            continue;
        reached[at.y][at.x] = true;
        const struct tile_pos next[] = {
            {at.x - 1, at.y}, {at.x + 1, at.y}, {at.x, at.y - 1}, {at.x, at.y + 1}};
        g_array_append_vals(queue, next, G_N_ELEMENTS(next));
    }
    return reached[66][97];
}

START_TEST(demo_uses_every_tile_and_leads_to_the_arena_through_its_gate)
{
    struct zone *zone = demo_zone(biomes->pdata[0], _i, &err);
    const struct grid *grid = zone->layers[0].grid;
    uint32_t used = 0;
    for (int i = 0; i < DEMO_WIDTH * DEMO_HEIGHT; i++)
        used |= UINT32_C(1) << grid_get(grid, (struct tile_pos){i % DEMO_WIDTH, i / DEMO_WIDTH});
    ck_assert_uint_eq(used, (UINT32_C(1) << CODES) - 2);
    ck_assert(arena_can_be_reached(grid, true));
    ck_assert(!arena_can_be_reached(grid, false));
    zone_release(zone);
}
END_TEST

START_TEST(demo_follows_its_seed)
{
    struct zone *zones[3];
    for (int i = 0; i < 3; i++)
        zones[i] = demo_zone(biomes->pdata[0], DEMO_SEED + i / 2, &err);
    ck_assert_int_eq(cells_changed(zones[0], zones[1]), 0);
    ck_assert_int_gt(cells_changed(zones[0], zones[2]), 1000);
    for (int i = 0; i < 3; i++)
        zone_release(zones[i]);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_unchecked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, biomes_share_the_games_codes, 0, 3);
    tcase_add_loop_test(tests, every_tile_covers_its_ground_and_fits_one_palette, 0, 3);
    tcase_add_loop_test(tests, wall_rises_16_px_and_nothing_above_the_gates_18, 0, 3);
    tcase_add_loop_test(tests, games_tiles_differ_even_in_a_thumbnail, 0, 3);
    tcase_add_loop_test(tests, all_chunks_of_the_demo_zone_take_under_3_mb, 0, 3);
    tcase_add_loop_test(tests, demo_uses_every_tile_and_leads_to_the_arena_through_its_gate, 0, 12);
    tcase_add_test(tests, demo_follows_its_seed);
}
