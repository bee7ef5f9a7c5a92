#include "formats/tiled/syntax.h"

#include <string.h>

#include "formats/json.h"
#include "formats/tiled/number_lists.h"

/* Where the value of the next such key starts, or NULL. */
static const char *find_key(const char *at, const char *end, const char *key)
{
    while ((at = memmem(at, (size_t)(end - at), key, strlen(key)))) {
        for (at += strlen(key); at < end && g_ascii_isspace(*at);)
            at++;
        if (at < end && *at == ':')
            return at + 1;
    }
    return NULL;
}

bool tmj_is_map(const struct bytes *content)
{
    const char *start = (const char *)content->data;
    const char *end = start + content->size;
    return find_key(start, end, "\"layers\"") &&
           (find_key(start, end, "\"orientation\"") || find_key(start, end, "\"tilesets\""));
}

struct conversion {
    const struct bytes *content;
    bool to_write_back;
    size_t *budget;
    struct error *err;
};

static bool add_attribute(const struct conversion *c, struct element *element, const char *key,
                          const json_t *value)
{
    if (!value || json_is_null(value))
        return true;
    if (json_is_array(value) || json_is_object(value))
        return element_add(element, key, json_is_array(value) ? "[...]" : "{...}", c->budget,
                           c->err);
    g_autofree char *dumped = json_is_string(value) ? NULL : json_dumps(value, JSON_ENCODE_ANY);
    return element_add(element, key, dumped ? dumped : json_string_value(value), c->budget, c->err);
}

static struct element *add_element(const struct conversion *c, struct element *parent,
                                   const char *name, json_t *object)
{
    if (!element_charge(c->budget, 1, 0, c->err))
        return NULL;
    struct element *element = element_new(parent, name);
    element->from_json = true;
    element->json = c->to_write_back ? json_incref(object) : NULL;
    return element;
}

static bool set_text(const struct conversion *c, struct element *element, const char *text,
                     size_t size)
{
    if (!element_charge(c->budget, 2, size, c->err))
        return false;
    element->text = g_string_new_len(text, (gssize)size);
    return true;
}

static bool add_cells(const struct conversion *c, struct element *holder, const json_t *data)
{
    if (!data)
        return true;
    size_t size;
    const char *numbers = number_list_text(data, c->content, &size);
    if (numbers)
        return set_text(c, holder, numbers, size);
    if (json_is_string(data))
        return set_text(c, holder, json_string_value(data), json_string_length(data));
    /* It holds something wrong, which the reader of cells will name. */
    g_autofree char *dumped = json_dumps(data, JSON_COMPACT | JSON_ENCODE_ANY);
    size_t brackets = json_is_array(data);
    return set_text(c, holder, dumped + brackets, strlen(dumped) - 2 * brackets);
}

static bool add_value(const struct conversion *c, struct element *property, json_t *value,
                      const char *type, int depth);

static bool add_property(const struct conversion *c, struct element *parent, const char *tag,
                         const char *name, json_t *value, const char *type, int depth)
{
    if (depth >= MAX_ELEMENT_DEPTH)
        return true;
    struct element *property = add_element(c, parent, tag, NULL);
    return property && (!name || element_add(property, "name", name, c->budget, c->err)) &&
           add_value(c, property, value, type, depth + 1);
}

/* {name, type, value}. */
static bool add_typed(const struct conversion *c, struct element *parent, const char *tag,
                      json_t *typed, int depth)
{
    return add_property(c, parent, tag, json_string_value(json_object_get(typed, "name")),
                        json_object_get(typed, "value"),
                        json_string_value(json_object_get(typed, "type")), depth);
}

/* A list of typed ones, or values by name: a class's members, and all before Tiled 1.2. */
static bool add_properties(const struct conversion *c, struct element *owner, json_t *all,
                           const json_t *types, int depth)
{
    struct element *list = add_element(c, owner, "properties", NULL);
    for (size_t i = 0; list && i < json_array_size(all); i++)
        if (json_is_object(json_array_get(all, i)) &&
            !add_typed(c, list, "property", json_array_get(all, i), depth))
            return false;
    for (void *at = json_object_iter(all); list && at; at = json_object_iter_next(all, at)) {
        const char *name = json_object_iter_key(at);
        if (!add_property(c, list, "property", name, json_object_iter_value(at),
                          json_string_value(json_object_get(types, name)), depth))
            return false;
    }
    return list != NULL;
}

static bool add_value(const struct conversion *c, struct element *property, json_t *value,
                      const char *type, int depth)
{
    type = json_is_object(value)    ? "class"
           : json_is_array(value)   ? "list"
           : json_is_boolean(value) ? "bool"
           : json_is_number(value)  ? "float"
                                    : type;
    if (type && !element_add(property, "type", type, c->budget, c->err))
        return false;
    if (json_is_object(value))
        return add_properties(c, property, value, NULL, depth);
    for (size_t i = 0; i < json_array_size(value); i++)
        if (json_is_object(json_array_get(value, i)) &&
            !add_typed(c, property, "item", json_array_get(value, i), depth))
            return false;
    return json_is_array(value) || add_attribute(c, property, "value", value);
}

static bool add_points(const struct conversion *c, struct element *shape, const json_t *points)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < 2 * json_array_size(points); i++) {
        char digits[G_ASCII_DTOSTR_BUF_SIZE];
        const json_t *number = json_object_get(json_array_get(points, i / 2), i % 2 ? "y" : "x");
        g_string_append(text, g_ascii_dtostr(digits, sizeof digits, json_number_value(number)));
        g_string_append_c(text, i % 2 ? ' ' : ',');
    }
    return element_add(shape, "points", text->str, c->budget, c->err);
}

static bool add_shape(const struct conversion *c, struct element *object, const char *key,
                      const json_t *value)
{
    if (json_is_false(value))
        return true;
    struct element *shape = add_element(c, object, key, NULL);
    const json_t *text = json_object_get(value, "text");
    if (shape && json_is_string(text))
        return set_text(c, shape, json_string_value(text), json_string_length(text));
    return shape && (!json_is_array(value) || add_points(c, shape, value));
}

static bool convert(const struct conversion *c, struct element *element, json_t *object, int depth);

static bool add_object(const struct conversion *c, struct element *parent, const char *name,
                       json_t *object, int depth)
{
    if (!json_is_object(object))
        return json_refuse(object, name ? name : "a layer", "an object", c->err);
    if (depth == MAX_ELEMENT_DEPTH)
        return fail(c->err, ERROR_INVALID, "the JSON is nested too deeply");
    static const char *const layer_types[] = {"tilelayer", "objectgroup", "imagelayer", "group",
                                              NULL};
    if (!name) {
        const json_t *type = json_object_get(object, "type");
        name = json_string_value(type);
        if (!name || !g_strv_contains(layer_types, name))
            return json_refuse(type, "a layer's type",
                               "tilelayer, objectgroup, imagelayer or group", c->err);
        name = strcmp(name, "tilelayer") == 0 ? "layer" : name;
    }
    struct element *element = add_element(c, parent, name, object);
    return element && convert(c, element, object, depth + 1);
}

/* A NULL name is for layers, which go by their type. */
static bool add_list(const struct conversion *c, struct element *parent, const char *name,
                     const char *key, json_t *list, int depth)
{
    if (!json_is_array(list))
        return json_refuse(list, key, "a list", c->err);
    for (size_t i = 0; i < json_array_size(list); i++)
        if (!add_object(c, parent, name, json_array_get(list, i), depth))
            return false;
    return true;
}

/* Before Tiled 1.2, tiles were an object with their ids as keys. */
static bool add_tiles_by_id(const struct conversion *c, struct element *tileset, json_t *tiles,
                            int depth)
{
    for (void *at = json_object_iter(tiles); at; at = json_object_iter_next(tiles, at)) {
        if (!add_object(c, tileset, "tile", json_object_iter_value(at), depth))
            return false;
        element_set(tileset->last, "id", json_object_iter_key(at));
    }
    return true;
}

/* Then their properties stood apart from them, by the same ids. */
static bool add_properties_by_id(const struct conversion *c, struct element *tileset,
                                 json_t *object, int depth)
{
    json_t *all = json_object_get(object, "tileproperties");
    const json_t *types = json_object_get(object, "tilepropertytypes");
    const json_t *tiles = json_object_get(object, "tiles");
    for (struct element *tile = element_child(tileset, "tile"); all && tile;
         tile = element_next(tile)) {
        const char *id = element_get(tile, "id", "");
        if (!add_properties(c, tile, json_object_get(all, id), json_object_get(types, id), depth))
            return false;
    }
    for (void *at = json_object_iter(all); at; at = json_object_iter_next(all, at)) {
        const char *id = json_object_iter_key(at);
        if (json_object_get(tiles, id) ||
            !g_ascii_string_to_unsigned(id, 10, 0, MAX_TILE_ID, NULL, NULL))
            continue;
        struct element *tile = add_element(c, tileset, "tile", NULL);
        if (!tile || !element_add(tile, "id", id, c->budget, c->err) ||
            !add_properties(c, tile, json_object_iter_value(at), json_object_get(types, id), depth))
            return false;
    }
    return true;
}

static bool add_data(const struct conversion *c, struct element *layer, json_t *object, int depth)
{
    json_t *chunks = json_object_get(object, "chunks");
    struct element *data = add_element(c, layer, "data", object);
    return data && add_attribute(c, data, "encoding", json_object_get(object, "encoding")) &&
           add_attribute(c, data, "compression", json_object_get(object, "compression")) &&
           add_cells(c, data, json_object_get(object, "data")) &&
           (!chunks || add_list(c, data, "chunk", "chunks", chunks, depth));
}

static bool add_member(const struct conversion *c, struct element *element, json_t *object,
                       const char *key, int depth)
{
    static const struct {
        const char *key, *wrapper, *name;
    } lists[] = {
        {"layers", NULL, NULL},      {"tilesets", NULL, "tileset"},       {"tiles", NULL, "tile"},
        {"objects", NULL, "object"}, {"animation", "animation", "frame"},
    };
    static const char *const single_objects[] = {"tileoffset", "tileset", "object", NULL};
    static const char *const optional_objects[] = {"objectgroup", "grid", NULL};
    static const char *const shapes[] = {"ellipse", "point", "polygon", "polyline", "text", NULL};

    json_t *value = json_object_get(object, key);
    if (json_is_null(value))
        return true;
    if (strcmp(key, "properties") == 0)
        return add_properties(c, element, value, json_object_get(object, "propertytypes"), depth);
    if (element_is(element, "object") && g_strv_contains(shapes, key))
        return add_shape(c, element, key, value);
    if (strcmp(key, "data") == 0)
        return !element_is(element, "chunk") || add_cells(c, element, value);
    if (strcmp(key, "tiles") == 0 && json_is_object(value))
        return add_tiles_by_id(c, element, value, depth);
    if (strcmp(key, "image") == 0) {
        struct element *image = add_element(c, element, "image", object);
        return image && add_attribute(c, image, "source", value) &&
               add_attribute(c, image, "trans", json_object_get(object, "transparentcolor"));
    }
    if (g_strv_contains(single_objects, key) ||
        (json_is_object(value) && g_strv_contains(optional_objects, key)))
        return add_object(c, element, key, value, depth);
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        if (strcmp(key, lists[i].key) != 0)
            continue;
        if (lists[i].wrapper)
            element = add_element(c, element, lists[i].wrapper, NULL);
        return element && add_list(c, element, lists[i].name, key, value, depth);
    }
    return add_attribute(c, element, key, value);
}

static bool convert(const struct conversion *c, struct element *element, json_t *object, int depth)
{
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at))
        if (!add_member(c, element, object, json_object_iter_key(at), depth))
            return false;
    if (element_is(element, "tileset"))
        return add_properties_by_id(c, element, object, depth);
    return !element_is(element, "layer") || add_data(c, element, object, depth);
}

struct element *tmj_parse(const struct bytes *content, bool to_write_back, size_t *budget,
                          struct error *err)
{
    json_t *object = number_lists_parse(content, budget, err);
    if (!object)
        return NULL;
    const char *name = json_object_get(object, "layers")   ? "map"
                       : json_object_get(object, "object") ? "template"
                                                           : "tileset";
    struct conversion conversion = {content, to_write_back, budget, err};
    struct element holder = {0};
    if (!add_object(&conversion, &holder, name, object, 0))
        element_empty(&holder);
    json_decref(object);
    return holder.first;
}
