/* What imported zones share, how that is counted, and what the first rules keep. */
#include <signal.h>
#include <string.h>

#include "formats/encoding.h"
#include "formats/tiled/tiled.h"
#include "runner.h"
#include "world/tally.h"

enum { SHEET_SIDE = 512, SHEET_BYTES = SHEET_SIDE * SHEET_SIDE * 4 };

#define SHEET(first)             \
    "<tileset firstgid='" #first \
    "' tilewidth='64' tileheight='32'><image source='a.png'/></tileset>"
#define SINGLE(first) \
    "<tileset firstgid='" #first "'><tile id='0'><image source='b.png'/></tile></tileset>"
#define CELLS(text) "<layer width='2' height='1'><data encoding='csv'>" text "</data></layer>"

static struct error err;
static struct shelf *shelf;

static void set_up(void)
{
    shelf = shelf_new();
}

static void tear_down(void)
{
    shelf_release(shelf);
}

/* Each upload has bytes of its own. */
static void add_image(struct bundle *files, const char *path, int side)
{
    g_autofree struct image *image = image_new(side, side);
    for (int i = 0; i < side * side; i++)
        image->pixels[i] = (struct pixel){(uint8_t)(i % 199), 0, 0, 200};
    struct bytes *file = image_encode(image, (struct encoding){0});
    bundle_add(files, path, file);
    bytes_release(file);
}

static struct zone *import_by(int rules, const char *parts)
{
    struct bundle *files = bundle_new();
    char *text = g_strdup_printf(
        "<map orientation='isometric' width='2' height='1' tilewidth='64' tileheight='32'>%s</map>",
        parts);
    struct bytes *map = bytes_take(text, strlen(text));
    bundle_add(files, "map.tmx", map);
    bytes_release(map);
    add_image(files, "a.png", SHEET_SIDE);
    add_image(files, "b.png", 40);
    struct zone *zone =
        tiled_read(files, NULL, &(struct import_options){.rules = rules}, shelf, NULL, &err);
    ck_assert_msg(zone, "%s", err.message);
    bundle_release(files);
    return zone;
}

static struct zone *import(const char *parts)
{
    return import_by(0, parts);
}

START_TEST(maps_of_one_tileset_share_its_file_and_sprites_under_any_ids)
{
    struct zone *a = import(SHEET(1) SINGLE(500) CELLS("1,500"));
    struct zone *b = import(SINGLE(1) SHEET(2) CELLS("1,2"));
    ck_assert_ptr_eq(art_sprite(a->art, 1), art_sprite(b->art, 2));
    ck_assert_ptr_eq(art_sprite(a->art, 500), art_sprite(b->art, 1));
    ck_assert_ptr_eq(a->source->files[1].content, b->source->files[2].content);
    ck_assert(!hash_equal(art_identity(a->art), art_identity(b->art)));
    zone_release(a);
    zone_release(b);
}
END_TEST

START_TEST(what_is_shared_is_counted_once_and_goes_with_its_last_zone)
{
    struct zone *a = import(SHEET(1) CELLS("1,2")), *b = import(SHEET(1) CELLS("2,1"));
    struct zone *copy = zone_copy(a);
    ck_assert(hash_equal(art_identity(a->art), art_identity(b->art)));
    struct tally *tally = tally_new();
    tally_add(tally, a);
    size_t one = tally_bytes(tally);
    ck_assert_uint_gt(one, SHEET_BYTES);
    tally_add(tally, copy);
    ck_assert_uint_eq(tally_bytes(tally), one + zone_bytes(copy));
    tally_add(tally, b);
    ck_assert_uint_lt(tally_bytes(tally), one + SHEET_BYTES / 100);

    tally_remove(tally, a);
    tally_remove(tally, copy);
    ck_assert_uint_eq(tally_bytes(tally), one);
    tally_remove(tally, b);
    ck_assert_uint_eq(tally_bytes(tally), 0);
    tally_free(tally);

    struct hash sheet = shelf_name("file", a->source->files[1].hash);
    zone_release(a);
    zone_release(b);
    zone_release(copy);
    ck_assert_ptr_null(shelf_find(shelf, sheet));
}
END_TEST

static void note_first(void *context, const struct prop *prop)
{
    const struct prop **first = context;
    *first = *first ? *first : prop;
}

START_TEST(first_rules_sort_objects_by_the_maps_y)
{
    struct zone *zone = import_by(_i, SINGLE(1) "<objectgroup><object gid='1' x='30' y='0'/>"
                                                "<object gid='1' x='0' y='10'/></objectgroup>");
    const struct prop *first = NULL;
    props_visit(zone->layers[0].props, props_bounds(zone->layers[0].props), note_first, &first);
    ck_assert_int_eq(first->at.x, (_i == FIRST_IMPORT_RULES ? 30 : -10) - 20);
    zone_release(zone);
}
END_TEST

START_TEST(zone_that_is_shared_cannot_be_written)
{
    struct zone *zone = import(SHEET(1) CELLS("1,2"));
    zone_retain(zone);
    zone_grid_to_write(zone, 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, maps_of_one_tileset_share_its_file_and_sprites_under_any_ids);
    tcase_add_test(tests, what_is_shared_is_counted_once_and_goes_with_its_last_zone);
    tcase_add_loop_test(tests, first_rules_sort_objects_by_the_maps_y, FIRST_IMPORT_RULES,
                        IMPORT_RULES + 1);
    tcase_add_test_raise_signal(tests, zone_that_is_shared_cannot_be_written, SIGABRT);
}
