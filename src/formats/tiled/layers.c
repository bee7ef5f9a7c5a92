#include "formats/tiled/layers.h"

#include <math.h>
#include <string.h>

#define MAX_OFFSET 1e7

static bool read_offset(const struct element *element, struct point *offset, struct error *err)
{
    /* Old image layers have their offset as x and y. */
    bool old = element_is(element, "imagelayer") && !element_get(element, "offsetx", NULL) &&
               !element_get(element, "offsety", NULL);
    *offset = (struct point){0, 0};
    return element_number(element, old ? "x" : "offsetx", -MAX_OFFSET, MAX_OFFSET, &offset->x,
                          err) &&
           element_number(element, old ? "y" : "offsety", -MAX_OFFSET, MAX_OFFSET, &offset->y, err);
}

/* `layer` comes with its group's values. */
static bool inherit(struct flat_layer *layer, struct element *element, struct error *err)
{
    bool visible = true;
    double opacity = 1;
    struct pixel tint = PIXEL_WHITE;
    struct point offset, parallax = {1, 1};
    layer->element = element;
    layer->name = element_get(element, "name", "");
    if (!element_flag(element, "visible", &visible, err) ||
        !element_number(element, "opacity", 0, 1, &opacity, err) ||
        !element_colour(element, "tintcolor", &tint, err) || !read_offset(element, &offset, err) ||
        !element_number(element, "parallaxx", -MAX_OFFSET, MAX_OFFSET, &parallax.x, err) ||
        !element_number(element, "parallaxy", -MAX_OFFSET, MAX_OFFSET, &parallax.y, err))
        return fail_in(err, "layer \"%.64s\"", layer->name);
    layer->visible &= visible;
    layer->offset.x += offset.x;
    layer->offset.y += offset.y;
    layer->red *= tint.r / 255.0;
    layer->green *= tint.g / 255.0;
    layer->blue *= tint.b / 255.0;
    layer->opacity *= opacity * (tint.a / 255.0);
    layer->has_parallax |= parallax.x != 1 || parallax.y != 1;
    layer->has_blend_mode |= strcmp(element_get(element, "mode", "normal"), "normal") != 0;
    return true;
}

static bool flatten(const struct flat_layer *group, GArray *layers, struct error *err)
{
    static const char *const kinds[] = {"layer", "objectgroup", "imagelayer", "group", NULL};
    for (struct element *child = group->element->first; child; child = child->next) {
        if (!g_strv_contains(kinds, child->name))
            continue;
        struct flat_layer layer = *group;
        if (!inherit(&layer, child, err))
            return false;
        if (!element_is(child, "group"))
            g_array_append_val(layers, layer);
        else if (!flatten(&layer, layers, err))
            return false;
    }
    return true;
}

GArray *layers_flatten(struct element *map, struct error *err)
{
    g_autoptr(GArray) layers = g_array_new(FALSE, FALSE, sizeof(struct flat_layer));
    struct flat_layer all = {
        .element = map, .visible = true, .red = 1, .green = 1, .blue = 1, .opacity = 1};
    return flatten(&all, layers, err) ? g_steal_pointer(&layers) : NULL;
}

struct pixel layer_tint(const struct flat_layer *layer)
{
    double alpha = layer->opacity * UINT8_MAX;
    return (struct pixel){(uint8_t)lrint(layer->red * alpha), (uint8_t)lrint(layer->green * alpha),
                          (uint8_t)lrint(layer->blue * alpha), (uint8_t)lrint(alpha)};
}
