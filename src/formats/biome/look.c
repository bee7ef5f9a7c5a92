#include "formats/biome/look.h"

#include <glib.h>
#include <string.h>

static bool read_colour(const json_t *value, const char *place, struct pixel *colour,
                        struct error *err)
{
    const char *text = json_is_string(value) ? json_string_value(value) : "";
    text += *text == '#';
    size_t length = strlen(text);
    if ((length != 3 && length != 6) || strspn(text, "0123456789abcdefABCDEF") != length)
        return json_refuse(value, place, "a colour such as \"#8a5a2b\"", err);

    uint8_t channels[3];
    size_t digits = length / 3;
    for (size_t i = 0; i < 3; i++)
        channels[i] = g_ascii_xdigit_value(text[i * digits]) * 16 +
                      g_ascii_xdigit_value(text[i * digits + digits - 1]);
    *colour = (struct pixel){channels[0], channels[1], channels[2], 255};
    return true;
}

static bool read_colours(const json_t *value, struct pixel *colours, struct error *err)
{
    static const char *const keys[INK_COUNT + 1] = {"main", "side", "accent", NULL};
    if (!json_is_object(value))
        return json_refuse(value, "colours", "an object such as {\"main\": \"#8a5a2b\"}", err);
    if (!json_expect_object(value, "colours", keys, err))
        return false;
    for (int ink = INK_MAIN; ink < INK_COUNT; ink++) {
        const json_t *colour = json_object_get(value, keys[ink]);
        g_autofree char *place = g_strconcat("colours.", keys[ink], NULL);
        if (!colour && ink != INK_MAIN)
            colours[ink] = colours[INK_MAIN];
        else if (!read_colour(colour, place, &colours[ink], err))
            return false;
    }
    return true;
}

static const char *shape_name(size_t index)
{
    return tile_shapes[index].name;
}

static const char *pattern_name(size_t index)
{
    return tile_patterns[index].name;
}

/* An absent field picks the first. */
static bool read_choice(const json_t *tile, const char *key, const char *(*name_of)(size_t),
                        size_t *index, struct error *err)
{
    const json_t *value = json_object_get(tile, key);
    const char *text = json_string_value(value);
    g_autoptr(GString) wanted = g_string_new("one of ");
    for (*index = 0; name_of(*index); ++*index) {
        if (!value || (text && g_ascii_strcasecmp(text, name_of(*index)) == 0))
            return true;
        g_string_append_printf(wanted, "%s%s", *index ? ", " : "", name_of(*index));
    }
    return json_refuse(value, key, wanted->str, err);
}

bool look_read(const json_t *tile, struct look *look, struct error *err)
{
    size_t shape;
    size_t pattern;
    if (!read_colours(json_object_get(tile, "colours"), look->colours, err) ||
        !read_choice(tile, "shape", shape_name, &shape, err) ||
        !read_choice(tile, "pattern", pattern_name, &pattern, err))
        return false;
    look->shape = &tile_shapes[shape];
    look->pattern = &tile_patterns[pattern];
    if (shape != 0 && json_object_get(tile, "pattern"))
        return fail(err, ERROR_INVALID, "only a block takes a pattern; a %s has its own",
                    look->shape->name);

    const json_t *height = json_object_get(tile, "elevation");
    int64_t elevation = look->shape->elevation;
    if (height && !json_expect_integer(height, "elevation", 0, MAX_ELEVATION, &elevation, err))
        return false;
    look->elevation = (int)elevation;
    return true;
}
