/* The stored form of zones: users' databases hold these bytes. */
#include <zstd.h>

#include "formats/biome/biome_file.h"
#include "formats/snapshot.h"
#include "runner.h"
#include "world/edit.h"

static GPtrArray *biomes;
static struct error err;

static void load_biomes(void)
{
    biomes = biomes_load(NULL, &err);
}

static void free_biomes(void)
{
    g_ptr_array_unref(biomes);
}

static struct biome *find_biome(void *context, const char *name, struct error *error)
{
    (void)context;
    for (guint i = 0; i < biomes->len; i++)
        if (strcmp(((struct biome *)biomes->pdata[i])->name, name) == 0)
            return biome_retain(biomes->pdata[i]);
    fail(error, ERROR_INVALID, "no biome \"%s\"", name);
    return NULL;
}

static struct zone *new_zone(int width, int height)
{
    struct biome *biome = find_biome(NULL, "forest", &err);
    struct zone *zone = zone_new_in_biome(width, height, biome, &err);
    biome_release(biome);
    return zone;
}

static struct zone *read_state(const void *data, size_t size)
{
    struct bytes *payload = bytes_copy(data, size);
    struct zone *zone =
        snapshot_read(payload, NULL, NULL, (struct biome_lookup){find_biome, NULL}, &err);
    bytes_release(payload);
    return zone;
}

static void scribble(struct zone *zone, GRand *random, int strokes)
{
    for (int i = 0; i < strokes; i++) {
        struct tile_pos at = {g_rand_int_range(random, 0, zone->width),
                              g_rand_int_range(random, 0, zone->height)};
        uint32_t cell = (uint32_t)g_rand_int_range(random, 0, 8);
        for (int end = g_rand_int_range(random, at.x, zone->width); at.x <= end; at.x++)
            grid_set(zone->layers[0].grid, at, cell);
    }
}

static const struct tile_pos sizes[] = {{1, 1}, {17, 33}, {120, 90}, {2048, 3}, {2, 2048}};

START_TEST(a_state_and_its_deltas_rebuild_the_zone)
{
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)_i);
    struct zone *zone = new_zone(sizes[_i].x, sizes[_i].y);
    scribble(zone, random, 200);
    struct bytes *state = snapshot_write(zone);
    struct zone *rebuilt = read_state(state->data, state->size);
    bytes_release(state);
    ck_assert_msg(rebuilt, "%s", err.message);
    ck_assert(zone_same_shape(zone, rebuilt));

    for (int strokes = 0; strokes < 20; strokes++) {
        struct zone *next = zone_copy(zone);
        scribble(next, random, strokes);
        struct bytes *delta = delta_write(zone, next);
        ck_assert_msg(delta_apply(rebuilt, delta, &err), "%s", err.message);
        ck_assert_int_eq(zone_count_changes(next, rebuilt), 0);
        bytes_release(delta);
        zone_release(zone);
        zone = next;
    }
    zone_release(rebuilt);
    zone_release(zone);
}
END_TEST

/* Asserts that the payload is `head` and then one Zstandard frame of `content`. */
static void assert_layout(struct bytes *payload, const char *head, size_t head_size,
                          const char *content, size_t size)
{
    ck_assert_mem_eq(payload->data, head, head_size);
    char unpacked[64];
    ck_assert_uint_eq(ZSTD_decompress(unpacked, sizeof unpacked, payload->data + head_size,
                                      payload->size - head_size),
                      size);
    ck_assert_mem_eq(unpacked, content, size);
    bytes_release(payload);
}

#define BYTES(literal) (literal), sizeof(literal) - 1

START_TEST(the_layout_is_the_documented_one)
{
    struct zone *before = new_zone(3, 2);
    struct zone *after = zone_copy(before);
    grid_write_row(after->layers[0].grid, (struct tile_pos){1, 1}, 2, (uint32_t[]){5, 5});
    assert_layout(snapshot_write(after), BYTES("\1\3\0\2\0\1\6forest"),
                  BYTES("\0\0\0\0\0\0\0\0\0\0\0\0"
                        "\0\0\0\0\5\0\0\0\5\0\0\0"));
    assert_layout(delta_write(before, after), BYTES("\1"), BYTES("\0\1\0\1\0\2\0\5\0\0\0"));
    zone_release(after);
    zone_release(before);
}
END_TEST

static size_t size_of_one_edit(int side)
{
    struct zone *before = new_zone(side, side);
    struct zone *after = zone_copy(before);
    grid_set(after->layers[0].grid, (struct tile_pos){side - 1, side - 1}, 2);
    struct bytes *delta = delta_write(before, after);
    size_t size = delta->size;
    bytes_release(delta);
    zone_release(after);
    zone_release(before);
    return size;
}

START_TEST(a_delta_follows_the_edit_not_the_zone)
{
    ck_assert_uint_le(size_of_one_edit(2048), 32);
    ck_assert_uint_eq(size_of_one_edit(2048), size_of_one_edit(16));
}
END_TEST

START_TEST(a_cut_or_altered_state_is_refused)
{
    struct zone *zone = new_zone(3, 2);
    struct bytes *state = snapshot_write(zone);
    for (size_t size = 1; size < state->size; size++)
        ck_assert_fails(read_state(state->data, size), err, "damaged");

    static const struct {
        size_t at;
        uint8_t value;
        const char *message;
    } changes[] = {
        {0, 2, "stored in format 2; this isobake reads format 1"},
        {1, 4, "damaged"},
        {2, 9, "width is 2307"},
        {5, 2, "damaged"},
        {7, 'F', "no biome \"Forest\""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
        g_autofree uint8_t *altered = g_memdup2(state->data, state->size);
        altered[changes[i].at] = changes[i].value;
        ck_assert_fails(read_state(altered, state->size), err, changes[i].message);
    }
    bytes_release(state);
    zone_release(zone);
}
END_TEST

START_TEST(a_delta_that_leaves_the_zone_is_refused)
{
    struct zone *before = new_zone(8, 8);
    struct zone *after = zone_copy(before);
    grid_write_row(after->layers[0].grid, (struct tile_pos){6, 7}, 2, (uint32_t[]){1, 1});
    struct bytes *delta = delta_write(before, after);
    struct zone *narrow = new_zone(7, 8), *low = new_zone(8, 7);
    ck_assert_fails(delta_apply(narrow, delta, &err), err, "damaged");
    ck_assert_fails(delta_apply(low, delta, &err), err, "damaged");
    zone_release(low);
    zone_release(narrow);
    bytes_release(delta);
    zone_release(after);
    zone_release(before);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_unchecked_fixture(tests, load_biomes, free_biomes);
    tcase_add_loop_test(tests, a_state_and_its_deltas_rebuild_the_zone, 0, G_N_ELEMENTS(sizes));
    tcase_add_test(tests, the_layout_is_the_documented_one);
    tcase_add_test(tests, a_delta_follows_the_edit_not_the_zone);
    tcase_add_test(tests, a_cut_or_altered_state_is_refused);
    tcase_add_test(tests, a_delta_that_leaves_the_zone_is_refused);
}
