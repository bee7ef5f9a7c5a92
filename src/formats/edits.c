#include "formats/edits.h"

#include <glib.h>
#include <limits.h>

#include "formats/json.h"

/* One edit's object, and how messages name its fields. */
struct fields {
    const json_t *object;
    const char *place; /* "edits[3]", or "" */
    char path[48];
};

static const json_t *field(struct fields *fields, const char *key)
{
    g_snprintf(fields->path, sizeof fields->path, "%s%s%s", fields->place,
               *fields->place ? "." : "", key);
    return json_object_get(fields->object, key);
}

/* An optional field leaves `*number` as it is. */
static bool read_number(struct fields *fields, const char *key, bool required, int *number,
                        struct error *err)
{
    const json_t *value = field(fields, key);
    int64_t found = *number;
    /* Any int passes here, so that the zone can say what it allows. */
    if ((value || required) && !json_expect_integer(value, "", INT_MIN, INT_MAX, &found, err))
        return json_refuse(value, fields->path, "a whole number of tiles inside the zone", err);
    *number = (int)found;
    return true;
}

static bool read_tile(struct fields *fields, const char *key, struct tile_choice *choice,
                      struct error *err)
{
    const json_t *value = field(fields, key);
    int64_t code = 0;
    if (!json_is_string(value) && !json_expect_integer(value, "", 0, UINT32_MAX, &code, err))
        return json_refuse(value, fields->path, "a tile's name or its code, a whole number", err);
    *choice = (struct tile_choice){g_strdup(json_string_value(value)), (uint32_t)code};
    return true;
}

static bool read_layer(struct fields *fields, struct edit *edit, struct error *err)
{
    const json_t *value = field(fields, "layer");
    int64_t index = -1;
    if (value && !json_is_string(value) && !json_expect_integer(value, "", 0, INT_MAX, &index, err))
        return json_refuse(value, fields->path, "a layer's name or its index, from 0", err);
    edit->layer = g_strdup(json_string_value(value));
    edit->layer_index = (int)index;
    return true;
}

static bool read_edit(const json_t *object, const char *place, struct edit *edit, struct error *err)
{
    struct fields fields = {.object = object, .place = place};
    edit->area = (struct tile_rect){0, 0, 1, 1};
    edit->conditional = json_object_get(object, "if_tile") != NULL;
    return read_number(&fields, "x", true, &edit->area.x, err) &&
           read_number(&fields, "y", true, &edit->area.y, err) &&
           read_number(&fields, "w", false, &edit->area.width, err) &&
           read_number(&fields, "h", false, &edit->area.height, err) &&
           read_tile(&fields, "tile", &edit->tile, err) && read_layer(&fields, edit, err) &&
           (!edit->conditional || read_tile(&fields, "if_tile", &edit->if_tile, err));
}

static bool read_list(const json_t *list, struct edit_batch *batch, struct error *err)
{
    static const char *const keys[] = {"x", "y", "tile", "layer", "w", "h", "if_tile", NULL};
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

bool edits_read_condition(const json_t *document, int64_t *if_revision, struct error *err)
{
    const json_t *value = json_object_get(document, "if_revision");
    *if_revision = -1;
    return !value || json_expect_integer(value, "if_revision", 0, INT64_MAX, if_revision, err);
}

bool edits_read(const json_t *document, struct edit_batch *batch, struct error *err)
{
    static const char *const batch_keys[] = {"edits", "if_revision", NULL};
    static const char *const bare_keys[] = {"x", "y",       "tile",        "layer", "w",
                                            "h", "if_tile", "if_revision", "edits", NULL};
    const json_t *list = json_object_get(document, "edits");
    *batch = (struct edit_batch){.bare = !list};
    if (!json_expect_object(document, "the body", list ? batch_keys : bare_keys, err) ||
        !edits_read_condition(document, &batch->if_revision, err))
        return false;
    if (list)
        return read_list(list, batch, err);
    batch->count = 1;
    batch->edits = g_new0(struct edit, 1);
    return read_edit(document, "", batch->edits, err);
}
