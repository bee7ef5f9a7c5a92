#include "formats/diff_text.h"

#include <inttypes.h>
#include <stdlib.h>

#include "formats/diff_json.h"
#include "formats/json.h"
#include "world/annotations.h"

enum { CELLS_SHOWN = 10, OBJECTS_SHOWN = 50 };

/* As JSON, so that a name cannot break a line or steer a terminal. */
static void append_value(GString *text, const json_t *value)
{
    char *dumped = json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT | JSON_REAL_PRECISION(15));
    g_string_append(text, dumped);
    free(dumped);
}

static void append_name(GString *text, const char *kind, const char *name)
{
    json_auto_t *value = json_text(name);
    g_string_append_printf(text, "%s ", kind);
    append_value(text, value);
}

static void append_place(GString *text, const struct zone *zone, struct tile_pos at)
{
    g_string_append_printf(text, "(%d, %d)", at.x + zone->origin.x, at.y + zone->origin.y);
}

static void append_size(GString *text, const struct zone *zone)
{
    g_string_append_printf(text, "%dx%d", zone->width, zone->height);
    if (zone->origin.x || zone->origin.y)
        g_string_append_printf(text, " from (%d, %d)", zone->origin.x, zone->origin.y);
}

/* A map's tile is known by its tileset and its id there, as in Tiled. */
static void append_tile(GString *text, const struct zone *zone, uint32_t cell)
{
    uint32_t id = cell & CELL_ID_MASK;
    size_t count = 0;
    const struct art_tileset *tilesets = zone->source ? art_tilesets(zone->art, &count) : NULL;
    while (count > 0 && tilesets[count - 1].first > id)
        count--;
    if (id == 0) {
        g_string_append(text, "empty");
    } else if (count > 0) {
        g_autofree char *tile = g_strdup_printf("%u of", id - tilesets[count - 1].first);
        append_name(text, tile, tilesets[count - 1].name);
    } else if (!zone->source && art_has(zone->art, id) && art_name(zone->art, id)) {
        g_string_append(text, art_name(zone->art, id));
    } else {
        g_string_append_printf(text, "%u", id);
    }
    if (cell != id)
        g_string_append_printf(text, " flipped %s%s%s%s", cell & CELL_FLIP_HORIZONTAL ? "H" : "",
                               cell & CELL_FLIP_VERTICAL ? "V" : "",
                               cell & CELL_FLIP_DIAGONAL ? "D" : "", cell & CELL_TURN ? "R" : "");
}

static void append_rest(GString *text, const char *indent, int64_t count, int64_t shown)
{
    if (count > shown)
        g_string_append_printf(text, "%sand %" PRId64 " more\n", indent, count - shown);
}

struct cell_lines {
    const struct diff *diff;
    GString *text;
    int64_t left;
};

static bool append_cell(void *context, const struct cell_change *change)
{
    struct cell_lines *lines = context;
    g_string_append(lines->text, "  ");
    append_place(lines->text, lines->diff->after, change->at);
    g_string_append(lines->text, ": ");
    append_tile(lines->text, lines->diff->before, change->before);
    g_string_append(lines->text, " -> ");
    append_tile(lines->text, lines->diff->after, change->after);
    g_string_append_c(lines->text, '\n');
    return --lines->left > 0;
}

static void append_layer_change(GString *text, const struct diff *diff, int index)
{
    const struct layer_diff *layer = &diff->layers[index];
    unsigned fields = layer->after == UNMATCHED ? 0 : diff->alterations.layer_fields[index];
    g_autofree char *names = names_of_bits(fields, layer_field_names);
    append_name(text, "layer", diff_layer_name(diff, index));
    g_string_append_printf(text, ": %s%s%s", layer_change_name(diff, index), fields ? " " : "",
                           names);
    if (fields & LAYER_NAME)
        append_name(text, "; it was", diff->before->layers[layer->before].name);
    g_string_append_c(text, '\n');
}

/* `first` is the index of its first change. */
static void append_layer_cells(GString *text, const struct diff *diff, int index, int64_t first)
{
    const struct layer_diff *layer = &diff->layers[index];
    struct tile_rect area = layer->area;
    append_name(text, "layer", diff_layer_name(diff, index));
    g_string_append_printf(text, ": %" PRId64 " %s changed", layer->changed,
                           layer->changed == 1 ? "cell" : "cells");
    if (layer->changed > 1) {
        g_string_append(text, ", from ");
        append_place(text, diff->after, (struct tile_pos){area.x, area.y});
        g_string_append(text, " to ");
        append_place(text, diff->after,
                     (struct tile_pos){area.x + area.width - 1, area.y + area.height - 1});
    }
    g_string_append_c(text, '\n');
    diff_visit(diff, first, append_cell,
               &(struct cell_lines){diff, text, MIN(layer->changed, CELLS_SHOWN)});
    append_rest(text, "  ", layer->changed, CELLS_SHOWN);
}

static void append_properties(GString *text, const char *before, const char *after)
{
    json_auto_t *changes = property_changes_json(before, after);
    const char *name;
    json_t *change;
    json_object_foreach(changes, name, change)
    {
        append_name(text, "  property", name);
        g_string_append(text, ": ");
        append_value(text, json_object_get(change, "from"));
        g_string_append(text, " -> ");
        append_value(text, json_object_get(change, "to"));
        g_string_append_c(text, '\n');
    }
}

static void append_object(GString *text, const struct diff *diff,
                          const struct object_change *change)
{
    const struct map_object *was = change->before;
    const struct map_object *is = change->after;
    const struct map_object *object = is ? is : was;
    g_string_append_printf(text, "object %d", object->id);
    if (*object->name)
        append_name(text, "", object->name);
    append_name(text, " on", object->layer);

    g_autofree char *fields = names_of_bits(change->fields & ~OBJECT_PLACE, object_field_names);
    g_string_append_printf(text, ": %s%s%s", object_change_name(change), *fields ? " " : "",
                           fields);
    struct tile_pos left = match_place(&diff->match, was ? was->tile : object->tile);
    bool has_moved = change->fields & OBJECT_PLACE;
    bool has_left = was && has_moved && (left.x != object->tile.x || left.y != object->tile.y);
    g_string_append(text, has_moved && *fields ? ", and moved" : "");
    if (has_left)
        append_place(g_string_append(text, " from "), diff->before, was->tile);
    g_string_append(text, has_left ? " to " : has_moved ? " within " : " at ");
    append_place(text, is ? diff->after : diff->before, object->tile);
    g_string_append_c(text, '\n');
    if (was && is)
        append_properties(text, was->properties, is->properties);
}

char *diff_text(const struct diff *diff)
{
    const struct alterations *alterations = &diff->alterations;
    GString *text = g_string_new(NULL);
    if (alterations->kinds & ALTERS_SIZE) {
        append_size(g_string_append(text, "size: "), diff->before);
        append_size(g_string_append(text, " -> "), diff->after);
        g_string_append_c(text, '\n');
    }
    for (guint i = 0; i < alterations->art->len; i++) {
        const struct art_change *change = &g_array_index(alterations->art, struct art_change, i);
        append_name(text, change->kind, change->name);
        g_string_append_printf(text, ": %s\n", change->change);
    }
    int64_t first = 0;
    for (int i = 0; i < diff->layer_count; first += diff->layers[i++].changed) {
        if (layer_change_name(diff, i))
            append_layer_change(text, diff, i);
        if (diff->layers[i].changed)
            append_layer_cells(text, diff, i, first);
    }
    for (guint i = 0; i < MIN(alterations->objects->len, OBJECTS_SHOWN); i++)
        append_object(text, diff, &g_array_index(alterations->objects, struct object_change, i));
    append_rest(text, "", alterations->objects->len, OBJECTS_SHOWN);
    for (guint i = 0; i < alterations->properties->len; i++) {
        const struct property_change *change =
            &g_array_index(alterations->properties, struct property_change, i);
        if (change->layer)
            append_name(text, "layer", change->layer);
        g_string_append_printf(text, "%s: changed properties\n", change->layer ? "" : "map");
        append_properties(text, change->before, change->after);
    }
    return g_string_free(text, FALSE);
}
