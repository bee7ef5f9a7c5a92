#include "random_scene.h"
#include "render/atlas_image.h"
#include "runner.h"

static bool rects_meet(struct scene_rect a, struct scene_rect b)
{
    return a.left < b.left + b.width && b.left < a.left + a.width && a.top < b.top + b.height &&
           b.top < a.top + a.height;
}

/* The codec's blocks that it and its margin touch. */
static struct scene_rect blocks_of(struct scene_rect rect)
{
    int left = (rect.left - PACKER_MARGIN) / PACKER_BLOCK;
    int top = (rect.top - PACKER_MARGIN) / PACKER_BLOCK;
    return (struct scene_rect){
        left, top, ceil_div(rect.left + rect.width + PACKER_MARGIN, PACKER_BLOCK) - left,
        ceil_div(rect.top + rect.height + PACKER_MARGIN, PACKER_BLOCK) - top};
}

static GArray *pack(struct slot *slots, int count)
{
    g_autoptr(GPtrArray) list = g_ptr_array_new();
    for (int i = 0; i < count; i++)
        g_ptr_array_add(list, &slots[i]);
    return pack_slots(list);
}

START_TEST(packed_rectangles_are_tight_and_share_no_block)
{
    enum { COUNT = 400 };
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    int largest = 64 << _i;
    struct slot slots[COUNT];
    double used = 0, whole = 0;
    for (int i = 0; i < COUNT; i++) {
        slots[i].rect.width = g_rand_int_range(random, 1, largest);
        slots[i].rect.height = g_rand_int_range(random, 1, largest);
        used += slots[i].rect.width * slots[i].rect.height;
    }
    g_autoptr(GArray) sheets = pack(slots, COUNT);

    for (int i = 0; i < COUNT; i++) {
        struct scene_rect rect = slots[i].rect;
        struct sheet sheet = g_array_index(sheets, struct sheet, slots[i].sheet);
        ck_assert(rect.left >= PACKER_MARGIN && rect.top >= PACKER_MARGIN);
        ck_assert_int_le(rect.left + rect.width + PACKER_MARGIN, sheet.width);
        ck_assert_int_le(rect.top + rect.height + PACKER_MARGIN, sheet.height);
        for (int k = 0; k < i; k++)
            if (slots[k].sheet == slots[i].sheet &&
                rects_meet(blocks_of(rect), blocks_of(slots[k].rect)))
                ck_abort_msg("%d and %d share a block", i, k);
    }
    for (guint i = 0; i < sheets->len; i++) {
        struct sheet sheet = g_array_index(sheets, struct sheet, i);
        ck_assert_int_le(MAX(sheet.width, sheet.height), MAX_SHEET_SIDE);
        whole += sheet.width * sheet.height;
    }
    ck_assert_double_gt(used / whole, 0.65);
}
END_TEST

START_TEST(oversized_rectangle_has_a_sheet_to_itself)
{
    struct slot slots[] = {{.rect = {0, 0, 10, 10}}, {.rect = {0, 0, MAX_SHEET_SIDE, 6}}};
    g_autoptr(GArray) sheets = pack(slots, 2);
    ck_assert_int_eq(sheets->len, 2);
    ck_assert_int_eq(g_array_index(sheets, struct sheet, slots[0].sheet).width, 16);
    ck_assert_int_eq(g_array_index(sheets, struct sheet, slots[1].sheet).width, MAX_SHEET_SIDE + 8);
}
END_TEST

static const struct atlas_sprite *sprite_of(const struct atlas *atlas, int look, uint32_t cell)
{
    const GArray *tiles = g_array_index(atlas->looks, struct atlas_look, look).tiles;
    for (guint i = 0; i < tiles->len; i++) {
        struct atlas_tile tile = g_array_index(tiles, struct atlas_tile, i);
        int sprite = g_array_index(atlas->frames, struct atlas_frame, tile.reel.first).sprite;
        if (tile.cell == cell)
            return &g_array_index(atlas->sprites, struct atlas_sprite, sprite);
    }
    return NULL;
}

START_TEST(walls_rise_and_floors_do_not)
{
    struct error err;
    struct zone *zone = filled_scene(2, 2, TILE_FLOOR);
    struct atlas *atlas = atlas_of_zone(zone, &err);
    ck_assert_int_eq(sprite_of(atlas, 0, TILE_FLOOR)->rise, 0);
    ck_assert_int_eq(sprite_of(atlas, 0, TILE_WATER)->rise, 0);
    ck_assert_int_gt(sprite_of(atlas, 0, TILE_WALL)->rise, 8);
    atlas_free(atlas);
    zone_release(zone);
}
END_TEST

START_TEST(margin_repeats_the_edge)
{
    struct error err;
    struct zone *zone = filled_scene(2, 2, TILE_FLOOR);
    struct atlas *atlas = atlas_of_tiles(zone, (uint32_t[]){TILE_WALL, 999}, 2, EVERY_LOOK, &err);
    ck_assert_int_eq(atlas->sprites->len, 1);
    const struct atlas_sprite *wall = sprite_of(atlas, 0, TILE_WALL);
    struct scene_rect rect = wall->slot.rect;
    g_autofree struct image *sheet = atlas_draw(atlas, 0);
    for (int y = -1; y <= rect.height; y++)
        for (int x = -1; x <= rect.width; x++)
            ck_assert_mem_eq(&sheet->pixels[(rect.top + y) * sheet->width + rect.left + x],
                             &wall->sprite->pixels[CLAMP(y, 0, rect.height - 1) * rect.width +
                                                   CLAMP(x, 0, rect.width - 1)],
                             sizeof(struct pixel));
    atlas_free(atlas);
    zone_release(zone);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, packed_rectangles_are_tight_and_share_no_block, 0, 4);
    tcase_add_test(tests, oversized_rectangle_has_a_sheet_to_itself);
    tcase_add_test(tests, walls_rise_and_floors_do_not);
    tcase_add_test(tests, margin_repeats_the_edge);
}
