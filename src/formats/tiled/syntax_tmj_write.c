#include <stdlib.h>
#include <string.h>

#include "formats/json.h"
#include "formats/tiled/number_lists.h"
#include "formats/tiled/syntax.h"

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

/* `lists` is NULL if the cells are base64. */
static void put_cells(const struct element *holder, GString *lists, json_t *object)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (const char *at = holder->text->str; *at; at++)
        if (*at != '\n')
            g_string_append_c(text, *at);
    json_object_set_new(object, "data",
                        lists ? number_list_new(lists, text->str)
                              : json_stringn_nocheck(text->str, text->len));
}

static void put_layer(const struct element *layer, GString *lists)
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
        put_cells(data, as_list ? lists : NULL, layer->json);
        return;
    }
    json_t *chunks = json_array();
    for (const struct element *chunk = data->first; chunk; chunk = chunk->next) {
        json_t *object = json_object();
        put_cells(chunk, as_list ? lists : NULL, object);
        put_area(chunk, object);
        json_array_append_new(chunks, object);
    }
    json_object_set_new(layer->json, "chunks", chunks);
}

static void put_back(const struct element *element, GString *lists)
{
    if (element_is(element, "layer"))
        put_layer(element, lists);
    else if (element_is(element, "image"))
        put_text(element, "source", "image");
    else if (element_is(element, "tileset"))
        put_text(element, "source", "source");
    else if (element_is(element, "object"))
        put_text(element, "template", "template");
    for (const struct element *child = element->first; child; child = child->next)
        put_back(child, lists);
}

struct bytes *tmj_write(const struct element *root, const struct bytes *original)
{
    g_autoptr(GString) lists =
        g_string_new_len((const char *)original->data, (gssize)original->size);
    put_back(root, lists);
    return number_lists_dump(root->json, lists);
}
