/* Straight to text: as a tree, the points of a large map would take ten times the memory. */
#include "formats/annotations_json.h"

#include "formats/json.h"

static void append_text(GString *out, const char *before, const char *text)
{
    json_auto_t *value = json_text(text);
    g_autofree char *quoted = json_dumps(value, JSON_ENCODE_ANY);
    g_string_append(g_string_append(out, before), quoted);
}

static void append_number(GString *out, const char *before, double number)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_append(g_string_append(out, before),
                    g_ascii_formatd(digits, sizeof digits, "%.12g", number));
}

void append_class_and_properties(GString *out, const char *class, const char *properties)
{
    append_text(out, "\"class\":", class);
    g_string_append(g_string_append(out, ",\"properties\":"), properties);
}

void append_shape(GString *out, const struct map_object *object)
{
    append_number(out, "\"id\":", object->id);
    append_text(out, ",\"name\":", object->name);
    append_text(out, ",\"shape\":", object->shape);
    if (object->text)
        append_text(out, ",\"text\":", object->text);
    g_string_append(out, ",\"points\":[");
    for (int i = 0; i < object->point_count; i++) {
        append_number(out, i ? ",{\"x\":" : "{\"x\":", object->points[i].x);
        append_number(out, ",\"y\":", object->points[i].y);
        g_string_append_c(out, '}');
    }
    g_string_append(out, "],");
    append_class_and_properties(out, object->class, object->properties);
}

static void append_object(GString *out, const struct map_object *object)
{
    append_shape(out, object);
    append_text(out, ",\"layer\":", object->layer);
    if (object->cell)
        append_number(out, ",\"gid\":", object->cell);
    g_string_append_printf(out, ",\"visible\":%s,\"tile\":{\"x\":%d,\"y\":%d}",
                           object->visible ? "true" : "false", object->tile.x, object->tile.y);
}

struct bytes *annotations_json(const struct zone *zone)
{
    static const struct bytes no_tiles = {.data = (const uint8_t *)"{}", .size = 2};
    static const struct annotations none = {.properties = "{}", .tiles = &no_tiles};
    const struct annotations *all = zone->annotations ? zone->annotations : &none;

    GString *out = g_string_new("{\"objects\":[");
    for (size_t i = 0; i < all->object_count; i++) {
        append_object(g_string_append(out, i ? ",{" : "{"), &all->objects[i]);
        g_string_append_c(out, '}');
    }
    g_string_append_printf(out, "],\"properties\":%s,\"layers\":[", all->properties);
    for (size_t i = 0; i < all->layer_count; i++) {
        const struct layer_note *layer = &all->layers[i];
        append_text(out, i ? ",{\"name\":" : "{\"name\":", layer->name);
        append_class_and_properties(g_string_append_c(out, ','), layer->class, layer->properties);
        g_string_append_c(out, '}');
    }
    g_string_append(out, "],\"tiles\":");
    g_string_append_len(out, (const char *)all->tiles->data, (gssize)all->tiles->size);
    return bytes_take_string(g_string_append_c(out, '}'));
}
