#include "world/edit.h"

#include <glib.h>
#include <inttypes.h>

static void clear_choices(struct tile_choices *choices)
{
    for (size_t i = 0; i < choices->count; i++)
        g_free(choices->list[i].name);
    g_free(choices->list);
}

void edit_batch_clear(struct edit_batch *batch)
{
    for (size_t i = 0; i < batch->count; i++) {
        g_free(batch->edits[i].layer);
        clear_choices(&batch->edits[i].tiles);
        clear_choices(&batch->edits[i].if_tiles);
    }
    g_free(batch->edits);
    g_free(batch->if_shape);
    *batch = (struct edit_batch){0};
}

/* An edit in the zone's own terms. */
struct stroke {
    int layer;
    guint first_cell, first_if_cell;
};

/* A batch likewise. */
struct strokes {
    const struct zone *zone;
    const struct edit_batch *batch;
    struct stroke *list;
    GArray *cells, *if_cells; /* one for each choice */
};

/* What goes before a field's name in messages: "edits[3]." or "". */
struct place {
    char text[32];
};

static struct place place_of(const struct edit_batch *batch, size_t index)
{
    struct place place = {""};
    if (!batch->bare)
        g_snprintf(place.text, sizeof place.text, "edits[%zu].", index);
    return place;
}

static bool check_axis(const char *place, const char *field, const char *length_field, int start,
                       int length, int limit, struct error *err)
{
    if (start < 0 || start >= limit)
        return fail(err, ERROR_INVALID, "%s%s is %d; this zone allows 0 to %d", place, field, start,
                    limit - 1);
    if (length < 1 || length > limit - start)
        return fail(err, ERROR_INVALID, "%s%s is %d; from %s = %d this zone allows 1 to %d", place,
                    length_field, length, field, start, limit - start);
    return true;
}

/* Says which field of that edit holds the choice at `index`. */
static bool fail_in_choice(const struct strokes *strokes, size_t edit, bool is_condition,
                           size_t index, struct error *err)
{
    const struct edit *own = &strokes->batch->edits[edit];
    struct place place = place_of(strokes->batch, edit);
    const char *field = is_condition ? "if_tile" : "tile";
    size_t width = (size_t)own->area.width;
    if ((is_condition ? own->if_tiles : own->tiles).is_block)
        return fail_in(err, "%s%ss[%zu][%zu]", place.text, field, index / width, index % width);
    return fail_in(err, "%s%s", place.text, field);
}

static bool choose_cells(struct strokes *strokes, size_t edit, bool is_condition, struct error *err)
{
    const struct zone *zone = strokes->zone;
    const struct edit *own = &strokes->batch->edits[edit];
    const struct tile_choices *choices = is_condition ? &own->if_tiles : &own->tiles;
    /* A map may hold an id that none of its tilesets has, and that can be painted over. */
    bool may_be_stale = is_condition && zone->source;
    for (size_t i = 0; i < choices->count; i++) {
        uint32_t cell = choices->list[i].code;
        const char *name = choices->list[i].name;
        if ((name && !art_find(zone->art, name, &cell, err)) ||
            (choices->list[i].is_given && !may_be_stale && !art_check(zone->art, cell, err)))
            return fail_in_choice(strokes, edit, is_condition, i, err);
        g_array_append_val(is_condition ? strokes->if_cells : strokes->cells, cell);
    }
    return true;
}

bool zone_choose_layer(const struct zone *zone, const char *name, int layer_index, int *index,
                       struct error *err)
{
    if (name || layer_index < 0)
        return zone_find_tile_layer(zone, name, index, err);
    *index = layer_index;
    if (*index >= zone->layer_count)
        return fail(err, ERROR_INVALID, "there is no layer %d; this zone has 0 to %d", *index,
                    zone->layer_count - 1);
    return zone->layers[*index].grid ||
           fail(err, ERROR_INVALID, "layer %d holds objects, not tiles", *index);
}

static bool resolve(struct strokes *strokes, size_t index, struct error *err)
{
    const struct zone *zone = strokes->zone;
    const struct edit *edit = &strokes->batch->edits[index];
    struct stroke *stroke = &strokes->list[index];
    struct place place = place_of(strokes->batch, index);
    struct tile_rect area = edit->area;
    bool is_block = edit->tiles.is_block;
    if (!check_axis(place.text, "x", is_block ? "tiles' width" : "w", area.x, area.width,
                    zone->width, err) ||
        !check_axis(place.text, "y", is_block ? "tiles' height" : "h", area.y, area.height,
                    zone->height, err))
        return false;
    if (!zone_choose_layer(zone, edit->layer, edit->layer_index, &stroke->layer, err))
        return fail_in(err, "%slayer", place.text);
    stroke->first_cell = strokes->cells->len;
    stroke->first_if_cell = strokes->if_cells->len;
    return choose_cells(strokes, index, false, err) && choose_cells(strokes, index, true, err);
}

static bool extend_art(struct zone *zone, const struct strokes *strokes, struct error *err)
{
    size_t culprit = 0;
    if (art_extend(&zone->art, (const uint32_t *)strokes->cells->data, strokes->cells->len,
                   &culprit, err))
        return true;
    size_t edit = strokes->batch->count - 1;
    while (strokes->list[edit].first_cell > culprit)
        edit--;
    return fail_in_choice(strokes, edit, false, culprit - strokes->list[edit].first_cell, err);
}

/* False if nothing is chosen for the area's cell at `index`. */
static bool chosen(const struct tile_choices *choices, const GArray *cells, guint first,
                   size_t index, uint32_t *cell)
{
    index = choices->is_block ? index : 0;
    if (choices->count == 0 || !choices->list[index].is_given)
        return false;
    *cell = g_array_index(cells, uint32_t, first + index);
    return true;
}

static void paint(struct zone *zone, const struct strokes *strokes, size_t index,
                  struct edit_report *report)
{
    const struct edit *edit = &strokes->batch->edits[index];
    struct stroke stroke = strokes->list[index];
    struct grid *grid = zone_grid_to_write(zone, stroke.layer);
    uint32_t row[MAX_ZONE_SIDE];
    size_t next = 0;
    for (int y = 0; y < edit->area.height; y++) {
        struct tile_pos start = {edit->area.x, edit->area.y + y};
        grid_read_row(grid, start, edit->area.width, row);
        for (int x = 0; x < edit->area.width; x++, next++) {
            uint32_t cell;
            uint32_t expected;
            if (!chosen(&edit->tiles, strokes->cells, stroke.first_cell, next, &cell))
                continue;
            if (row[x] == cell) {
                if (report->repainted && report->repainted->len < MAX_REPAINTED_RUNS)
                    cell_runs_add(report->repainted, stroke.layer,
                                  (struct tile_pos){start.x + x, start.y}, cell);
            } else if (chosen(&edit->if_tiles, strokes->if_cells, stroke.first_if_cell, next,
                              &expected) &&
                       row[x] != expected) {
                report->skipped++;
            } else {
                row[x] = cell;
            }
        }
        grid_write_row(grid, start, edit->area.width, row);
    }
}

struct zone *zone_edit(const struct zone *zone, const struct edit_batch *batch,
                       struct edit_report *report, struct error *err)
{
    g_autofree struct stroke *list = g_new0(struct stroke, batch->count);
    g_autoptr(GArray) cells = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autoptr(GArray) if_cells = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    struct strokes strokes = {zone, batch, list, cells, if_cells};
    int64_t area = 0;
    for (size_t i = 0; i < batch->count; i++) {
        if (!resolve(&strokes, i, err))
            return NULL;
        area += (int64_t)batch->edits[i].area.width * batch->edits[i].area.height;
    }
    if (area > MAX_EDIT_AREA) {
        fail(err, ERROR_INVALID, "the edits fill an area of %" PRId64 " cells; the limit is %d",
             area, MAX_EDIT_AREA);
        return NULL;
    }

    struct zone *edited = zone_copy(zone);
    if (!extend_art(edited, &strokes, err)) {
        zone_release(edited);
        return NULL;
    }
    for (size_t i = 0; i < batch->count; i++)
        paint(edited, &strokes, i, report);
    return edited;
}

bool zone_prepare_cells(struct zone *zone, GHashTable *cells, struct error *err)
{
    g_autoptr(GArray) known = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    GHashTableIter at;
    void *key;
    for (g_hash_table_iter_init(&at, cells); g_hash_table_iter_next(&at, &key, NULL);) {
        uint32_t cell = GPOINTER_TO_UINT(key);
        if (art_has(zone->art, cell & CELL_ID_MASK))
            g_array_append_val(known, cell);
    }
    size_t culprit;
    return art_extend(&zone->art, (const uint32_t *)known->data, known->len, &culprit, err);
}
