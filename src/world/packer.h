/* Packs rectangles into a few images, tightly, and the same way on every machine. */
#ifndef ISOBAKE_WORLD_PACKER_H
#define ISOBAKE_WORLD_PACKER_H

#include <glib.h>

#include "world/geometry.h"

enum {
    MAX_SHEET_SIDE = 2048, /* which every phone takes as a texture */
    /* Free pixels on each side of a rectangle, which no other's margin overlaps. */
    PACKER_MARGIN = 1,
    /* A rectangle and its margin share no square of this side with another, as a lossy codec mixes
     * the pixels of such a block. */
    PACKER_BLOCK = 8,
};

struct sheet {
    int width, height;
};

/* The caller sets the width and the height, to at least 1. */
struct slot {
    struct scene_rect rect;
    int sheet;
};

/* Places the slots, and returns the sheets (struct sheet). Only a sheet that holds one rectangle
 * alone is ever larger than MAX_SHEET_SIDE. */
GArray *pack_slots(const GPtrArray *slots);

#endif
