#include "world/sprite_batch.h"

#include "world/limits.h"

/* The limit on memory does not bound the work, since a sprite may come out small or transparent. */
#define MAX_WORK ((size_t)1 << 30)

struct share *sprite_share(struct sprite *sprite)
{
    return share_new(sprite, sprite_bytes(sprite), (GDestroyNotify)sprite_free);
}

bool sprite_batch_charge(struct sprite_batch *batch, struct sprite_cost cost, struct error *err)
{
    batch->cost.bytes += cost.bytes;
    batch->cost.work += cost.work;
    if (batch->cost.bytes > MAX_SPRITE_BYTES)
        return fail(err, ERROR_INVALID, "the sprites in use pass the limit of %zu MiB",
                    MAX_SPRITE_BYTES / MIB);
    return MAX(batch->cost.work, (double)batch->pixels_in_hand) <= (double)MAX_WORK ||
           fail(err, ERROR_INVALID, "making the sprites passes the limit of %zu pixels read",
                MAX_WORK);
}

void *sprite_batch_hold(struct sprite_batch *batch, struct share *share)
{
    if (!batch->shares)
        batch->shares = g_ptr_array_new_with_free_func((GDestroyNotify)share_release);
    g_ptr_array_add(batch->shares, share);
    return share->value;
}

struct art_frame *sprite_batch_frames(struct sprite_batch *batch, int count)
{
    size_t size = sizeof(struct art_frame) * (count + 1);
    return sprite_batch_hold(batch, share_new(g_malloc0(size), size, g_free));
}

void sprite_batch_clear(struct sprite_batch *batch)
{
    g_clear_pointer(&batch->shares, g_ptr_array_unref);
    share_release(batch->in_hand);
    *batch = (struct sprite_batch){0};
}
