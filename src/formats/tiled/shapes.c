#include "formats/tiled/shapes.h"

#include <math.h>
#include <string.h>

#define MAX_MAGNITUDE 1e13

enum { ELLIPSE_POINTS = 32, MAX_POINTS = 1 << 16 };

static bool read_number(const struct element *element, const char *key, double *value,
                        struct error *err)
{
    return element_number(element, key, -MAX_MAGNITUDE, MAX_MAGNITUDE, value, err);
}

static bool read_fields(const struct element *element, struct object *object, struct error *err)
{
    return read_number(element, "x", &object->at.x, err) &&
           read_number(element, "y", &object->at.y, err) &&
           read_number(element, "width", &object->size.x, err) &&
           read_number(element, "height", &object->size.y, err) &&
           read_number(element, "rotation", &object->rotation, err) &&
           element_number(element, "opacity", 0, 1, &object->opacity, err) &&
           element_flag(element, "visible", &object->visible, err);
}

bool object_read(struct object *object, const struct element *element,
                 const struct element *template, struct error *err)
{
    *object =
        (struct object){.element = element, .template = template, .opacity = 1, .visible = true};
    return read_fields(template, object, err) && read_fields(element, object, err);
}

/* The element that says what shape it is, or NULL for a rectangle. */
static const struct element *shape_element(const struct element *object)
{
    static const char *const shapes[] = {"ellipse", "point", "polygon", "polyline", "text", NULL};
    const struct element *child = object ? object->first : NULL;
    while (child && !g_strv_contains(shapes, child->name))
        child = child->next;
    return child;
}

static void add_point(GArray *points, double x, double y)
{
    g_array_append_val(points, ((struct point){x, y}));
}

/* "X,Y X,Y ...", as far as it is that. */
static void add_listed_points(GArray *points, const char *text)
{
    while (points->len < MAX_POINTS) {
        char *comma, *end;
        double x = g_ascii_strtod(text, &comma);
        if (comma == text || *comma != ',')
            return;
        double y = g_ascii_strtod(comma + 1, &end);
        if (end == comma + 1 || !(fabs(x) <= MAX_MAGNITUDE && fabs(y) <= MAX_MAGNITUDE))
            return;
        add_point(points, x, y);
        text = end;
    }
}

/* From the object's place. */
static GArray *points_of(const struct object *object, const char *shape, const char *listed)
{
    GArray *points = g_array_new(FALSE, FALSE, sizeof(struct point));
    struct point size = object->size, corner = object->corner;
    if (g_str_has_prefix(shape, "poly")) {
        add_listed_points(points, listed);
    } else if (strcmp(shape, "ellipse") == 0) {
        for (int i = 0; i < ELLIPSE_POINTS; i++)
            add_point(points, (1 + cos(2 * G_PI * i / ELLIPSE_POINTS)) * size.x / 2,
                      (1 + sin(2 * G_PI * i / ELLIPSE_POINTS)) * size.y / 2);
    } else if (strcmp(shape, "point") != 0) {
        for (int i = 0; i < 4; i++)
            add_point(points, corner.x + (i == 1 || i == 2) * size.x, corner.y + (i >= 2) * size.y);
    }
    if (points->len == 0)
        add_point(points, 0, 0);
    return points;
}

/* Adding 0 turns -0 into 0. */
static double to_thousandths(double value)
{
    return round(value * 1000) / 1000 + 0.0;
}

void object_outline(const struct object *object, struct affine slant, struct affine placing,
                    struct map_object *outline)
{
    const struct element *shape = shape_element(object->element);
    shape = object->cell ? NULL : shape ? shape : shape_element(object->template);
    struct error unused;
    element_integer(object->element, "id", 0, G_MAXINT, &outline->id, &unused);
    outline->name = element_get(object->element, "name", element_get(object->template, "name", ""));
    outline->shape = shape ? shape->name : object->cell ? "tile" : "rectangle";
    if (shape && element_is(shape, "text"))
        outline->text = shape->text ? shape->text->str : "";
    outline->closed = strcmp(outline->shape, "polyline") != 0;

    /* Pictures and text stand upright; other shapes lie on the ground. */
    struct point at = affine_apply(&slant, object->at.x, object->at.y);
    struct affine own = object->cell || outline->text
                            ? affine_scale(1, 1)
                            : (struct affine){slant.across, slant.down, {0, 0}};
    own = affine_then(affine_then(own, affine_turn(object->rotation)), affine_move(at.x, at.y));
    own = affine_then(own, placing);

    g_autoptr(GArray) points = points_of(object, outline->shape, element_get(shape, "points", ""));
    outline->point_count = (int)points->len;
    outline->points = g_new(struct point, points->len);
    for (guint i = 0; i < points->len; i++) {
        struct point point = g_array_index(points, struct point, i);
        point = affine_apply(&own, point.x, point.y);
        outline->points[i] = (struct point){to_thousandths(point.x), to_thousandths(point.y)};
    }
}
