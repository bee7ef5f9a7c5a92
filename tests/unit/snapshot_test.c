/* The stored form of zones: users' databases hold these bytes. */
#include <zstd.h>

#include "formats/biome/biome_file.h"
#include "formats/delta.h"
#include "formats/payload.h"
#include "formats/snapshot.h"
#include "random_scene.h"
#include "runner.h"
#include "world/lineage.h"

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

static const struct snapshot_reading reading = {.biomes = {find_biome, NULL}};

static struct zone *read_state(const void *data, size_t size)
{
    struct bytes *payload = bytes_copy(data, size);
    struct zone *zone = snapshot_read(payload, NULL, &reading, &err);
    bytes_release(payload);
    return zone;
}

static struct bytes *delta_between(const struct zone *before, const struct zone *after)
{
    g_autoptr(owned_diff) diff = diff_new(before, after);
    return delta_write(diff, NULL, 0, NULL);
}

static bool apply(struct zone *zone, const struct bytes *payload, enum diff_side side)
{
    struct delta delta;
    bool applied = delta_read(&delta, payload, &err) &&
                   runs_apply(zone, side == DIFF_AFTER ? delta.forward : delta.backward, &err);
    delta_clear(&delta);
    return applied;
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

START_TEST(a_state_and_its_deltas_rebuild_the_zone_either_way)
{
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)_i);
    struct zone *zone = new_zone(sizes[_i].x, sizes[_i].y);
    scribble(zone, random, 200);
    struct bytes *state = snapshot_write(zone, NULL);
    struct zone *rebuilt = read_state(state->data, state->size);
    bytes_release(state);
    ck_assert_msg(rebuilt, "%s", err.message);
    ck_assert(zone_same_shape(zone, rebuilt));

    for (int strokes = 0; strokes < 20; strokes++) {
        struct zone *next = zone_copy(zone);
        scribble(next, random, strokes);
        struct bytes *delta = delta_between(zone, next);
        ck_assert_msg(apply(rebuilt, delta, DIFF_AFTER), "%s", err.message);
        ck_assert_int_eq(cells_changed(next, rebuilt), 0);
        struct zone *undone = zone_copy(rebuilt);
        ck_assert_msg(apply(undone, delta, DIFF_BEFORE), "%s", err.message);
        ck_assert_int_eq(cells_changed(zone, undone), 0);
        zone_release(undone);
        bytes_release(delta);
        zone_release(zone);
        zone = next;
    }
    zone_release(rebuilt);
    zone_release(zone);
}
END_TEST

#define BYTES(literal) (literal), sizeof(literal) - 1
#define CELLS                  \
    "\0\0\0\0\0\0\0\0\0\0\0\0" \
    "\0\0\0\0\5\0\0\0\5\0\0\0"
#define RUN(value) "\0\1\0\1\0\2\0" value "\0\0\0"

/* `head`, one Zstandard frame of `content`, and `tail_size` zeroes. */
static struct bytes *laid_out(const char *head, size_t head_size, const char *content, size_t size,
                              size_t tail_size)
{
    GByteArray *out = g_byte_array_append(g_byte_array_new(), (const guint8 *)head, head_size);
    guint8 frame[128] = {0};
    size_t packed = ZSTD_compress(frame, sizeof frame, content, size, 1);
    return bytes_take_array(g_byte_array_append(out, frame, packed + tail_size));
}

static void assert_same_bytes(struct bytes *actual, struct bytes *expected)
{
    ck_assert_uint_eq(actual->size, expected->size);
    ck_assert_mem_eq(actual->data, expected->data, expected->size);
    bytes_release(actual);
    bytes_release(expected);
}

START_TEST(the_layout_is_the_documented_one)
{
    struct zone *before = new_zone(3, 2);
    struct zone *after = zone_copy(before);
    grid_write_row(after->layers[0].grid, (struct tile_pos){1, 1}, 2, (uint32_t[]){5, 5});
    assert_same_bytes(
        delta_between(before, after),
        bytes_copy(BYTES("\2\0\0\5\1\0\0\0" RUN("\5") "\1\0\0\0" RUN("\0") "\0\0\0\0")));

    after->origin = (struct tile_pos){-1, 2};
    zone_own_lineage(after, NULL)->created = 7;
    json_auto_t *note = json_object();
    assert_same_bytes(snapshot_write(after, note),
                      laid_out(BYTES("\2\2\0{}\7\0\0\0\0\0\0\0\0"
                                     "\3\0\2\0\1\6forest\377\377\377\377\2\0\0\0"),
                               BYTES(CELLS), 4));
    zone_release(after);
    zone_release(before);
}
END_TEST

START_TEST(the_first_format_is_still_read)
{
    struct bytes *state = laid_out(BYTES("\1\3\0\2\0\1\6forest"), BYTES(CELLS), 0);
    struct bytes *delta = laid_out(BYTES("\1"), BYTES(RUN("\2")), 0);
    struct zone *zone = snapshot_read(state, NULL, &reading, &err);
    ck_assert_msg(zone && apply(zone, delta, DIFF_AFTER), "%s", err.message);
    ck_assert(!delta_is_reversible(delta));
    ck_assert_uint_eq(grid_get(zone->layers[0].grid, (struct tile_pos){2, 1}), 2);

    struct zone *upload = snapshot_upload(zone, &reading, &err);
    ck_assert_uint_eq(grid_get(upload->layers[0].grid, (struct tile_pos){2, 1}), 5);
    zone_release(upload);
    zone_release(zone);
    bytes_release(delta);
    bytes_release(state);
}
END_TEST

START_TEST(a_draft_keeps_its_base_and_its_last_upload)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    struct zone *zones[3];
    for (int i = 0; i < 3; i++)
        scribble(zones[i] = new_zone(20 + i, 20), random, 30);
    struct zone *draft = zones[0], *base = zones[1], *upload = zones[2];
    struct lineage *lineage = zone_own_lineage(draft, NULL);
    g_strlcpy(lineage->draft_of, "live", sizeof lineage->draft_of);
    lineage_set_base(lineage, base, 12);
    lineage->upload = snapshot_write(upload, NULL);

    struct bytes *state = snapshot_write(draft, NULL);
    struct zone *read = read_state(state->data, state->size);
    struct zone *read_upload = snapshot_upload(read, &reading, &err);
    ck_assert_str_eq(read->lineage->draft_of, "live");
    ck_assert_int_eq(read->lineage->base_revision, 12);
    ck_assert_int_eq(cells_changed(read, draft), 0);
    ck_assert_int_eq(cells_changed(read->lineage->base, base), 0);
    ck_assert_int_eq(cells_changed(read_upload, upload), 0);
    zone_release(read_upload);
    zone_release(read);
    bytes_release(state);
    for (int i = 0; i < 3; i++)
        zone_release(zones[i]);
}
END_TEST

static size_t size_of_one_edit(int side)
{
    struct zone *before = new_zone(side, side);
    struct zone *after = zone_copy(before);
    grid_set(after->layers[0].grid, (struct tile_pos){side - 1, side - 1}, 2);
    struct bytes *delta = delta_between(before, after);
    size_t size = delta->size;
    bytes_release(delta);
    zone_release(after);
    zone_release(before);
    return size;
}

START_TEST(a_delta_follows_the_edit_not_the_zone)
{
    ck_assert_uint_le(size_of_one_edit(2048), 48);
    ck_assert_uint_eq(size_of_one_edit(2048), size_of_one_edit(16));
}
END_TEST

START_TEST(a_cut_or_altered_state_is_refused)
{
    struct zone *zone = new_zone(3, 2);
    struct bytes *state = snapshot_write(zone, NULL);
    for (size_t size = 1; size < state->size; size++)
        ck_assert_fails(read_state(state->data, size), err, "damaged");

    static const struct {
        size_t at;
        uint8_t value;
        const char *message;
    } changes[] = {
        {0, 3, "stored in format 3; this isobake reads formats 1 to 2"},
        {12, 4, "damaged"},
        {13, 9, "width is 2307"},
        {16, 2, "damaged"},
        {18, 'F', "no biome \"Forest\""},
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
    struct bytes *delta = delta_between(before, after);
    struct zone *narrow = new_zone(7, 8), *low = new_zone(8, 7);
    ck_assert_fails(apply(narrow, delta, DIFF_AFTER), err, "damaged");
    ck_assert_fails(apply(low, delta, DIFF_AFTER), err, "damaged");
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
    tcase_add_loop_test(tests, a_state_and_its_deltas_rebuild_the_zone_either_way, 0,
                        G_N_ELEMENTS(sizes));
    tcase_add_test(tests, the_layout_is_the_documented_one);
    tcase_add_test(tests, the_first_format_is_still_read);
    tcase_add_test(tests, a_draft_keeps_its_base_and_its_last_upload);
    tcase_add_test(tests, a_delta_follows_the_edit_not_the_zone);
    tcase_add_test(tests, a_cut_or_altered_state_is_refused);
    tcase_add_test(tests, a_delta_that_leaves_the_zone_is_refused);
}
