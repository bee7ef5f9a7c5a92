/* Culling: the table that the game's client is also held to, and the game's own experiment. */
#include <jansson.h>
#include <stdlib.h>

#include "runner.h"
#include "world/chunks.h"
#include "world/view.h"

enum { FLOOR = 1, WALL, GATE };
enum { PHONE_WIDTH = 390, PHONE_HEIGHT = 844, GAME_WIDTH = 120, GAME_HEIGHT = 90 };

/* Whether pixel (x, y) of an image, twice as wide as high, lies in the image's diamond. */
static bool in_diamond(int x, int y, int width)
{
    return abs(2 * x + 1 - width) + 2 * abs(2 * y + 1 - width / 2) < width;
}

static struct sprite *raised_tile(int lift)
{
    g_autofree struct image *image = image_new(TILE_WIDTH, TILE_HEIGHT + lift);
    for (int y = 0; y < TILE_HEIGHT; y++)
        for (int x = 0; x < TILE_WIDTH; x++)
            for (int down = 0; down <= lift && in_diamond(x, y, TILE_WIDTH); down++)
                image->pixels[(y + down) * TILE_WIDTH + x] = (struct pixel){9, 9, 9, 255};
    return sprite_new(image, (struct scene_pos){-TILE_WIDTH / 2, -TILE_HEIGHT / 2 - lift});
}

/* Floor, with walls along the border if asked. The gate is unused, but sets the art's reach. */
static struct chunks *plain_chunks(int width, int height, struct cut cut, bool border)
{
    struct error err;
    struct art *art = art_new((struct hash){0, 1}, NULL);
    ck_assert(art_define_sprite(art, FLOOR, "floor", raised_tile(0), &err));
    ck_assert(art_define_sprite(art, WALL, "wall", raised_tile(16), &err));
    ck_assert(art_define_sprite(art, GATE, "gate", raised_tile(18), &err));
    struct zone *zone = zone_new(width, height, art, &err);
    art_release(art);

    struct grid *grid = zone_add_layer(zone, "ground", NULL, &err)->grid;
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            bool on_edge = x == 0 || y == 0 || x == width - 1 || y == height - 1;
            grid_set(grid, (struct tile_pos){x, y}, border && on_edge ? WALL : FLOOR);
        }
    }
    ck_assert(zone_prepare(zone, &err));
    struct chunks *all = chunks_new(zone, cut);
    zone_release(zone);
    return all;
}

static GArray *chunks_in(const struct chunks *all, struct scene_rect viewport)
{
    GArray *chunks = g_array_new(FALSE, FALSE, sizeof(struct chunk_pos));
    view_chunks(all, viewport, chunks);
    return chunks;
}

/* Takes over `actual`. */
static void assert_same_json(json_t *actual, const json_t *expected, const json_t *context)
{
    g_autofree char *text = json_dumps(actual, JSON_COMPACT);
    g_autofree char *place = json_dumps(context, JSON_COMPACT);
    ck_assert_msg(json_equal(actual, expected), "got %s for %s", text, place);
    json_decref(actual);
}

static void check_layout(const struct chunks *all, const json_t *entry)
{
    const json_t *context = json_object_get(entry, "zone");
    struct bounds extent = zone_extent(all->zone);
    assert_same_json(json_pack("{si si si si}", "u_min", extent.u.min, "u_max", extent.u.max,
                               "v_min", extent.v.min, "v_max", extent.v.max),
                     json_object_get(entry, "extent"), context);

    g_autoptr(GArray) chunks = g_array_new(FALSE, FALSE, sizeof(struct chunk_pos));
    chunks_list(all, chunks);
    json_t *listed = json_array();
    for (guint i = 0; i < chunks->len; i++) {
        struct chunk_pos chunk = g_array_index(chunks, struct chunk_pos, i);
        json_array_append_new(listed, json_pack("[ii]", chunk.cx, chunk.cy));
    }
    assert_same_json(listed, json_object_get(entry, "listed"), context);
}

static void check_case(const struct chunks *all, json_t *expected)
{
    struct camera camera;
    ck_assert_int_eq(json_unpack(expected, "{sF sF si si}", "x", &camera.x, "y", &camera.y, "width",
                                 &camera.width, "height", &camera.height),
                     0);
    struct scene_rect viewport = camera_rect(&all->zone->projection, camera);
    g_autoptr(GArray) chunks = chunks_in(all, viewport);
    json_t *found = json_array();
    for (guint i = 0; i < chunks->len; i++) {
        struct chunk_pos chunk = g_array_index(chunks, struct chunk_pos, i);
        struct scene_rect rect = chunk_rect(all->cut, chunk);
        json_array_append_new(found, json_pack("[iiii]", chunk.cx, chunk.cy,
                                               rect.left - viewport.left, rect.top - viewport.top));
    }
    assert_same_json(found, json_object_get(expected, "chunks"), expected);
}

START_TEST(culls_as_the_shared_table_says)
{
    const char *top = getenv("srcdir"); /* set by make check */
    g_autofree char *path = g_build_filename(top ? top : ".", "tests/culling.json", NULL);
    json_error_t error;
    json_t *table = json_load_file(path, 0, &error);
    ck_assert_msg(json_array_size(table) > 0, "%s", error.text);
    for (size_t i = 0; i < json_array_size(table); i++) {
        json_t *entry = json_array_get(table, i);
        json_t *cases;
        int width, height, chunk_size, border;
        ck_assert_int_eq(json_unpack(entry, "{s{si si si sb} so}", "zone", "width", &width,
                                     "height", &height, "chunk_size", &chunk_size, "border",
                                     &border, "cases", &cases),
                         0);
        struct chunks *all =
            plain_chunks(width, height, (struct cut){CUT_DIAMONDS, chunk_size}, border);
        check_layout(all, entry);
        for (size_t j = 0; j < json_array_size(cases); j++)
            check_case(all, json_array_get(cases, j));
        chunks_free(all);
    }
    json_decref(table);
}
END_TEST

/* Of a whole-tile camera's viewport, the pixels that the game's zone covers. It goes by rows, since
 * the 10,800 viewports hold 3.5 billion pixels. A chunk's row is one run of them, as is the zone's,
 * and chunks do not overlap, so no pixel is missed if the runs' lengths add up. */
static struct span painted_row(int y)
{
    /* The walls along the two far sides raise those edges by 16 pixels. */
    struct span row = {MAX(-2 * y - 65, 2 * y + 33 - 64 * GAME_HEIGHT),
                       MIN(2 * y + 64, 64 * GAME_WIDTH - 34 - 2 * y)};
    return (struct span){MAX(row.min, -32 * GAME_HEIGHT + 1), MIN(row.max, 32 * GAME_WIDTH - 2)};
}

static int overlap(struct span a, struct span b)
{
    return MAX(0, MIN(a.max, b.max) - MAX(a.min, b.min) + 1);
}

/* `painted` has the painted run of each of the viewport's rows. */
static int pixels_owned(struct scene_rect chunk, bool is_diamond, struct scene_rect viewport,
                        const struct span *painted)
{
    int count = 0;
    int end = MIN(chunk.top + chunk.height, viewport.top + viewport.height);
    for (int y = MAX(chunk.top, viewport.top); y < end; y++) {
        int margin = is_diamond ? abs(2 * (y - chunk.top) + 1 - chunk.height) : 0;
        struct span owned = {chunk.left + margin, chunk.left + chunk.width - 1 - margin};
        count += overlap(owned, painted[y - viewport.top]);
    }
    return count;
}

static int pixels_missed(struct scene_rect viewport, const GArray *chunks, struct cut cut)
{
    struct span columns = {viewport.left, viewport.left + viewport.width - 1};
    struct span painted[PHONE_HEIGHT] = {0};
    int missed = 0;
    for (int y = 0; y < viewport.height; y++) {
        struct span row = painted_row(viewport.top + y);
        painted[y] = (struct span){MAX(row.min, columns.min), MIN(row.max, columns.max)};
        missed += overlap(row, columns);
    }
    for (guint i = 0; i < chunks->len; i++) {
        struct scene_rect chunk = chunk_rect(cut, g_array_index(chunks, struct chunk_pos, i));
        missed -= pixels_owned(chunk, cut.kind == CUT_DIAMONDS, viewport, painted);
    }
    return missed;
}

static const struct {
    struct cut cut;
    double mean;
    guint slots;
} budgets[] = {
    {{CUT_DIAMONDS, 16}, 6.0, 8}, {{CUT_DIAMONDS, 8}, 13.2, 16}, {{CUT_SQUARES, 16}, 4.8, 6}};

START_TEST(every_phone_camera_sees_all_its_pixels_within_the_games_budget)
{
    struct chunks *all = plain_chunks(GAME_WIDTH, GAME_HEIGHT, budgets[_i].cut, true);
    guint total = 0;
    guint most = 0;
    for (int y = 0; y < GAME_HEIGHT; y++) {
        for (int x = 0; x < GAME_WIDTH; x++) {
            struct scene_rect viewport = camera_rect(
                &all->zone->projection, (struct camera){x, y, PHONE_WIDTH, PHONE_HEIGHT});
            g_autoptr(GArray) chunks = chunks_in(all, viewport);
            int missed = pixels_missed(viewport, chunks, all->cut);
            if (missed != 0)
                ck_abort_msg("the camera at (%d, %d) misses %d pixels", x, y, missed);
            total += chunks->len;
            most = MAX(most, chunks->len);
        }
    }
    ck_assert_double_le((double)total / (GAME_WIDTH * GAME_HEIGHT), budgets[_i].mean);
    ck_assert_uint_le(most, budgets[_i].slots);
    chunks_free(all);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, culls_as_the_shared_table_says);
    tcase_add_loop_test(tests, every_phone_camera_sees_all_its_pixels_within_the_games_budget, 0,
                        G_N_ELEMENTS(budgets));
}
