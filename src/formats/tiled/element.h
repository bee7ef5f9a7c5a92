/* A Tiled file as a tree, in the shape of its XML syntax whichever syntax it was written in. */
#ifndef ISOBAKE_FORMATS_TILED_ELEMENT_H
#define ISOBAKE_FORMATS_TILED_ELEMENT_H

#include <glib.h>
#include <jansson.h>

#include "base/error.h"
#include "world/image.h"
#include "world/limits.h"

/* For all the trees of one map. Parsers count down from it. */
#define MAX_ELEMENT_BYTES (96 * MIB)

enum { MAX_ELEMENT_DEPTH = 64, MAX_ATTRIBUTES = 128 };

struct element {
    char *name;
    char **attributes; /* key, value, key, value... */
    size_t attribute_count;
    GString *text;    /* NULL if there is none */
    bool lists_tiles; /* its text was made from <tile> elements */
    bool from_json;
    struct element *first, *last, *next;
    json_t *json; /* the object that it stands for, if it is to be written back as JSON */
};

/* Added as the last child of `parent`, which may be NULL. */
struct element *element_new(struct element *parent, const char *name);
/* With its children. Accepts NULL. */
void element_free(struct element *element);
/* Frees its children and its text. */
void element_empty(struct element *element);

/* For parsers: a key that it does not have yet, charged to the budget. */
bool element_add(struct element *element, const char *key, const char *value, size_t *budget,
                 struct error *err);
void element_set(struct element *element, const char *key, const char *value);
void element_set_integer(struct element *element, const char *key, int value);
/* These two also change the JSON that it stands for. */
void element_put_text(struct element *element, const char *key, const char *value);
void element_put_number(struct element *element, const char *key, double value);

/* Takes the memory of `items` elements or attributes and `text` bytes out of the budget. */
bool element_charge(size_t *budget, size_t items, size_t text, struct error *err);

bool element_is(const struct element *element, const char *name);
/* The first child of that name, and the next sibling of the same name. NULL for none, or of NULL.
 */
struct element *element_child(const struct element *element, const char *name);
struct element *element_next(const struct element *element);
/* `absent` if the attribute is missing or empty, or the element is NULL. */
const char *element_get(const struct element *element, const char *key, const char *absent);

/* These leave `*value` as it is if the attribute is absent. The error names the key and value. */
bool element_integer(const struct element *element, const char *key, int min, int max, int *value,
                     struct error *err);
bool element_number(const struct element *element, const char *key, double min, double max,
                    double *value, struct error *err);
bool element_flag(const struct element *element, const char *key, bool *value, struct error *err);
/* #RRGGBB or #AARRGGBB; the result is not premultiplied. */
bool element_colour(const struct element *element, const char *key, struct pixel *value,
                    struct error *err);
/* The index of the value in a NULL-ended list. */
bool element_choice(const struct element *element, const char *key, const char *const *choices,
                    int *value, struct error *err);
/* Like element_integer(), but fails if it is absent. */
bool element_require(const struct element *element, const char *key, int min, int max, int *value,
                     struct error *err);

#endif
