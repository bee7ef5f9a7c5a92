#include "world/annotations.h"

#include <string.h>

void annotations_free(struct annotations *annotations)
{
    for (size_t i = 0; i < annotations->object_count; i++)
        g_free(annotations->objects[i].points);
    g_free(annotations->objects);
    g_free(annotations->layers);
    g_string_chunk_free(annotations->strings);
    g_free(annotations);
}

bool map_object_is_outlined(const struct map_object *object)
{
    return strcmp(object->shape, "tile") != 0 && object->visible;
}

bool map_object_same_place(const struct map_object *a, const struct map_object *b)
{
    bool same = a->point_count == b->point_count;
    for (int i = 0; same && i < a->point_count; i++)
        same = a->points[i].x == b->points[i].x && a->points[i].y == b->points[i].y;
    return same;
}
