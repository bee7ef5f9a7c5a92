/* What a map says beside its picture: its objects, and the properties of its parts. Immutable.
 *
 * Properties are kept as the text of a JSON object with sorted keys, so strcmp() compares them. */
#ifndef ISOBAKE_WORLD_ANNOTATIONS_H
#define ISOBAKE_WORLD_ANNOTATIONS_H

#include <glib.h>

#include "base/bytes.h"
#include "base/hash.h"
#include "world/geometry.h"

struct map_object {
    int id; /* 0 in maps from before Tiled 0.11 */
    const char *name, *class, *layer;
    const char *shape;    /* rectangle, ellipse, point, polygon, polyline, text or tile */
    const char *text;     /* NULL unless it is one */
    uint32_t cell;        /* of a tile object, if the map's own tilesets have its tile */
    bool visible;         /* itself, and its layer */
    bool closed;          /* its last point joins its first */
    struct tile_pos tile; /* under its middle; it may lie outside the zone */
    struct point *points; /* its outline, in scene pixels */
    int point_count;
    const char *properties;
};

/* Any layer or group of the map, whether or not the zone has a layer for it. */
struct layer_note {
    const char *name, *class, *properties;
};

struct annotations {
    struct map_object *objects; /* by layer, in the file's order */
    size_t object_count;
    struct layer_note *layers;
    size_t layer_count;
    const char *properties;    /* the map's own */
    const struct bytes *tiles; /* JSON: each tile's class, properties and shapes, by its id */
    char background[10];       /* "#rrggbb", "#rrggbbaa" or "" */
    struct scene_rect crop;    /* what tmxrasterizer would show of the scene */
    struct hash outlines;      /* of the objects that have one drawn */
    GStringChunk *strings;     /* holds all the text but `tiles` */
};

void annotations_free(struct annotations *annotations);

/* Whether a picture with outlines draws one for it. A tile object shows itself. */
bool map_object_is_outlined(const struct map_object *object);

#endif
