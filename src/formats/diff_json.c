#include "formats/diff_json.h"

#include "formats/json.h"
#include "world/annotations.h"

json_t *area_json(struct tile_rect area)
{
    if (area.width == 0)
        return json_null();
    return json_pack("{si si si si}", "x", area.x, "y", area.y, "w", area.width, "h", area.height);
}

json_t *bits_json(unsigned bits, const char *const *names)
{
    json_t *list = json_array();
    for (int bit = 0; names[bit]; bit++)
        if (bits >> bit & 1)
            json_array_append_new(list, json_string(names[bit]));
    return list;
}

static void add_property_changes(json_t *changes, json_t *named, json_t *before, json_t *after)
{
    const char *name;
    json_t *value;
    json_object_foreach(named, name, value)
    {
        json_t *was = json_object_get(before, name);
        json_t *is = json_object_get(after, name);
        if (!json_equal(was, is))
            json_object_set_new(changes, name, json_pack("{sO? sO?}", "from", was, "to", is));
    }
}

json_t *property_changes_json(const char *before, const char *after)
{
    json_auto_t *was = json_loads(before ? before : "{}", JSON_ALLOW_NUL, NULL);
    json_auto_t *is = json_loads(after ? after : "{}", JSON_ALLOW_NUL, NULL);
    json_t *changes = json_object();
    add_property_changes(changes, was, was, is);
    add_property_changes(changes, is, was, is);
    return changes;
}

static json_t *index_json(int layer)
{
    return layer == UNMATCHED ? json_null() : json_integer(layer);
}

static json_t *cell_json(const char *layer, int index, struct tile_pos at)
{
    return json_pack("{ss so si si}", "layer", layer, "index", index_json(index), "x", at.x, "y",
                     at.y);
}

void conflicts_json(json_t *object, const struct conflicts *conflicts,
                    const char *const names[SIDES])
{
    json_t *list = json_array();
    for (guint i = 0; conflicts->listed && i < conflicts->listed->len; i++) {
        const struct conflict *conflict = &g_array_index(conflicts->listed, struct conflict, i);
        json_t *cell = cell_json(conflict->layer_name, conflict->layer, conflict->at);
        json_object_set_new(cell, "base", json_integer(conflict->base));
        for (int side = 0; side < SIDES; side++)
            json_object_set_new(cell, names[side], json_integer(conflict->cells[side]));
        json_array_append_new(list, cell);
    }
    json_object_set_new(object, "conflict_count", json_integer(conflicts->count));
    json_object_set_new(object, "conflicts", list);
}

struct cell_page {
    const struct diff *diff;
    json_t *cells;
    size_t limit;
};

static bool add_cell(void *context, const struct cell_change *change)
{
    const struct cell_page *page = context;
    json_t *cell = cell_json(diff_layer_name(page->diff, change->layer),
                             page->diff->layers[change->layer].after, change->at);
    json_object_set_new(cell, "from", json_integer(change->before));
    json_object_set_new(cell, "to", json_integer(change->after));
    json_array_append_new(page->cells, cell);
    return json_array_size(page->cells) < page->limit;
}

const char *layer_change_name(const struct diff *diff, int layer)
{
    const struct layer_diff *pair = &diff->layers[layer];
    if (pair->before == UNMATCHED || pair->after == UNMATCHED)
        return pair->before == UNMATCHED ? "added" : "removed";
    return diff->alterations.layer_fields[layer] ? "changed" : NULL;
}

static json_t *layers_json(const struct diff *diff)
{
    json_t *list = json_array();
    for (int i = 0; i < diff->layer_count; i++) {
        const struct layer_diff *layer = &diff->layers[i];
        const char *change = layer_change_name(diff, i);
        unsigned fields = layer->after == UNMATCHED ? 0 : diff->alterations.layer_fields[i];
        const char *was = fields & LAYER_NAME ? diff->before->layers[layer->before].name : NULL;
        if (change || layer->changed)
            json_array_append_new(
                list,
                json_pack("{ss so sI so ss? so ss*}", "name", diff_layer_name(diff, i), "index",
                          index_json(layer->after), "changed", (json_int_t)layer->changed, "area",
                          area_json(layer->area), "change", change, "fields",
                          bits_json(fields, layer_field_names), "was", was));
    }
    return list;
}

const char *object_change_name(const struct object_change *change)
{
    if (!change->before || !change->after)
        return change->after ? "added" : "removed";
    return change->fields == OBJECT_PLACE ? "moved" : "changed";
}

static json_t *place_json(struct tile_pos at)
{
    return json_pack("{si si}", "x", at.x, "y", at.y);
}

static json_t *object_json(const struct diff *diff, const struct object_change *change)
{
    const struct map_object *was = change->before;
    const struct map_object *is = change->after;
    const struct map_object *object = is ? is : was;
    json_t *json =
        json_pack("{ss si so so so so so so}", "change", object_change_name(change), "id",
                  object->id, "name", json_text(object->name), "class", json_text(object->class),
                  "layer", json_text(object->layer), "tile",
                  place_json(is ? is->tile : match_place(&diff->match, object->tile)), "fields",
                  bits_json(change->fields, object_field_names), "properties",
                  property_changes_json(was ? was->properties : NULL, is ? is->properties : NULL));
    if (was && change->fields & (OBJECT_PLACE | OBJECT_SHAPE))
        json_object_set_new(json, "from", place_json(match_place(&diff->match, was->tile)));
    return json;
}

static json_t *objects_json(const struct diff *diff, int64_t offset, int64_t limit)
{
    const GArray *changes = diff->alterations.objects;
    json_t *list = json_array();
    for (int64_t i = offset; i < changes->len && i - offset < limit; i++)
        json_array_append_new(list,
                              object_json(diff, &g_array_index(changes, struct object_change, i)));
    return list;
}

static json_t *art_json(const GArray *changes)
{
    json_t *list = json_array();
    for (guint i = 0; i < changes->len; i++) {
        const struct art_change *change = &g_array_index(changes, struct art_change, i);
        json_array_append_new(list, json_pack("{ss ss so}", "change", change->change, "kind",
                                              change->kind, "name", json_text(change->name)));
    }
    return list;
}

static json_t *properties_json(const GArray *changes)
{
    json_t *list = json_array();
    for (guint i = 0; i < changes->len; i++) {
        const struct property_change *change = &g_array_index(changes, struct property_change, i);
        json_array_append_new(
            list,
            json_pack("{so so}", "layer", change->layer ? json_text(change->layer) : json_null(),
                      "properties", property_changes_json(change->before, change->after)));
    }
    return list;
}

static json_t *extent_json(const struct zone *zone)
{
    return area_json((struct tile_rect){zone->origin.x, zone->origin.y, zone->width, zone->height});
}

static json_t *size_json(const struct diff *diff)
{
    if (!(diff->alterations.kinds & ALTERS_SIZE))
        return json_null();
    return json_pack("{so so}", "from", extent_json(diff->before), "to", extent_json(diff->after));
}

static json_t *revision_json(const struct zone *zone)
{
    return json_pack("{ss sI}", "zone", zone->name, "revision", (json_int_t)zone->revision);
}

json_t *diff_json(const struct diff *diff, int64_t offset, int64_t limit)
{
    const struct alterations *alterations = &diff->alterations;
    struct cell_page page = {diff, json_array(), (size_t)limit};
    diff_visit(diff, offset, add_cell, &page);
    bool has_more = MAX(diff->changed, alterations->objects->len) - limit > offset;
    return json_pack(
        "{so so sb sI so so so sI so so so so so}", "from", revision_json(diff->before), "to",
        revision_json(diff->after), "same", diff_is_empty(diff), "changed",
        (json_int_t)diff->changed, "area", area_json(diff->area), "cells", page.cells, "layers",
        layers_json(diff), "object_count", (json_int_t)alterations->objects->len, "objects",
        objects_json(diff, offset, limit), "size", size_json(diff), "art",
        art_json(alterations->art), "properties", properties_json(alterations->properties), "next",
        has_more ? json_integer(offset + limit) : json_null());
}
