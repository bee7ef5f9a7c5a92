#include "formats/tiled/layers.h"

#include <math.h>
#include <string.h>

#define MAX_OFFSET 1e7

static bool read_offset(const struct element *element, int rules, struct point *offset,
                        struct error *err)
{
    /* Old image layers have their offset as x and y, which Tiled reads from XML alone. */
    bool old = element_is(element, "imagelayer") && !element_get(element, "offsetx", NULL) &&
               !element_get(element, "offsety", NULL) &&
               (!element->from_json || rules == FIRST_IMPORT_RULES);
    *offset = (struct point){0, 0};
    return element_number(element, old ? "x" : "offsetx", -MAX_OFFSET, MAX_OFFSET, &offset->x,
                          err) &&
           element_number(element, old ? "y" : "offsety", -MAX_OFFSET, MAX_OFFSET, &offset->y, err);
}

/* Tiled passes over a value that it cannot read. */
static void read_look(const struct flat_layer *layer, double *opacity, struct pixel *tint,
                      struct remarks *remarks)
{
    struct error problem;
    if (!element_number(layer->element, "opacity", 0, 1, opacity, &problem))
        forgive(remarks, "layer \"%.64s\": %s; it is taken as 1", layer->name, problem.message);
    if (!element_colour(layer->element, "tintcolor", tint, &problem))
        forgive(remarks, "layer \"%.64s\": %s; it is drawn without a tint", layer->name,
                problem.message);
}

/* `layer` comes with its group's values. */
static bool inherit(struct flat_layer *layer, struct element *element, int rules,
                    struct remarks *remarks, struct error *err)
{
    bool visible = true;
    double opacity = 1;
    struct pixel tint = PIXEL_WHITE;
    struct point parallax = {1, 1};
    layer->element = element;
    layer->name = element_get(element, "name", "");
    read_look(layer, &opacity, &tint, remarks);
    if (!element_flag(element, "visible", &visible, err) ||
        !read_offset(element, rules, &layer->own_offset, err) ||
        !element_number(element, "parallaxx", -MAX_OFFSET, MAX_OFFSET, &parallax.x, err) ||
        !element_number(element, "parallaxy", -MAX_OFFSET, MAX_OFFSET, &parallax.y, err))
        return fail_in(err, "layer \"%.64s\"", layer->name);
    layer->visible &= visible;
    layer->offset.x += layer->own_offset.x;
    layer->offset.y += layer->own_offset.y;
    layer->red *= tint.r / 255.0;
    layer->green *= tint.g / 255.0;
    layer->blue *= tint.b / 255.0;
    layer->opacity *= opacity * (tint.a / 255.0);
    layer->has_parallax |= parallax.x != 1 || parallax.y != 1;
    layer->has_blend_mode |= strcmp(element_get(element, "mode", "normal"), "normal") != 0;
    return true;
}

bool element_is_layer(const struct element *element)
{
    static const char *const kinds[] = {"layer", "objectgroup", "imagelayer", "group", NULL};
    return g_strv_contains(kinds, element->name);
}

static bool flatten(const struct flat_layer *group, const struct import_options *options,
                    GArray *layers, struct remarks *remarks, struct error *err)
{
    for (struct element *child = group->element->first; child; child = child->next) {
        if (!element_is_layer(child))
            continue;
        struct flat_layer layer = *group;
        if (!inherit(&layer, child, options->rules, remarks, err))
            return false;
        for (char *const *name = options->hidden; name && *name; name++)
            layer.visible &= !same_in_any_case(layer.name, *name);
        if (!element_is(child, "group"))
            g_array_append_val(layers, layer);
        else if (!flatten(&layer, options, layers, remarks, err))
            return false;
    }
    return true;
}

GArray *layers_flatten(struct element *map, const struct import_options *options,
                       struct remarks *remarks, struct error *err)
{
    g_autoptr(GArray) layers = g_array_new(FALSE, FALSE, sizeof(struct flat_layer));
    struct flat_layer all = {
        .element = map, .visible = true, .red = 1, .green = 1, .blue = 1, .opacity = 1};
    return flatten(&all, options, layers, remarks, err) ? g_steal_pointer(&layers) : NULL;
}

void layer_move(const struct flat_layer *flat, struct point by)
{
    struct element *layer = flat->element;
    struct point offset = flat->own_offset;
    element_put_number(layer, "offsetx", offset.x + by.x);
    element_put_number(layer, "offsety", offset.y + by.y);
    if (element_get(layer, "x", NULL) || element_get(layer, "y", NULL)) {
        element_put_number(layer, "x", 0);
        element_put_number(layer, "y", 0);
    }
}

bool layer_shows(const struct flat_layer *layer)
{
    return layer->visible && layer->opacity > 0;
}

struct pixel layer_tint(const struct flat_layer *layer)
{
    double alpha = layer->opacity * UINT8_MAX;
    return (struct pixel){(uint8_t)lrint(layer->red * alpha), (uint8_t)lrint(layer->green * alpha),
                          (uint8_t)lrint(layer->blue * alpha), (uint8_t)lrint(alpha)};
}
