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
