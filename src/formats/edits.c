#include "formats/edits.h"

#include <glib.h>
#include <limits.h>

#include "formats/json.h"

#define EDIT_KEYS "x", "y", "tile", "layer", "w", "h", "if_tile", "tiles", "if_tiles"

/* One edit's object, and how messages name its fields. */
struct fields {
    const json_t *object;
    const char *place; /* "edits[3]", or "" */
};

struct path {
    char text[48];
};

static struct path path_of(const struct fields *fields, const char *key)
{
    struct path path;
    g_snprintf(path.text, sizeof path.text, "%s%s%s", fields->place, *fields->place ? "." : "",
               key);
    return path;
}

static const json_t *field(const struct fields *fields, const char *key)
{
    return json_object_get(fields->object, key);
}

static bool refuse_field(const struct fields *fields, const char *key, const char *wanted,
                         struct error *err)
{
    return json_refuse(field(fields, key), path_of(fields, key).text, wanted, err);
}

/* An optional field leaves `*number` as it is. */
static bool read_number(const struct fields *fields, const char *key, bool required, int *number,
                        struct error *err)
{
    const json_t *value = field(fields, key);
    int64_t found = *number;
    /* Any int passes here, so that the zone can say what it allows. */
    if ((value || required) && !json_expect_integer(value, "", INT_MIN, INT_MAX, &found, err))
        return refuse_field(fields, key, "a whole number of tiles inside the zone", err);
    *number = (int)found;
    return true;
}

static bool read_choice(const json_t *value, struct tile_choice *choice)
{
    struct error unfit;
    int64_t code = 0;
    if (!json_is_string(value) && !json_expect_integer(value, "", 0, UINT32_MAX, &code, &unfit))
        return false;
    *choice = (struct tile_choice){true, (uint32_t)code, g_strdup(json_string_value(value))};
    return true;
}

static bool read_tile(const struct fields *fields, const char *key, struct tile_choices *choices,
                      struct error *err)
{
    *choices = (struct tile_choices){.count = 1, .list = g_new0(struct tile_choice, 1)};
    return read_choice(field(fields, key), choices->list) ||
           refuse_field(fields, key, "a tile's name or its code, a whole number", err);
}

static bool check_rows(const json_t *rows, const char *path, struct tile_rect area,
                       struct error *err)
{
    if (area.width == 0 || !json_is_array(json_array_get(rows, 0)))
        return json_refuse(rows, path, "a list of rows of tiles, such as [[1, 2], [3, null]]", err);
    if (json_array_size(rows) != (size_t)area.height)
        return fail(err, ERROR_INVALID, "%s has %zu rows, but tiles has %d", path,
                    json_array_size(rows), area.height);
    for (int y = 0; y < area.height; y++)
        if (json_array_size(json_array_get(rows, y)) != (size_t)area.width)
            return fail(err, ERROR_INVALID, "%s[%d] has %zu entries, but tiles[0] has %d", path, y,
                        json_array_size(json_array_get(rows, y)), area.width);
    return true;
}

static bool read_block(const struct fields *fields, const char *key, struct tile_rect area,
                       struct tile_choices *choices, struct error *err)
{
    const json_t *rows = field(fields, key);
    if (!check_rows(rows, path_of(fields, key).text, area, err))
        return false;
    size_t count = (size_t)area.width * area.height;
    *choices = (struct tile_choices){count, true, g_new0(struct tile_choice, count)};
    for (size_t i = 0; i < count; i++) {
        size_t y = i / area.width;
        size_t x = i % area.width;
        const json_t *value = json_array_get(json_array_get(rows, y), x);
        if (json_is_null(value) || read_choice(value, &choices->list[i]))
            continue;
        g_autofree char *path = g_strdup_printf("%s[%zu][%zu]", path_of(fields, key).text, y, x);
        return json_refuse(value, path, "a tile's name, its code, or null", err);
    }
    return true;
}

static bool refuse_both(const struct fields *fields, const char *key, const char *other,
                        struct error *err)
{
    return !field(fields, other) || !field(fields, key) ||
           fail(err, ERROR_INVALID, "%s does not go with %s", path_of(fields, key).text, other);
}

static bool read_tiles(const struct fields *fields, struct edit *edit, struct error *err)
{
    const json_t *rows = field(fields, "tiles");
    if (!rows)
        return read_number(fields, "w", false, &edit->area.width, err) &&
               read_number(fields, "h", false, &edit->area.height, err) &&
               read_tile(fields, "tile", &edit->tiles, err) &&
               refuse_both(fields, "if_tiles", "tile", err);
    edit->area.width = (int)json_array_size(json_array_get(rows, 0));
    edit->area.height = (int)json_array_size(rows);
    return refuse_both(fields, "tile", "tiles", err) && refuse_both(fields, "w", "tiles", err) &&
           refuse_both(fields, "h", "tiles", err) &&
           read_block(fields, "tiles", edit->area, &edit->tiles, err);
}

static bool read_condition(const struct fields *fields, struct edit *edit, struct error *err)
{
    if (field(fields, "if_tiles"))
        return refuse_both(fields, "if_tile", "if_tiles", err) &&
               read_block(fields, "if_tiles", edit->area, &edit->if_tiles, err);
    return !field(fields, "if_tile") || read_tile(fields, "if_tile", &edit->if_tiles, err);
}

static bool read_layer(const struct fields *fields, struct edit *edit, struct error *err)
{
    const json_t *value = field(fields, "layer");
    int64_t index = -1;
    if (value && !json_is_string(value) && !json_expect_integer(value, "", 0, INT_MAX, &index, err))
        return refuse_field(fields, "layer", "a layer's name or its index, from 0", err);
    edit->layer = g_strdup(json_string_value(value));
    edit->layer_index = (int)index;
    return true;
}

static bool read_edit(const json_t *object, const char *place, struct edit *edit, struct error *err)
{
    struct fields fields = {.object = object, .place = place};
    edit->area = (struct tile_rect){0, 0, 1, 1};
    return read_number(&fields, "x", true, &edit->area.x, err) &&
           read_number(&fields, "y", true, &edit->area.y, err) && read_tiles(&fields, edit, err) &&
           read_layer(&fields, edit, err) && read_condition(&fields, edit, err);
}

static bool read_list(const json_t *list, struct edit_batch *batch, struct error *err)
{
    static const char *const keys[] = {EDIT_KEYS, NULL};
    if (!json_is_array(list))
        return json_refuse(list, "edits", "a list", err);
    if (json_array_size(list) > MAX_EDITS)
        return fail(err, ERROR_INVALID, "the batch has %zu edits; the limit is %d edits",
                    json_array_size(list), MAX_EDITS);
    batch->count = json_array_size(list);
    batch->edits = g_new0(struct edit, batch->count);
    for (size_t i = 0; i < batch->count; i++) {
        char place[32];
        g_snprintf(place, sizeof place, "edits[%zu]", i);
        const json_t *object = json_array_get(list, i);
        if (!json_expect_object(object, place, keys, err) ||
            !read_edit(object, place, &batch->edits[i], err))
            return false;
    }
    return true;
}

bool edits_read(const json_t *document, struct edit_batch *batch, struct error *err)
{
    static const char *const batch_keys[] = {"edits", "if_revision", "if_shape", NULL};
    static const char *const bare_keys[] = {EDIT_KEYS, "if_revision", "if_shape", "edits", NULL};
    const json_t *list = json_object_get(document, "edits");
    *batch = (struct edit_batch){.bare = !list};
    if (!json_expect_object(document, "the body", list ? batch_keys : bare_keys, err))
        return false;
    const json_t *shape = json_object_get(document, "if_shape");
    if (shape && !json_is_string(shape))
        return json_refuse(shape, "if_shape", "the manifest's shape, a string", err);
    batch->if_shape = g_strdup(json_string_value(shape));
    if (list)
        return read_list(list, batch, err);
    batch->count = 1;
    batch->edits = g_new0(struct edit, 1);
    return read_edit(document, "", batch->edits, err);
}
