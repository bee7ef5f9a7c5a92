/* What differs between two zones beside their cells. New art for a biome does not count: a biome
 * has no history, so all revisions are drawn with the same. */
#ifndef ISOBAKE_WORLD_ALTERATIONS_H
#define ISOBAKE_WORLD_ALTERATIONS_H

#include "world/match.h"

/* Each enum gives bits, and the NULL-ended list under it has their names. */
enum {
    ALTERS_SIZE = 1 << 0,
    ALTERS_LAYERS = 1 << 1,
    ALTERS_OBJECTS = 1 << 2,
    ALTERS_ART = 1 << 3,
    ALTERS_PROPERTIES = 1 << 4,
};

extern const char *const alteration_names[];

enum {
    LAYER_NAME = 1 << 0,
    LAYER_VISIBLE = 1 << 1,
    LAYER_OFFSET = 1 << 2,
    LAYER_TINT = 1 << 3,
    LAYER_ORDER = 1 << 4,
    LAYER_IMAGE = 1 << 5,
    LAYER_OPACITY = 1 << 6,
};

extern const char *const layer_field_names[];

enum {
    OBJECT_PLACE = 1 << 0,
    OBJECT_SHAPE = 1 << 1,
    OBJECT_NAME = 1 << 2,
    OBJECT_CLASS = 1 << 3,
    OBJECT_LAYER = 1 << 4,
    OBJECT_TILE = 1 << 5,
    OBJECT_TEXT = 1 << 6,
    OBJECT_VISIBLE = 1 << 7,
    OBJECT_PROPERTIES = 1 << 8,
};

extern const char *const object_field_names[];

struct object_change {
    const struct map_object *before, *after; /* one is NULL if it was added or removed */
    unsigned fields;
};

struct art_change {
    const char *change; /* "added", "removed" or "changed" */
    const char *kind;   /* "tileset", "biome", "projection" or "background" */
    const char *name;
};

struct property_change {
    const char *layer;          /* NULL for the map's own */
    const char *before, *after; /* JSON objects */
};

/* It borrows from the two zones. */
struct alterations {
    unsigned kinds;
    uint8_t layer_fields[MAX_LAYERS];   /* by the layer's index after */
    GArray *objects, *art, *properties; /* of the structs above */
};

void alterations_init(struct alterations *alterations, const struct match *match);
void alterations_clear(struct alterations *alterations);
/* Only the kinds. */
unsigned alterations_between(const struct zone *before, const struct zone *after);

/* The names of those bits, such as "size, layers"; free it with g_free. */
char *names_of_bits(unsigned bits, const char *const *names);

#endif
