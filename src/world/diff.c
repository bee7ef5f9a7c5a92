#include "world/diff.h"

#include <string.h>

/* Up to STRIP_CELLS neighbours in a row. A list of these holds any difference in under a byte a
 * cell; the values stay in the grids. */
struct strip {
    uint16_t layer;
    uint16_t mask; /* bit N: the cell N to the right of `at` differs */
    struct tile_pos at;
};

struct comparison {
    struct diff *diff;
    int layer;
};

static void add_strip(void *context, struct tile_pos at, unsigned mask)
{
    const struct comparison *comparison = context;
    struct layer_diff *layer = &comparison->diff->layers[comparison->layer];
    struct strip strip = {(uint16_t)comparison->layer, (uint16_t)mask, at};
    g_array_append_val(comparison->diff->strips, strip);
    layer->changed += __builtin_popcount(mask);
    int first = g_bit_nth_lsf(mask, -1);
    tile_rect_include(&layer->area,
                      (struct tile_rect){at.x + first, at.y, (int)g_bit_storage(mask) - first, 1});
}

/* A strip's cells, wherever it lies and whether or not there is such a layer. */
static void read_strip(const struct zone *zone, int layer, struct tile_pos at,
                       uint32_t cells[STRIP_CELLS])
{
    memset(cells, 0, sizeof *cells * STRIP_CELLS);
    int left = MAX(at.x, 0);
    int count = MIN(at.x + STRIP_CELLS, zone->width) - left;
    if (layer != UNMATCHED && count > 0 && at.y >= 0 && at.y < zone->height)
        grid_read_row(zone->layers[layer].grid, (struct tile_pos){left, at.y}, count,
                      cells + (left - at.x));
}

static void read_both(const struct diff *diff, int layer, struct tile_pos at,
                      uint32_t before[STRIP_CELLS], uint32_t after[STRIP_CELLS])
{
    struct tile_pos was = {at.x - diff->match.shift.x, at.y - diff->match.shift.y};
    read_strip(diff->before, diff->layers[layer].before, was, before);
    read_strip(diff->after, diff->layers[layer].after, at, after);
}

/* For grids whose blocks do not line up, or whose ids mean other tiles. */
static void compare_each_cell(struct comparison *comparison)
{
    const struct diff *diff = comparison->diff;
    struct tile_pos shift = diff->match.shift;
    struct tile_rect all = {0, 0, diff->after->width, diff->after->height};
    tile_rect_include(
        &all, (struct tile_rect){shift.x, shift.y, diff->before->width, diff->before->height});
    for (int y = all.y; y < all.y + all.height; y++) {
        for (int x = all.x; x < all.x + all.width; x += STRIP_CELLS) {
            uint32_t before[STRIP_CELLS];
            uint32_t after[STRIP_CELLS];
            read_both(diff, comparison->layer, (struct tile_pos){x, y}, before, after);
            unsigned mask = 0;
            for (int i = 0; i < STRIP_CELLS; i++)
                mask |=
                    (unsigned)((before[i] ? match_cell(&diff->match, before[i]) : 0) != after[i])
                    << i;
            if (mask)
                add_strip(comparison, (struct tile_pos){x, y}, mask);
        }
    }
}

static const struct layer *layer_of(const struct diff *diff, int layer)
{
    const struct layer_diff *pair = &diff->layers[layer];
    return pair->after != UNMATCHED ? &diff->after->layers[pair->after]
                                    : &diff->before->layers[pair->before];
}

static void compare_layer(struct diff *diff, int index)
{
    const struct layer_diff *layer = &diff->layers[index];
    struct comparison comparison = {diff, index};
    if (layer->before != UNMATCHED && layer->after != UNMATCHED && diff->match.same_ids &&
        match_same_area(&diff->match))
        grid_compare(diff->before->layers[layer->before].grid,
                     diff->after->layers[layer->after].grid, add_strip, &comparison);
    else
        compare_each_cell(&comparison);
    diff->changed += layer->changed;
    tile_rect_include(&diff->area, layer->area);
}

static void pair_layers(struct diff *diff)
{
    diff->layers = g_new0(struct layer_diff, diff->before->layer_count + diff->after->layer_count);
    for (int i = 0; i < diff->after->layer_count; i++)
        diff->layers[diff->layer_count++] = (struct layer_diff){.before = UNMATCHED, .after = i};
    for (int i = 0; i < diff->before->layer_count; i++) {
        int after = diff->match.layers[i];
        struct layer_diff *layer = &diff->layers[after == UNMATCHED ? diff->layer_count++ : after];
        layer->before = i;
        layer->after = after;
    }
}

struct diff *diff_new(const struct zone *before, const struct zone *after)
{
    struct diff *diff = g_new0(struct diff, 1);
    diff->before = zone_retain(before);
    diff->after = zone_retain(after);
    diff->strips = g_array_new(FALSE, FALSE, sizeof(struct strip));
    match_init(&diff->match, before, after);
    alterations_init(&diff->alterations, &diff->match);
    pair_layers(diff);
    for (int i = 0; i < diff->layer_count; i++)
        if (layer_of(diff, i)->grid)
            compare_layer(diff, i);
    return diff;
}

void diff_free(struct diff *diff)
{
    if (!diff)
        return;
    g_array_unref(diff->strips);
    g_free(diff->layers);
    alterations_clear(&diff->alterations);
    match_clear(&diff->match);
    zone_release(diff->after);
    zone_release(diff->before);
    g_free(diff);
}

bool diff_is_empty(const struct diff *diff)
{
    return diff->changed == 0 && diff->alterations.kinds == 0;
}

char *diff_layer_name(const struct diff *diff, int layer)
{
    return layer_of(diff, layer)->name;
}

bool diff_visit(const struct diff *diff, int64_t first, change_visitor *visit, void *context)
{
    for (guint i = 0; i < diff->strips->len; i++) {
        const struct strip *strip = &g_array_index(diff->strips, struct strip, i);
        if (first > 0 && first >= __builtin_popcount(strip->mask)) {
            first -= __builtin_popcount(strip->mask);
            continue;
        }
        uint32_t before[STRIP_CELLS];
        uint32_t after[STRIP_CELLS];
        read_both(diff, strip->layer, strip->at, before, after);
        for (unsigned mask = strip->mask; mask; mask &= mask - 1) {
            int n = __builtin_ctz(mask);
            struct cell_change change = {
                strip->layer, {strip->at.x + n, strip->at.y}, before[n], after[n]};
            if (first > 0)
                first--;
            else if (!visit(context, &change))
                return false;
        }
    }
    return true;
}

void cell_runs_add(GArray *runs, int layer, struct tile_pos at, uint32_t cell)
{
    struct cell_run *last = runs->len ? &g_array_index(runs, struct cell_run, runs->len - 1) : NULL;
    if (last && last->cell == cell && last->at.x + last->length == at.x && last->at.y == at.y &&
        last->layer == layer)
        last->length++;
    else
        g_array_append_val(runs, ((struct cell_run){layer, at, 1, cell}));
}

struct gathering {
    GArray *runs;
    enum diff_side side;
    size_t limit;
};

static bool gather_run(void *context, const struct cell_change *change)
{
    const struct gathering *gathering = context;
    cell_runs_add(gathering->runs, change->layer, change->at,
                  gathering->side == DIFF_BEFORE ? change->before : change->after);
    return gathering->runs->len <= gathering->limit;
}

GArray *diff_runs(const struct diff *diff, enum diff_side side, size_t limit)
{
    g_autoptr(GArray) runs = g_array_new(FALSE, FALSE, sizeof(struct cell_run));
    struct gathering gathering = {runs, side, limit};
    return diff_visit(diff, 0, gather_run, &gathering) ? g_steal_pointer(&runs) : NULL;
}
