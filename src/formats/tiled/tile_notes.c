#include "formats/tiled/tile_notes.h"

#include <string.h>

#include "formats/annotations_json.h"
#include "formats/tiled/placing.h"
#include "formats/tiled/properties.h"
#include "formats/tiled/shapes.h"

enum { MAX_TILE_NAME = 64, MAX_GRID_SIDE = 1 << 20 };

static const char *name_of(const struct element *tile)
{
    const struct element *property = element_child(element_child(tile, "properties"), "property");
    while (property && g_ascii_strcasecmp(element_get(property, "name", ""), "name") != 0)
        property = element_next(property);
    return element_get(property, "value", class_of(tile, NULL));
}

/* From a collision shape's place to the tile's pixels. */
static struct affine slant_of(const struct element *grid, const struct tileset_tile *tile)
{
    struct error unused;
    int width, height;
    if (strcmp(element_get(grid, "orientation", ""), "isometric") != 0 ||
        !element_require(grid, "width", 1, MAX_GRID_SIDE, &width, &unused) ||
        !element_require(grid, "height", 1, MAX_GRID_SIDE, &height, &unused))
        return affine_scale(1, 1);
    return affine_then(isometric_slant((struct point){width, height}, width / 2.0),
                       affine_move(0, tile->part.height - height));
}

static void append_shapes(GString *out, const struct element *group, struct affine slant,
                          struct affine placing, size_t room)
{
    const char *separator = "{";
    for (const struct element *at = element_child(group, "object"); at && out->len < room;
         at = element_next(at)) {
        struct error unused;
        struct object object;
        if (!object_read(&object, at, NULL, &unused))
            continue;
        g_autofree char *properties = properties_text(NULL, NULL, at);
        struct map_object shape = {.class = class_of(at, ""), .properties = properties};
        object_outline(&object, slant, placing, &shape);
        append_shape(g_string_append(out, separator), &shape);
        g_string_append_c(out, '}');
        g_free(shape.points);
        separator = ",{";
    }
}

struct tile_notes *tile_notes_read(const struct element *element, const struct element *grid,
                                   const struct tileset_tile *tile, const struct map_frame *frame,
                                   size_t *bytes)
{
    struct tile_notes *notes = g_new0(struct tile_notes, 1);
    notes->name = g_strndup(name_of(element), MAX_TILE_NAME);
    notes->class = g_strdup(class_of(element, NULL));
    notes->properties = properties_text(NULL, NULL, element);
    *bytes += sizeof *notes + MAX_TILE_NAME;

    const struct element *group = tile->image ? element_child(element, "objectgroup") : NULL;
    if (!notes->class && strcmp(notes->properties, "{}") == 0 && !element_child(group, "object"))
        return notes;
    GString *json = g_string_new("{");
    append_class_and_properties(json, notes->class ? notes->class : "", notes->properties);
    *bytes += json->len;
    g_string_append(json, ",\"shapes\":[");
    if (group && *bytes < MAX_ANNOTATION_BYTES)
        append_shapes(json, group, slant_of(grid, tile), tile_on_grid(frame, tile, tile, 0),
                      MAX_ANNOTATION_BYTES - *bytes);
    *bytes += g_string_append(json, "]}")->len;
    notes->json = g_strdup(json->str);
    g_string_free(json, TRUE);
    return notes;
}

void tile_notes_free(struct tile_notes *notes)
{
    if (!notes)
        return;
    g_free(notes->name);
    g_free(notes->class);
    g_free(notes->properties);
    g_free(notes->json);
    g_free(notes->frames);
    g_free(notes);
}
