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
struct point affine_apply(const struct affine *affine, double x, double y);
/* The corners of the upright box around where a rectangle at (0, 0) goes. */
void affine_box(struct affine affine, double width, double height, struct point *min,
                struct point *max);
/* Whether it only flips and transposes, apart from moving. */
bool affine_keeps_pixels(struct affine affine);
/* Whether a pixel of the result covers more than one of the source. */
bool affine_shrinks(struct affine affine);

/* What a pixel of the result is. */
enum filter {
    FILTER_MEAN,    /* the mean of the area that it covers; enlarged pixels stay crisp squares */
    FILTER_SMOOTH,  /* that, but enlarging blends neighbours */
    FILTER_NEAREST, /* the source's pixel under its centre */
    FILTER_TILED,   /* that, rounded as Tiled rounds it */
    /* The mean, but opaque art takes each pixel whose centre it holds. Images that together cover
     * the ground then still do, even if they lie apart by twice `slack`. */
    FILTER_SOLID,
    FILTER_GROUND, /* that at the edges of ground, and the mean for small or thin art */
};

struct resampling {
    struct affine placing; /* from the top left corner of the source's part; not flat */
    enum filter filter;
    struct point slack; /* in the result's pixels */
};

/* What `window` shows once `part` of `source` is placed. Free it with g_free. */
struct image *resample(const struct image *source, struct scene_rect part,
                       const struct resampling *how, struct scene_rect window);
/* About how many source pixels that reads. */
double resample_cost(struct scene_rect part, const struct resampling *how,
                     struct scene_rect window);

#endif
