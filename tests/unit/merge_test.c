/* The comparison and the three-way merge, against a model that is a plain array of the whole map.
 */
#include "formats/biome/biome_file.h"
#include "formats/resize.h"
#include "runner.h"
#include "world/merge.h"

/* Every zone lies inside the model's square. */
enum { WORLD = 48, LAYERS = 2, TILES = 4, SEEDS = 300, OUTSIDE = -1 };

static const struct tile_rect USUAL = {8, 8, 35, 20};

struct model {
    struct tile_rect area;
    int cells[LAYERS][WORLD][WORLD]; /* OUTSIDE beyond the area */
};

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

#define EACH_CELL                       \
    for (int l = 0; l < LAYERS; l++)    \
        for (int y = 0; y < WORLD; y++) \
            for (int x = 0; x < WORLD; x++)

static void set_area(struct model *model, struct tile_rect area)
{
    model->area = area;
    EACH_CELL
    {
        bool inside =
            x >= area.x && x < area.x + area.width && y >= area.y && y < area.y + area.height;
        model->cells[l][y][x] = inside ? MAX(model->cells[l][y][x], 0) : OUTSIDE;
    }
}

static struct tile_rect random_area(GRand *random)
{
    return (struct tile_rect){g_rand_int_range(random, 0, 16), g_rand_int_range(random, 0, 16),
                              g_rand_int_range(random, 1, 33), g_rand_int_range(random, 1, 33)};
}

static void scribble(struct model *model, GRand *random, int strokes)
{
    for (int i = 0; i < strokes; i++) {
        int *row =
            model->cells[g_rand_int_range(random, 0, LAYERS)][g_rand_int_range(random, 0, WORLD)];
        int tile = g_rand_int_range(random, 0, TILES);
        for (int x = g_rand_int_range(random, 0, WORLD), n = 0; x < WORLD && n < 9; x++, n++)
            row[x] = row[x] == OUTSIDE ? OUTSIDE : tile;
    }
}

/* It shares what it can with `like`, which may be NULL. */
static struct zone *zone_of(const struct model *model, const struct zone *like)
{
    struct tile_rect area = model->area;
    bool shares = like && like->width == area.width && like->height == area.height;
    struct zone *zone = shares ? zone_copy(like)
                               : zone_new_in_biome(area.width, area.height, biomes->pdata[0], &err);
    if (!shares)
        zone_add_layer(zone, "roof", NULL, &err);
    zone->origin = (struct tile_pos){area.x, area.y};
    EACH_CELL
    {
        if (model->cells[l][y][x] != OUTSIDE)
            grid_set(zone->layers[l].grid, (struct tile_pos){x - area.x, y - area.y},
                     (uint32_t)model->cells[l][y][x]);
    }
    return zone;
}

/* What a zone lacks is void. */
static int value(const struct model *model, int l, int y, int x)
{
    return MAX(model->cells[l][y][x], 0);
}

static void assert_holds(const struct zone *zone, const struct model *model)
{
    struct tile_rect area = {zone->origin.x, zone->origin.y, zone->width, zone->height};
    ck_assert(memcmp(&area, &model->area, sizeof area) == 0);
    EACH_CELL
    {
        int cell = model->cells[l][y][x];
        if (cell != OUTSIDE &&
            grid_get(zone->layers[l].grid, (struct tile_pos){x - area.x, y - area.y}) !=
                (uint32_t)cell)
            ck_abort_msg("layer %d at (%d, %d) is not %d", l, x, y, cell);
    }
}

struct listing {
    GArray *changes;
    guint limit;
};

static bool list_change(void *context, const struct cell_change *change)
{
    struct listing *listing = context;
    g_array_append_vals(listing->changes, change, 1);
    return listing->changes->len < listing->limit;
}

START_TEST(a_diff_lists_each_changed_cell_once_and_in_order_across_its_pages)
{
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)_i);
    struct model was = {0};
    set_area(&was, USUAL);
    scribble(&was, random, 200);
    struct model is = was;
    if (_i % 2)
        set_area(&is, random_area(random));
    scribble(&is, random, _i % 40);
    struct zone *before = zone_of(&was, NULL), *after = zone_of(&is, before);
    g_autoptr(owned_diff) diff = diff_new(before, after);

    g_autoptr(GArray) changes = g_array_new(FALSE, FALSE, sizeof(struct cell_change));
    while (
        !diff_visit(diff, changes->len, list_change, &(struct listing){changes, changes->len + 7}))
        continue;
    g_autoptr(GArray) expected = g_array_new(FALSE, FALSE, sizeof(struct cell_change));
    struct tile_rect area = {0};
    EACH_CELL
    {
        struct cell_change change = {l,
                                     {x - is.area.x, y - is.area.y},
                                     (uint32_t)value(&was, l, y, x),
                                     (uint32_t)value(&is, l, y, x)};
        if (change.before == change.after)
            continue;
        g_array_append_val(expected, change);
        tile_rect_include(&area, (struct tile_rect){change.at.x, change.at.y, 1, 1});
    }
    ck_assert_int_eq(diff->changed, expected->len);
    ck_assert_uint_eq(changes->len, expected->len);
    ck_assert(!changes->len || memcmp(changes->data, expected->data,
                                      sizeof(struct cell_change) * changes->len) == 0);
    ck_assert(memcmp(&diff->area, &area, sizeof area) == 0);
    ck_assert_uint_eq(diff->alterations.kinds, _i % 2 ? ALTERS_SIZE : 0);
    zone_release(after);
    zone_release(before);
}
END_TEST

struct verdict {
    struct model merged;
    int conflicts;
    bool is_possible;
};

static struct verdict merge_models(const struct model *base, const struct model sides[SIDES],
                                   enum side prefer)
{
    bool ours_is_resized = memcmp(&sides[SIDE_OURS].area, &base->area, sizeof base->area) != 0;
    struct verdict verdict = {sides[ours_is_resized ? SIDE_OURS : SIDE_THEIRS], 0, true};
    EACH_CELL
    {
        int was = value(base, l, y, x);
        int is[SIDES] = {value(&sides[SIDE_OURS], l, y, x), value(&sides[SIDE_THEIRS], l, y, x)};
        int *cell = &verdict.merged.cells[l][y][x];
        int wanted = is[SIDE_OURS] == was ? is[SIDE_THEIRS] : is[SIDE_OURS];
        bool both_changed = is[SIDE_OURS] != was && is[SIDE_THEIRS] != was;
        if ((both_changed && is[SIDE_OURS] != is[SIDE_THEIRS]) || (*cell == OUTSIDE && wanted)) {
            verdict.conflicts++;
            wanted = is[prefer];
        }
        if (*cell == OUTSIDE)
            verdict.is_possible &= wanted == 0;
        else
            *cell = wanted;
    }
    return verdict;
}

START_TEST(a_merge_agrees_with_the_model_whichever_side_is_copied)
{
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)_i);
    struct model base = {0};
    set_area(&base, USUAL);
    scribble(&base, random, 200);
    struct model models[SIDES] = {base, base};
    struct tile_rect area = random_area(random);
    struct zone *common = zone_of(&base, NULL), *sides[SIDES];
    for (int side = 0; side < SIDES; side++) {
        if (_i >> side & 1)
            set_area(&models[side], area);
        scribble(&models[side], random, g_rand_int_range(random, 0, 60));
        sides[side] = zone_of(&models[side], common);
    }

    for (int variant = 0; variant < SIDES * SIDES; variant++) {
        struct merge merge = {common,
                              {sides[0], sides[1]},
                              {"ours", "theirs"},
                              variant / SIDES,
                              .prefer = variant % SIDES};
        struct verdict verdict = merge_models(&base, models, merge.prefer);
        struct zone *merged = merge_zones(&merge, &err);
        ck_assert_msg(!merged == !verdict.is_possible, "%s", merged ? "it merged" : err.message);
        if (merged) {
            assert_holds(merged, &verdict.merged);
            ck_assert(merge.settled.count == verdict.conflicts && merge.open.count == 0);
        }
        zone_release(merged);
        merge_clear(&merge);
    }
    for (int side = 0; side < SIDES; side++) {
        assert_holds(sides[side], &models[side]);
        zone_release(sides[side]);
    }
    zone_release(common);
}
END_TEST

START_TEST(conflicts_stay_open_until_each_is_settled_in_the_tiles_of_ours)
{
    struct model models[3] = {0};
    for (int i = 0; i < 3; i++) {
        set_area(&models[i], i == 2 ? (struct tile_rect){0, 0, 40, 40} : USUAL);
        models[i].cells[1][9][10] = models[i].cells[1][9][11] = i + 1;
    }
    struct zone *base = zone_of(&models[0], NULL), *ours = zone_of(&models[1], NULL);
    struct zone *theirs = zone_of(&models[2], NULL);
    g_autoptr(GArray) settlements = g_array_new(FALSE, FALSE, sizeof(struct settlement));
    g_array_append_val(settlements, ((struct settlement){1, {3, 1}, SIDE_OURS}));
    struct merge merge = {base,      {ours, theirs}, {"ours", "theirs"},
                          SIDE_OURS, SIDE_NEITHER,   .settlements = settlements};
    struct zone *merged = merge_zones(&merge, &err);

    ck_assert(merge.open.count == 1 && merge.settled.count == 1);
    const struct conflict *open = &g_array_index(merge.open.listed, struct conflict, 0);
    ck_assert_str_eq(open->layer_name, "roof");
    ck_assert(open->at.x == 2 && open->at.y == 1);
    ck_assert(open->base == 1 && open->cells[SIDE_OURS] == 2 && open->cells[SIDE_THEIRS] == 3);
    models[2].cells[1][9][11] = 2;
    assert_holds(merged, &models[2]);
    merge_clear(&merge);
    zone_release(merged);
    zone_release(theirs);
    zone_release(ours);
    zone_release(base);
}
END_TEST

START_TEST(two_changes_of_size_are_refused_with_both_sizes)
{
    struct zone *base = zone_new_in_biome(8, 8, biomes->pdata[0], &err);
    struct zone *ours = zone_resize(base, (struct tile_rect){0, 0, 9, 8}, &err);
    struct zone *theirs = zone_resize(base, (struct tile_rect){-1, 0, 9, 8}, &err);
    struct merge merge = {base, {ours, theirs}, {"ours", "theirs"}, .prefer = SIDE_OURS};
    ck_assert_fails(merge_zones(&merge, &err), err,
                    "from 8x8, ours went to 9x8 at (0, 0) and theirs to 9x8 at (-1, 0)");
    merge_clear(&merge);
    zone_release(theirs);
    zone_release(ours);
    zone_release(base);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_unchecked_fixture(tests, load_biomes, free_biomes);
    tcase_add_loop_test(tests, a_diff_lists_each_changed_cell_once_and_in_order_across_its_pages, 0,
                        SEEDS / 3);
    tcase_add_loop_test(tests, a_merge_agrees_with_the_model_whichever_side_is_copied, 0, SEEDS);
    tcase_add_test(tests, conflicts_stay_open_until_each_is_settled_in_the_tiles_of_ours);
    tcase_add_test(tests, two_changes_of_size_are_refused_with_both_sizes);
}
