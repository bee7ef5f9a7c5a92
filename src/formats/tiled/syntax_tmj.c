#include "formats/tiled/syntax.h"

#include <stdlib.h>
#include <string.h>

#include "formats/json.h"

/* As a list of Jansson's, a cell would take some 50 bytes. So a list of cells passes through
 * Jansson as one string, which starts with this mark. */
#define CELLS_MARK "\x7f"
#define DATA_KEY "\"data\""

static const char *skip(const char *at, const char *end, const char *characters)
{
    while (at < end && *at && strchr(characters, *at))
        at++;
    return at;
}

/* Where the value of the next such key starts, or NULL. */
static const char *find_key(const char *at, const char *end, const char *key)
{
    while ((at = memmem(at, (size_t)(end - at), key, strlen(key)))) {
        at = skip(at + strlen(key), end, " \t\r\n");
        if (at < end && *at == ':')
            return skip(at + 1, end, " \t\r\n");
    }
    return NULL;
}

/* Its line ends move behind the string, so that errors further on name the right line. */
static void quote_list(GString *out, const char *at, const char *end)
{
    size_t lines = 0;
    g_string_append(out, "\"" CELLS_MARK);
    for (; at < end; at++) {
        lines += *at == '\n';
        if (!g_ascii_isspace(*at))
            g_string_append_c(out, *at);
        else if (g_ascii_isdigit(at[-1]))
            g_string_append_c(out, ' ');
    }
    g_string_append_c(out, '"');
    while (lines--)
        g_string_append_c(out, '\n');
}

static json_t *parse_with_cells_quoted(const struct bytes *content, struct error *err)
{
    const char *copied = (const char *)content->data;
    const char *end = copied + content->size;
    g_autoptr(GString) text = g_string_new(NULL);
    for (const char *at = copied; (at = find_key(at, end, DATA_KEY)) && at < end;) {
        const char *close = *at == '[' ? skip(at + 1, end, "0123456789, \t\r\n") : end;
        if (close == end || *close != ']')
            continue;
        g_string_append_len(text, copied, at - copied);
        quote_list(text, at + 1, close);
        copied = at = close + 1;
    }
    g_string_append_len(text, copied, end - copied);
    return json_parse(text->str, text->len, err);
}

/* The reverse, in place: the quotes become brackets. */
static void unquote_cells(char *text, size_t size)
{
    static const char start[] = "\"" CELLS_MARK;
    const char *end = text + size;
    for (char *at = text; (at = (char *)find_key(at, end, DATA_KEY));) {
        if (strncmp(at, start, strlen(start)) != 0)
            continue;
        char *close = (char *)skip(at + strlen(start), end, "0123456789, ");
        if (*close != '"')
            continue;
        at[0] = '[';
        at[1] = ' ';
        *close = ']';
    }
}

bool tmj_is_map(const struct bytes *content)
{
    const char *start = (const char *)content->data;
    const char *end = start + content->size;
    return find_key(start, end, "\"layers\"") &&
           (find_key(start, end, "\"orientation\"") || find_key(start, end, "\"tilesets\""));
}

struct conversion {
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
    element->json = c->to_write_back ? json_incref(object) : NULL;
    return element;
}

static bool add_cells(const struct conversion *c, struct element *holder, const json_t *data)
{
    if (!data)
        return true;
    /* A list that was not quoted holds something wrong, which the reader of cells will name. */
    g_autofree char *dumped =
        json_is_string(data) ? NULL : json_dumps(data, JSON_COMPACT | JSON_ENCODE_ANY);
    const char *text = dumped ? dumped : json_string_value(data);
    text += json_is_array(data) || text[0] == CELLS_MARK[0];
    size_t size = strlen(text) - json_is_array(data);
    if (!element_charge(c->budget, 2, size, c->err))
        return false;
    holder->text = g_string_new_len(text, (gssize)size);
    return true;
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
        {"layers", NULL, NULL},
        {"tilesets", NULL, "tileset"},
        {"tiles", NULL, "tile"},
        {"objects", NULL, "object"},
        {"animation", "animation", "frame"},
        {"properties", "properties", "property"},
    };
    static const char *const single_objects[] = {"tileoffset", "tileset", "object", NULL};

    json_t *value = json_object_get(object, key);
    if (json_is_null(value) || (strcmp(key, "properties") == 0 && !json_is_array(value)))
        return true;
    if (strcmp(key, "data") == 0)
        return !element_is(element, "chunk") || add_cells(c, element, value);
    if (strcmp(key, "tiles") == 0 && json_is_object(value))
        return add_tiles_by_id(c, element, value, depth);
    if (strcmp(key, "image") == 0) {
        struct element *image = add_element(c, element, "image", object);
        return image && add_attribute(c, image, "source", value) &&
               add_attribute(c, image, "trans", json_object_get(object, "transparentcolor"));
    }
    if (g_strv_contains(single_objects, key))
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
    return !element_is(element, "layer") || add_data(c, element, object, depth);
}

struct element *tmj_parse(const struct bytes *content, bool to_write_back, size_t *budget,
                          struct error *err)
{
    json_t *object = parse_with_cells_quoted(content, err);
    if (!object)
        return NULL;
    const char *name = json_object_get(object, "layers")   ? "map"
                       : json_object_get(object, "object") ? "template"
                                                           : "tileset";
    struct conversion conversion = {to_write_back, budget, err};
    struct element holder = {0};
    if (!add_object(&conversion, &holder, name, object, 0))
        element_empty(&holder);
    json_decref(object);
    return holder.first;
}

static void put_text(const struct element *element, const char *key, const char *json_key)
{
    const char *value = element_get(element, key, NULL);
    if (value)
        json_object_set_new(element->json, json_key, json_text(value));
}

static void put_area(const struct element *element, json_t *object)
{
    static const char *const keys[] = {"x", "y", "width", "height"};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        json_object_set_new(object, keys[i],
                            json_integer(strtol(element_get(element, keys[i], "0"), NULL, 10)));
}

static void put_cells(const struct element *holder, bool as_list, json_t *object)
{
    g_autoptr(GString) text = g_string_new(as_list ? CELLS_MARK : NULL);
    for (const char *at = holder->text->str; *at; at++)
        if (*at != '\n')
            g_string_append_c(text, *at);
    json_object_set_new(object, "data", json_stringn_nocheck(text->str, text->len));
}

static void put_layer(const struct element *layer)
{
    const struct element *data = element_child(layer, "data");
    bool as_list = strcmp(element_get(data, "encoding", "csv"), "csv") == 0;
    if (!as_list) {
        put_text(data, "encoding", "encoding");
        put_text(data, "compression", "compression");
    }
    put_area(layer, layer->json);
    json_object_del(layer->json, data->text ? "chunks" : "data");
    if (data->text) {
        put_cells(data, as_list, layer->json);
        return;
    }
    json_t *chunks = json_array();
    for (const struct element *chunk = data->first; chunk; chunk = chunk->next) {
        json_t *object = json_object();
        put_cells(chunk, as_list, object);
        put_area(chunk, object);
        json_array_append_new(chunks, object);
    }
    json_object_set_new(layer->json, "chunks", chunks);
}

static void put_back(const struct element *element)
{
    if (element_is(element, "layer"))
        put_layer(element);
    else if (element_is(element, "image"))
        put_text(element, "source", "image");
    else if (element_is(element, "tileset"))
        put_text(element, "source", "source");
    else if (element_is(element, "object"))
        put_text(element, "template", "template");
    for (const struct element *child = element->first; child; child = child->next)
        put_back(child);
}

struct bytes *tmj_write(const struct element *root)
{
    put_back(root);
    char *text = json_dumps(root->json, JSON_INDENT(1) | JSON_REAL_PRECISION(15));
    size_t size = strlen(text);
    unquote_cells(text, size);
    return bytes_take(text, size);
}
