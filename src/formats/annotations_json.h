/* A zone's objects and properties as JSON. */
#ifndef ISOBAKE_FORMATS_ANNOTATIONS_JSON_H
#define ISOBAKE_FORMATS_ANNOTATIONS_JSON_H

#include "world/zone.h"

/* {objects, properties, layers, tiles}. They are empty for a zone that was not imported. */
struct bytes *annotations_json(const struct zone *zone);

/* Appends "class":CLASS,"properties":PROPERTIES. */
void append_class_and_properties(GString *out, const char *class, const char *properties);
/* Appends what a map's objects and its tiles' collision shapes both have, without the braces. */
void append_shape(GString *out, const struct map_object *object);

#endif
