#include "formats/tiled/things.h"

#include <math.h>

enum { MAX_SCENE_POSITION = 1 << 24, ROOMY_PIXELS = 1 << 23 };

struct things {
    GHashTable *by_hash; /* looks, by that of their frames */
    GPtrArray *looks;
    size_t thing_count, prop_count, frame_count;
    double pixels; /* of the looks' windows */
};

struct look {
    GPtrArray *sprites; /* its pieces, once they are made */
    const struct art_frame *animation;
    int frame_count;
    struct timed_stamp frames[];
};

static void free_look(void *data)
{
    struct look *look = data;
    g_ptr_array_free(look->sprites, TRUE);
    g_free(look);
}

struct things *things_new(void)
{
    struct things *things = g_new0(struct things, 1);
    things->by_hash = table_by_hash(g_free, NULL);
    things->looks = g_ptr_array_new_with_free_func(free_look);
    return things;
}

void things_free(struct things *things)
{
    g_hash_table_destroy(things->by_hash);
    g_ptr_array_free(things->looks, TRUE);
    g_free(things);
}

static struct look *find_look(struct things *things, const struct timed_stamp *frames, int count)
{
    struct hash hash = {0};
    for (int i = 0; i < count; i++)
        hash =
            hash_mix_number(hash_mix(hash, stamp_hash(&frames[i].stamp)), frames[i].milliseconds);
    struct look *look = g_hash_table_lookup(things->by_hash, &hash);
    if (look)
        return look;

    things->frame_count += (size_t)count;
    count = things->frame_count > MAX_THINGS ? 1 : count;
    look = g_malloc0(sizeof *look + sizeof *frames * count);
    look->sprites = g_ptr_array_new();
    while (look->frame_count < count)
        look->frames[look->frame_count++] = *frames++;
    g_ptr_array_add(things->looks, look);
    g_hash_table_insert(things->by_hash, g_memdup2(&hash, sizeof hash), look);
    things->pixels += (double)look->frames->stamp.window.width * look->frames->stamp.window.height;
    return look;
}

static bool fail_too_many(struct error *err)
{
    return fail(err, ERROR_INVALID,
                "the map passes the limit of %d tile objects and copies of images", MAX_THINGS);
}

bool things_add(struct things *things, GArray *placed, struct thing thing,
                const struct timed_stamp *frames, int frame_count, struct error *err)
{
    if (things->thing_count++ == MAX_THINGS)
        return fail_too_many(err);
    if (!(MAX(fabs(thing.at.x), fabs(thing.at.y)) <= MAX_SCENE_POSITION))
        return fail(err, ERROR_INVALID, "it lies further outside the map than the limit of %d px",
                    MAX_OVERHANG);
    thing.look = find_look(things, frames, frame_count);
    g_array_append_val(placed, thing);
    return true;
}

bool things_have_room(const struct things *things)
{
    return things->pixels < ROOMY_PIXELS;
}

static bool make_pieces(struct look *look, struct art *art, struct sprite_batch *batch,
                        struct error *err)
{
    struct stamp piece = look->frames->stamp;
    struct scene_rect window = piece.window;
    for (int y = 0; y < window.height; y += MAX_SPRITE_SIDE) {
        for (int x = 0; x < window.width; x += MAX_SPRITE_SIDE) {
            piece.window = (struct scene_rect){window.left + x, window.top + y,
                                               MIN(MAX_SPRITE_SIDE, window.width - x),
                                               MIN(MAX_SPRITE_SIDE, window.height - y)};
            struct share *share = stamp_sprite(&piece, batch, err);
            if (!share)
                return false;
            if (((const struct sprite *)share->value)->rect.width == 0 && look->frame_count == 1)
                share_release(share);
            else
                g_ptr_array_add(look->sprites, (void *)art_adopt(art, share));
        }
    }
    return true;
}

static bool make_animation(struct look *look, struct sprite_batch *batch, struct error *err)
{
    struct art_frame *frames = sprite_batch_frames(batch, look->frame_count);
    for (int i = 0; i < look->frame_count; i++) {
        struct scene_rect window = look->frames[i].stamp.window;
        if (look->sprites->len != 1 || MAX(window.width, window.height) > MAX_SPRITE_SIDE)
            return fail(err, ERROR_INVALID, "it is larger than %d px a side", MAX_SPRITE_SIDE);
        struct share *sprite = stamp_sprite(&look->frames[i].stamp, batch, err);
        if (!sprite)
            return false;
        frames[i] =
            (struct art_frame){sprite_batch_hold(batch, sprite), look->frames[i].milliseconds};
    }
    look->animation = frames;
    return true;
}

/* So that each image is decoded once, and those that do not stay decoded come first. */
static int compare_images(const void *a, const void *b)
{
    const struct map_image *first = (*(const struct look *const *)a)->frames->stamp.image;
    const struct map_image *second = (*(const struct look *const *)b)->frames->stamp.image;
    if (!first->kept != !second->kept)
        return first->kept ? 1 : -1;
    return (first->identity.low > second->identity.low) -
           (first->identity.low < second->identity.low);
}

/* Nothing that is baked needs them, so they never refuse a map. */
static void make_animations(const struct things *things, struct art *art, struct sprite_cost spent,
                            struct remarks *remarks)
{
    struct sprite_batch batch = {.cost = spent};
    struct error problem = {0};
    for (guint i = 0; i < things->looks->len; i++) {
        struct look *look = things->looks->pdata[i];
        if (look->frame_count > 1 && look->sprites->len > 0)
            make_animation(look, &batch, &problem);
    }
    if (problem.kind != ERROR_NONE)
        remark(remarks, "an animated tile object stays still: %s", problem.message);
    art_keep(art, &batch);
    sprite_batch_clear(&batch);
}

bool things_make(struct things *things, struct art *art, struct remarks *remarks, struct error *err)
{
    g_ptr_array_sort(things->looks, compare_images);
    struct sprite_batch batch = {0};
    bool done = true;
    for (guint i = 0; done && i < things->looks->len; i++)
        done = make_pieces(things->looks->pdata[i], art, &batch, err);
    struct sprite_cost spent = batch.cost;
    sprite_batch_clear(&batch);
    if (done)
        make_animations(things, art, spent, remarks);
    return done;
}

bool things_give(struct things *things, const GArray *placed, const struct zone *zone,
                 struct layer *layer, struct remarks *remarks, struct error *err)
{
    g_autoptr(GArray) props = g_array_new(FALSE, FALSE, sizeof(struct prop));
    struct bounds ground = zone_ground(zone);
    size_t far = 0;
    for (guint i = 0; i < placed->len; i++) {
        const struct thing *thing = &g_array_index(placed, struct thing, i);
        const GPtrArray *pieces = thing->look->sprites;
        things->prop_count += pieces->len;
        if (things->prop_count > MAX_THINGS)
            return fail_too_many(err);
        for (guint k = 0; k < pieces->len; k++) {
            struct prop prop = {pieces->pdata[k],
                                {(int)thing->at.x, (int)thing->at.y},
                                thing->look->animation,
                                thing->foot,
                                thing->is_backdrop};
            struct scene_pos at = {prop.at.x + layer->offset.x, prop.at.y + layer->offset.y};
            if (prop.sprite->rect.width > 0 &&
                overhang(ground, bounds_moved(prop.sprite->bounds, at)) > MAX_OVERHANG)
                far++;
            else
                g_array_append_val(props, prop);
        }
    }
    if (far)
        forgive(remarks, "layer \"%.64s\": what lies over %d px outside the map is not drawn",
                layer->name, MAX_OVERHANG);
    props_release(layer->props);
    layer->props = props_new((const struct prop *)props->data, props->len);
    return true;
}
