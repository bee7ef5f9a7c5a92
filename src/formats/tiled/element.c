#include "formats/tiled/element.h"

#include <math.h>
#include <string.h>

/* An element or attribute, with malloc's overhead and what the parser keeps for its name. */
enum { ITEM_BYTES = 128 };

struct element *element_new(struct element *parent, const char *name)
{
    struct element *element = g_new0(struct element, 1);
    element->name = g_strdup(name);
    if (parent) {
        *(parent->last ? &parent->last->next : &parent->first) = element;
        parent->last = element;
    }
    return element;
}

void element_empty(struct element *element)
{
    while (element->first) {
        struct element *child = element->first;
        element->first = child->next;
        element_free(child);
    }
    element->last = NULL;
    if (element->text)
        g_string_free(g_steal_pointer(&element->text), TRUE);
}

void element_free(struct element *element)
{
    if (!element)
        return;
    element_empty(element);
    for (size_t i = 0; i < 2 * element->attribute_count; i++)
        g_free(element->attributes[i]);
    g_free(element->attributes);
    g_free(element->name);
    json_decref(element->json);
    g_free(element);
}

static void append(struct element *element, const char *key, const char *value)
{
    size_t end = 2 * element->attribute_count++;
    element->attributes = g_renew(char *, element->attributes, end + 2);
    element->attributes[end] = g_strdup(key);
    element->attributes[end + 1] = g_strdup(value);
}

bool element_add(struct element *element, const char *key, const char *value, size_t *budget,
                 struct error *err)
{
    if (element->attribute_count == MAX_ATTRIBUTES)
        return fail(err, ERROR_INVALID, "a %.40s passes the limit of %d attributes", element->name,
                    MAX_ATTRIBUTES);
    if (!element_charge(budget, 1, 2 * strlen(key) + strlen(value), err))
        return false;
    append(element, key, value);
    return true;
}

static char **find_value(const struct element *element, const char *key)
{
    for (size_t i = 0; element && i < element->attribute_count; i++)
        if (strcmp(element->attributes[2 * i], key) == 0)
            return &element->attributes[2 * i + 1];
    return NULL;
}

void element_set(struct element *element, const char *key, const char *value)
{
    char **slot = find_value(element, key);
    if (!slot) {
        append(element, key, value);
        return;
    }
    g_free(*slot);
    *slot = g_strdup(value);
}

void element_set_integer(struct element *element, const char *key, int value)
{
    char text[16];
    g_snprintf(text, sizeof text, "%d", value);
    element_set(element, key, text);
}

void element_put_text(struct element *element, const char *key, const char *value)
{
    element_set(element, key, value);
    if (element->json)
        json_object_set_new(element->json, key, json_string(value));
}

void element_put_number(struct element *element, const char *key, double value)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    element_set(element, key, g_ascii_formatd(text, sizeof text, "%.15g", value));
    if (element->json)
        json_object_set_new(element->json, key,
                            value == floor(value) ? json_integer((json_int_t)value)
                                                  : json_real(value));
}

bool element_charge(size_t *budget, size_t items, size_t text, struct error *err)
{
    size_t cost = items * ITEM_BYTES + text;
    if (cost > *budget)
        return fail(err, ERROR_TOO_LARGE,
                    "the map and its tilesets need more than the limit of %zu MiB to parse",
                    MAX_ELEMENT_BYTES / MIB);
    *budget -= cost;
    return true;
}

bool element_is(const struct element *element, const char *name)
{
    return strcmp(element->name, name) == 0;
}

static struct element *first_named(struct element *sibling, const char *name)
{
    while (sibling && !element_is(sibling, name))
        sibling = sibling->next;
    return sibling;
}

struct element *element_child(const struct element *element, const char *name)
{
    return element ? first_named(element->first, name) : NULL;
}

struct element *element_next(const struct element *element)
{
    return element ? first_named(element->next, element->name) : NULL;
}

const char *element_get(const struct element *element, const char *key, const char *absent)
{
    char **slot = find_value(element, key);
    return slot && **slot ? *slot : absent;
}

static bool refuse(const char *key, const char *text, const char *wanted, struct error *err)
{
    return fail(err, ERROR_INVALID, "%s is \"%.40s\"; it must be %s", key, text, wanted);
}

static bool read_number(const struct element *element, const char *key, double min, double max,
                        bool whole, double *value, struct error *err)
{
    const char *text = element_get(element, key, NULL);
    if (!text)
        return true;
    char *end;
    double found = g_ascii_strtod(text, &end);
    if (end != text && !end[strspn(end, " ")] && found >= min && found <= max &&
        (!whole || found == floor(found))) {
        *value = found;
        return true;
    }
    char wanted[80];
    g_snprintf(wanted, sizeof wanted, "a %snumber from %.0f to %.0f", whole ? "whole " : "", min,
               max);
    return refuse(key, text, wanted, err);
}

bool element_number(const struct element *element, const char *key, double min, double max,
                    double *value, struct error *err)
{
    return read_number(element, key, min, max, false, value, err);
}

bool element_integer(const struct element *element, const char *key, int min, int max, int *value,
                     struct error *err)
{
    double found = *value;
    if (!read_number(element, key, min, max, true, &found, err))
        return false;
    *value = (int)found;
    return true;
}

bool element_require(const struct element *element, const char *key, int min, int max, int *value,
                     struct error *err)
{
    *value = min;
    if (!element_get(element, key, NULL))
        return fail(err, ERROR_INVALID, "%s is missing", key);
    return element_integer(element, key, min, max, value, err);
}

bool element_choice(const struct element *element, const char *key, const char *const *choices,
                    int *value, struct error *err)
{
    const char *text = element_get(element, key, NULL);
    if (!text)
        return true;
    for (int i = 0; choices[i]; i++) {
        if (g_ascii_strcasecmp(text, choices[i]) == 0) {
            *value = i;
            return true;
        }
    }
    g_autofree char *list = g_strjoinv(", ", (char **)choices);
    g_autofree char *wanted = g_strconcat("one of ", list, NULL);
    return refuse(key, text, wanted, err);
}

bool element_flag(const struct element *element, const char *key, bool *value, struct error *err)
{
    static const char *const choices[] = {"0", "1", "false", "true", NULL};
    int choice = *value;
    if (!element_choice(element, key, choices, &choice, err))
        return false;
    *value = choice % 2;
    return true;
}

bool element_colour(const struct element *element, const char *key, struct pixel *value,
                    struct error *err)
{
    const char *text = element_get(element, key, NULL);
    if (!text)
        return true;
    const char *digits = text + (text[0] == '#');
    size_t length = strlen(digits);
    guint64 number;
    if ((length != 3 && length != 6 && length != 8) ||
        !g_ascii_string_to_unsigned(digits, 16, 0, UINT32_MAX, &number, NULL))
        return refuse(key, text, "#RRGGBB or #AARRGGBB", err);
    if (length == 3) /* each digit stands twice */
        number = ((number & 0xf00) << 8 | (number & 0xf0) << 4 | (number & 0xf)) * 0x11;
    *value = (struct pixel){(uint8_t)(number >> 16), (uint8_t)(number >> 8), (uint8_t)number,
                            length == 8 ? (uint8_t)(number >> 24) : UINT8_MAX};
    return true;
}
