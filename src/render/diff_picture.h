/* A diff as a picture: before and after, cropped to the change, with what has changed outlined. */
#ifndef ISOBAKE_RENDER_DIFF_PICTURE_H
#define ISOBAKE_RENDER_DIFF_PICTURE_H

#include "world/diff.h"
#include "world/image.h"

enum { DEFAULT_DIFF_WIDTH = 800, MAX_DIFF_WIDTH = 2040 };

struct diff_picture {
    enum diff_side side;
    bool unmarked;
    int width; /* the most pixels that a side has either way; 0 for the default */
    /* If not NULL, it is asked between bands, and false gives the picture up. */
    bool (*is_wanted)(void *context);
    void *context;
};

/* The part of the scene after that the picture shows: the whole zone if no cell or object has
 * changed, or if its size, its layers or its art have. */
struct scene_rect diff_scene(const struct diff *diff);
/* Free the image with g_free; it is NULL if it was given up. */
struct image *diff_draw(const struct diff *diff, struct diff_picture options);

#endif
