/* Scaling, turning and flipping an image. Any thread. */
#ifndef ISOBAKE_WORLD_RESAMPLE_H
#define ISOBAKE_WORLD_RESAMPLE_H

#include "world/geometry.h"
#include "world/image.h"

/* Takes (x, y) to origin + x * across + y * down. */
struct affine {
    struct point across, down, origin;
};

struct affine affine_scale(double x, double y);
struct affine affine_move(double x, double y);
/* Clockwise on the screen. */
struct affine affine_turn(double degrees);
struct affine affine_then(struct affine first, struct affine second);
/* The corners of the upright box around where a rectangle at (0, 0) goes. */
void affine_box(struct affine affine, double width, double height, struct point *min,
                struct point *max);
/* Whether it only flips and transposes, apart from moving. */
bool affine_keeps_pixels(struct affine affine);

struct resampling {
    struct affine placing; /* from the top left corner of the source's part; not flat */
    bool smooth;           /* enlarging blends neighbours; else pixels stay crisp squares */
    /* Images that together cover the ground still do afterwards, even if they lie apart by twice
     * `slack`, in the result's pixels. */
    bool solid;
    struct point slack;
};

/* What `window` shows once `part` of `source` is placed: each pixel is the mean of the area that it
 * covers. Free it with g_free. */
struct image *resample(const struct image *source, struct scene_rect part,
                       const struct resampling *how, struct scene_rect window);
/* About how many source pixels that reads. */
double resample_cost(struct scene_rect part, const struct resampling *how,
                     struct scene_rect window);

#endif
