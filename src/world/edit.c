#include "world/edit.h"

#include <glib.h>
#include <inttypes.h>

void edit_batch_clear(struct edit_batch *batch)
{
    for (size_t i = 0; i < batch->count; i++) {
        g_free(batch->edits[i].layer);
        g_free(batch->edits[i].tile.name);
        g_free(batch->edits[i].if_tile.name);
    }
    g_free(batch->edits);
    *batch = (struct edit_batch){.if_revision = -1};
}

/* An edit in the zone's own terms. */
struct stroke {
    int layer;
    uint32_t cell, if_cell;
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

static bool choose_cell(const struct zone *zone, struct tile_choice choice, uint32_t *cell,
                        struct error *err)
{
    *cell = choice.code;
    return (!choice.name || art_find(zone->art, choice.name, cell, err)) &&
           art_check(zone->art, *cell, err);
}

static bool choose_layer(const struct zone *zone, const struct edit *edit, int *index,
                         struct error *err)
{
    if (edit->layer || edit->layer_index < 0)
        return zone_find_tile_layer(zone, edit->layer, index, err);
    *index = edit->layer_index;
    if (*index >= zone->layer_count)
        return fail(err, ERROR_INVALID, "there is no layer %d; this zone has 0 to %d", *index,
                    zone->layer_count - 1);
    return zone->layers[*index].grid ||
           fail(err, ERROR_INVALID, "layer %d holds objects, not tiles", *index);
}

static bool resolve(const struct zone *zone, const struct edit *edit, const char *place,
                    struct stroke *stroke, struct error *err)
{
    struct tile_rect area = edit->area;
    if (!check_axis(place, "x", "w", area.x, area.width, zone->width, err) ||
        !check_axis(place, "y", "h", area.y, area.height, zone->height, err))
        return false;
    if (!choose_layer(zone, edit, &stroke->layer, err))
        return fail_in(err, "%slayer", place);
    if (!choose_cell(zone, edit->tile, &stroke->cell, err))
        return fail_in(err, "%stile", place);
    if (edit->conditional && !choose_cell(zone, edit->if_tile, &stroke->if_cell, err))
        return fail_in(err, "%sif_tile", place);
    return true;
}

static bool prepare_strokes(struct zone *zone, const struct edit_batch *batch,
                            const struct stroke *strokes, struct error *err)
{
    g_autofree uint32_t *cells = g_new(uint32_t, batch->count);
    for (size_t i = 0; i < batch->count; i++)
        cells[i] = strokes[i].cell;
    size_t culprit = 0;
    return art_extend(&zone->art, cells, batch->count, &culprit, err) ||
           fail_in(err, "%stile", place_of(batch, culprit).text);
}

static void paint(struct zone *zone, const struct edit *edit, struct stroke stroke)
{
    struct grid *grid = zone->layers[stroke.layer].grid;
    uint32_t row[MAX_ZONE_SIDE];
    for (int y = 0; y < edit->area.height; y++) {
        struct tile_pos start = {edit->area.x, edit->area.y + y};
        grid_read_row(grid, start, edit->area.width, row);
        for (int x = 0; x < edit->area.width; x++)
            if (!edit->conditional || row[x] == stroke.if_cell)
                row[x] = stroke.cell;
        grid_write_row(grid, start, edit->area.width, row);
    }
}

struct zone *zone_edit(const struct zone *zone, const struct edit_batch *batch, struct error *err)
{
    g_autofree struct stroke *strokes = g_new0(struct stroke, batch->count);
    int64_t area = 0;
    for (size_t i = 0; i < batch->count; i++) {
        if (!resolve(zone, &batch->edits[i], place_of(batch, i).text, &strokes[i], err))
            return NULL;
        area += (int64_t)batch->edits[i].area.width * batch->edits[i].area.height;
    }
    if (area > MAX_EDIT_AREA) {
        fail(err, ERROR_INVALID, "the edits fill an area of %" PRId64 " cells; the limit is %d",
             area, MAX_EDIT_AREA);
        return NULL;
    }
    struct zone *edited = zone_copy(zone);
    if (!prepare_strokes(edited, batch, strokes, err)) {
        zone_release(edited);
        return NULL;
    }
    for (size_t i = 0; i < batch->count; i++)
        paint(edited, &batch->edits[i], strokes[i]);
    return edited;
}

static void count_change(void *count, struct tile_pos at, uint32_t before, uint32_t after)
{
    (void)at, (void)before, (void)after;
    ++*(int64_t *)count;
}

int64_t zone_count_changes(const struct zone *before, const struct zone *after)
{
    bool same_size = before && before->width == after->width && before->height == after->height;
    int64_t count = 0;
    for (int i = 0; i < after->layer_count; i++) {
        if (!after->layers[i].grid)
            continue;
        if (same_size && i < before->layer_count && before->layers[i].grid)
            grid_compare(before->layers[i].grid, after->layers[i].grid, count_change, &count);
        else
            count += (int64_t)after->width * after->height;
    }
    return count;
}
