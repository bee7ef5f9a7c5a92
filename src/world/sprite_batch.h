/* Sprites that are made for one purpose, such as an edit or a reply. A batch holds them, and bounds
 * their memory and the work of making them. It starts as {0}. One thread at a time. */
#ifndef ISOBAKE_WORLD_SPRITE_BATCH_H
#define ISOBAKE_WORLD_SPRITE_BATCH_H

#include "base/error.h"
#include "base/shelf.h"
#include "world/sprite.h"

/* A sprite costs the same whether it is made or found on the shelf, so that what one zone or reader
 * has does not decide what another may do. */
struct sprite_cost {
    size_t bytes;
    double work; /* source pixels read */
};

struct sprite_batch {
    struct sprite_cost cost;
    GPtrArray *shares;     /* NULL for none */
    struct share *in_hand; /* the image last cut from, which the next sprite may need too */
    size_t pixels_in_hand; /* of all that it has had there, each of which may mean a decoding */
};

/* One picture of an animation. A list of them ends with one that has no sprite. */
struct art_frame {
    const struct sprite *sprite;
    int milliseconds;
};

/* Takes over the sprite. */
struct share *sprite_share(struct sprite *sprite);

/* Fails if that passes a limit. */
bool sprite_batch_charge(struct sprite_batch *batch, struct sprite_cost cost, struct error *err);
/* Takes over the share, and gives its value. */
void *sprite_batch_hold(struct sprite_batch *batch, struct share *share);
/* A list for that many frames, which the batch holds. */
struct art_frame *sprite_batch_frames(struct sprite_batch *batch, int count);
void sprite_batch_clear(struct sprite_batch *batch);

#endif
