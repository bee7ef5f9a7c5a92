#include "formats/tiled/properties.h"

#include <math.h>
#include <string.h>

#include "formats/json.h"

static void add_properties(json_t *object, const struct element *owner);

static json_t *value_of(const struct element *property)
{
    const char *type = element_get(property, "type", "string");
    if (strcmp(type, "class") == 0) {
        json_t *members = json_object();
        add_properties(members, property);
        return members;
    }
    if (strcmp(type, "list") == 0) {
        json_t *items = json_array();
        for (const struct element *at = element_child(property, "item"); at; at = element_next(at))
            json_array_append_new(items, value_of(at));
        return items;
    }

    struct error unused;
    bool flag = false;
    double number = 0;
    if (strcmp(type, "bool") == 0 && element_flag(property, "value", &flag, &unused))
        return json_boolean(flag);
    if (g_strv_contains((const char *const[]){"int", "float", "object", NULL}, type) &&
        element_number(property, "value", -G_MAXDOUBLE, G_MAXDOUBLE, &number, &unused))
        return number == floor(number) && fabs(number) <= 0x1p53 ? json_integer((json_int_t)number)
                                                                 : json_real(number);
    /* Text of several lines stands between the tags. */
    return json_text(element_get(property, "value", property->text ? property->text->str : ""));
}

static void add_properties(json_t *object, const struct element *owner)
{
    for (const struct element *list = element_child(owner, "properties"); list;
         list = element_next(list)) {
        for (const struct element *at = element_child(list, "property"); at;
             at = element_next(at)) {
            const char *name = element_get(at, "name", "");
            json_auto_t *value = value_of(at);
            /* Of a class, only the members that differ are written. */
            json_t *old = json_object_get(object, name);
            if (json_is_object(old) && json_is_object(value))
                json_object_update_recursive(old, value);
            else
                json_object_set(object, name, value);
        }
    }
}

char *properties_text(const char *inherited, const struct element *template,
                      const struct element *owner)
{
    if (!element_child(template, "properties") && !element_child(owner, "properties"))
        return g_strdup(inherited ? inherited : "{}");
    json_auto_t *object = inherited ? json_loads(inherited, 0, NULL) : json_object();
    add_properties(object, template);
    add_properties(object, owner);
    char *text = json_dumps(object, JSON_COMPACT | JSON_SORT_KEYS | JSON_REAL_PRECISION(15));
    return text ? text : g_strdup("{}");
}

const char *class_of(const struct element *element, const char *absent)
{
    return element_get(element, "class", element_get(element, "type", absent));
}
