/* What a camera sees. The game's client does the same sums; tests/culling.json holds both to them.
 */
#ifndef ISOBAKE_WORLD_VIEW_H
#define ISOBAKE_WORLD_VIEW_H

#include <glib.h>

#include "world/chunks.h"

struct camera {
    double x, y;       /* the tile position at the viewport's centre */
    int width, height; /* of the viewport */
};

/* The part of the scene in the viewport. Rounded once, so that chunks cannot drift apart. */
struct scene_rect camera_rect(const struct projection *projection, struct camera camera);

/* Appends the listed chunks (struct chunk_pos) that can have a pixel in `viewport`, row by row. */
void view_chunks(const struct chunks *chunks, struct scene_rect viewport, GArray *seen);

#endif
