#include "formats/tiled/stamp.h"

#include <math.h>

enum { MAX_STAMP_REACH = 1 << 20 };

bool stamp_frame(struct stamp *stamp, struct error *err)
{
    struct point min, max;
    affine_box(stamp->how.placing, stamp->part.width, stamp->part.height, &min, &max);
    if (!(MAX(MAX(-min.x, -min.y), MAX(max.x, max.y)) <= MAX_STAMP_REACH))
        return fail(err, ERROR_INVALID, "its art reaches further than the limit of %d px",
                    MAX_OVERHANG);
    /* The pixels whose centres it holds. */
    struct point slack = stamp->how.slack;
    if (stamp->how.filter == FILTER_TILED) /* which may be those on any of its edges */
        slack = (struct point){1e-3, 1e-3};
    int left = (int)ceil(min.x - slack.x - 0.5), top = (int)ceil(min.y - slack.y - 0.5);
    stamp->window = (struct scene_rect){left, top, (int)ceil(max.x + slack.x - 0.5) - left,
                                        (int)ceil(max.y + slack.y - 0.5) - top};
    return true;
}

struct hash stamp_hash(const struct stamp *stamp)
{
    const struct resampling *how = &stamp->how;
    struct hash hash = hash_mix(stamp->image->identity, hash_of(&stamp->part, sizeof stamp->part));
    hash = hash_mix(hash, hash_of(&stamp->window, sizeof stamp->window));
    hash = hash_mix(hash, hash_of(&how->placing, sizeof how->placing));
    hash = hash_mix(hash, hash_of(&how->slack, sizeof how->slack));
    return hash_mix_number(hash, 256 * (int)how->filter + stamp->opacity);
}

static struct image *repeat(const struct image *image, int width, int height)
{
    struct image *repeated = image_new(width, height);
    struct pixel *next = repeated->pixels;
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            *next++ = image->pixels[(size_t)(y % image->height) * image->width + x % image->width];
    return repeated;
}

static struct sprite *cut(const struct image *image, const struct stamp *stamp)
{
    struct scene_rect part = stamp->part, window = stamp->window;
    g_autofree struct image *repeated = part.width > image->width || part.height > image->height
                                            ? repeat(image, part.width, part.height)
                                            : NULL;
    g_autofree struct image *placed =
        resample(repeated ? repeated : image, part, &stamp->how, window);
    uint8_t *channels = (uint8_t *)placed->pixels;
    size_t count = sizeof(struct pixel) * window.width * window.height;
    for (size_t i = 0; stamp->opacity < UINT8_MAX && i < count; i++)
        channels[i] = channel_product(channels[i], stamp->opacity);
    return sprite_new(placed, (struct scene_pos){window.left, window.top});
}

static struct share *find_or_cut(const struct stamp *stamp, const struct sprite_batch *batch,
                                 struct error *err)
{
    struct shelf *shelf = stamp->image->shelf;
    struct hash name = shelf_name("sprite", stamp_hash(stamp));
    struct share *sprite = shelf_find(shelf, name);
    if (sprite)
        return sprite;
    const struct image *pixels = map_image_pixels(stamp->image, batch, err);
    return pixels ? shelf_put(shelf, name, sprite_share(cut(pixels, stamp))) : NULL;
}

struct share *stamp_sprite(const struct stamp *stamp, struct sprite_batch *batch, struct error *err)
{
    static const struct image nothing;
    if (stamp->window.width == 0 || stamp->window.height == 0)
        return sprite_share(sprite_new(&nothing, (struct scene_pos){0, 0}));

    map_image_take_in_hand(stamp->image, batch);
    double work = resample_cost(stamp->part, &stamp->how, stamp->window);
    if (!sprite_batch_charge(batch, (struct sprite_cost){0, work}, err)) {
        fail_in(err, "%s", stamp->image->name);
        return NULL;
    }
    struct share *sprite = find_or_cut(stamp, batch, err);
    if (sprite &&
        !sprite_batch_charge(batch, (struct sprite_cost){sprite_bytes(sprite->value), 0}, err))
        g_clear_pointer(&sprite, share_release);
    return sprite;
}
