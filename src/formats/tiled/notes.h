/* A map's annotations, while they are gathered. */
#ifndef ISOBAKE_FORMATS_TILED_NOTES_H
#define ISOBAKE_FORMATS_TILED_NOTES_H

#include "formats/tiled/shapes.h"
#include "formats/tiled/tileset.h"

/* Starts with the background, and the properties of the <map> and of its layers and groups. */
struct notes *notes_new(const struct element *map, const struct map_frame *frame);
void notes_free(struct notes *notes);

/* `cell` is its tile by the map's ids, or 0. */
void notes_add_object(struct notes *notes, const struct flat_layer *layer,
                      const struct object *object, uint32_t cell);
/* In any letter case. */
bool notes_have_layer(const struct notes *notes, const char *name);

/* Hands over a share of struct annotations, and remarks on what is not drawn or was left out. Takes
 * over `tiles`, a share of what annotations' `tiles` has. */
struct share *notes_finish(struct notes *notes, struct share *tiles, struct scene_rect crop,
                           struct remarks *remarks);

#endif
