/* Part of an image, placed relative to an anchor: all that decides a sprite. */
#ifndef ISOBAKE_FORMATS_TILED_STAMP_H
#define ISOBAKE_FORMATS_TILED_STAMP_H

#include "formats/tiled/map_images.h"
#include "world/resample.h"

struct stamp {
    const struct map_image *image;
    struct scene_rect part; /* where it is larger than the image, the image repeats */
    struct resampling how;
    struct scene_rect window; /* what is kept of it */
    uint8_t opacity;
};

/* Sets the window to all of it. Fails if that lies absurdly far from the anchor. */
bool stamp_frame(struct stamp *stamp, struct error *err);
struct hash stamp_hash(const struct stamp *stamp);

/* Its sprite, from the shelf or else made now; either way the batch is charged. The caller has
 * bounded the window. Any thread. */
struct share *stamp_sprite(const struct stamp *stamp, struct sprite_batch *batch,
                           struct error *err);

#endif
