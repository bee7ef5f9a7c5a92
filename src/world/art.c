/* An art's sprites. */
#include <string.h>

#include "world/art_parts.h"

enum { FIRST_SLOT_BITS = 6 };

static void free_art(void *data)
{
    struct art *art = data;
    g_free(art->slots);
    g_free(art);
}

static size_t slot_count(const struct art *art)
{
    return (size_t)1 << art->slot_bits;
}

/* With slots of its own, and no parts yet. */
static struct art *copy_of(const struct art *art)
{
    size_t size = slot_count(art) * sizeof *art->slots;
    struct art *copy = g_memdup2(art, sizeof *art);
    copy->slots = art->slots ? g_memdup2(art->slots, size) : g_malloc0(size);
    copy->share = share_new(copy, sizeof *copy + size, free_art);
    return copy;
}

struct art *art_new(struct hash identity, const struct sprite_maker *maker)
{
    struct share *tiles = art_tiles_new(identity, maker);
    struct art *art = copy_of(&(struct art){
        .tiles = tiles->value, .slot_bits = FIRST_SLOT_BITS, .reach_in_use = bounds_empty()});
    share_add_part(art->share, tiles);
    palette_init(&art->palette);
    return art;
}

struct art *art_retain(struct art *art)
{
    if (art)
        share_retain(art->share);
    return art;
}

void art_release(struct art *art)
{
    if (art)
        share_release(art->share);
}

/* The cell's slot, or the free one that it would take. */
static struct cell_sprite *slot_of(const struct art *art, uint32_t cell)
{
    size_t at = cell * UINT32_C(2654435761) >> (32 - art->slot_bits);
    while (art->slots[at].cell != cell && art->slots[at].sprite)
        at = (at + 1) & (slot_count(art) - 1);
    return &art->slots[at];
}

const struct sprite *art_sprite(const struct art *art, uint32_t cell)
{
    return slot_of(art, cell)->sprite;
}

static void double_slots(struct art *art)
{
    g_autofree struct cell_sprite *old = art->slots;
    size_t old_count = slot_count(art);
    art->slot_bits++;
    art->slots = g_new0(struct cell_sprite, slot_count(art));
    art->share->bytes += old_count * sizeof *old;
    for (size_t i = 0; i < old_count; i++)
        if (old[i].sprite)
            *slot_of(art, old[i].cell) = old[i];
}

static void put_in_use(struct art *art, uint32_t cell, const struct sprite *sprite)
{
    if (2 * ++art->cell_count > slot_count(art))
        double_slots(art);
    *slot_of(art, cell) = (struct cell_sprite){cell, sprite};
    art->reach_in_use = bounds_union(art->reach_in_use, sprite->bounds);
}

bool art_define_sprite(struct art *art, uint32_t id, const char *name, struct sprite *sprite,
                       struct error *err)
{
    if (!sprite)
        return art_define(art, id, name, bounds_empty(), err);
    share_add_part(art->share, sprite_share(sprite));
    struct sprite_batch batch = {.cost = art->cost};
    if (!sprite_batch_charge(&batch, (struct sprite_cost){sprite_bytes(sprite), 0}, err) ||
        !art_define(art, id, name, sprite->bounds, err))
        return false;
    art->cost = batch.cost;
    sprite->indices = palette_index(&art->palette, sprite);
    put_in_use(art, id, sprite);
    return true;
}

/* Arts with other palettes may have the sprite too, so its indices go on a twin. */
const struct sprite *art_adopt(struct art *art, struct share *sprite)
{
    const struct sprite *original = sprite->value;
    uint8_t *indices = palette_index(&art->palette, original);
    if (indices) {
        size_t count = (size_t)original->rect.width * original->rect.height;
        struct share *twin = share_new(sprite_with_indices(original, indices),
                                       sizeof *original + count, (GDestroyNotify)sprite_free);
        share_add_part(twin, sprite);
        struct hash name = hash_mix(original->hash, hash_of(indices, count));
        sprite = shelf_put(art_shelf(art), shelf_name("indices", name), twin);
    }
    share_add_part(art->share, sprite);
    art->cost.bytes += sprite_bytes(sprite->value);
    return sprite->value;
}

static void share_parts(struct art *art, const GPtrArray *shares)
{
    for (guint i = 0; shares && i < shares->len; i++)
        share_add_part(art->share, share_retain(shares->pdata[i]));
}

void art_keep(struct art *art, const struct sprite_batch *batch)
{
    share_parts(art, batch->shares);
}

static bool needs_making(const struct art *art, uint32_t cell)
{
    return art->tiles->maker.make && (cell & CELL_ID_MASK) && !art_sprite(art, cell);
}

static struct share *make(const struct art *art, uint32_t cell, int frame,
                          struct sprite_batch *batch, struct error *err)
{
    const struct sprite_maker *maker = &art->tiles->maker;
    return maker->make(maker->context->value, cell, frame, batch, err);
}

/* By id, which keeps the tiles of one image together. */
static int compare_cells(const void *a, const void *b, void *cells)
{
    uint32_t first = ((const uint32_t *)cells)[*(const size_t *)a];
    uint32_t second = ((const uint32_t *)cells)[*(const size_t *)b];
    int ids = (int)(first & CELL_ID_MASK) - (int)(second & CELL_ID_MASK);
    return ids ? ids : (first > second) - (first < second);
}

/* `wanted` has indexes into `cells`. */
static bool add_cells(struct art *art, const uint32_t *cells, const GArray *wanted, size_t *culprit,
                      struct error *err)
{
    struct sprite_batch batch = {.cost = art->cost};
    bool done = true;
    for (guint i = 0; done && i < wanted->len; i++) {
        *culprit = g_array_index(wanted, size_t, i);
        if (!needs_making(art, cells[*culprit]))
            continue;
        struct share *sprite = make(art, cells[*culprit], 0, &batch, err);
        if (sprite)
            put_in_use(art, cells[*culprit], art_adopt(art, sprite));
        done = sprite != NULL;
    }
    art->cost = batch.cost;
    sprite_batch_clear(&batch);
    return done;
}

bool art_extend(struct art **art, const uint32_t *cells, size_t count, size_t *culprit,
                struct error *err)
{
    g_autoptr(GArray) wanted = g_array_new(FALSE, FALSE, sizeof(size_t));
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && cells[i] == cells[i - 1])
            continue;
        *culprit = i;
        if (!art_check(*art, cells[i], err))
            return false;
        if (needs_making(*art, cells[i]))
            g_array_append_val(wanted, i);
    }
    if (wanted->len == 0)
        return true;

    g_array_sort_with_data(wanted, compare_cells, (void *)cells);
    struct art *extended = copy_of(*art);
    share_parts(extended, (*art)->share->parts);
    if (!add_cells(extended, cells, wanted, culprit, err)) {
        art_release(extended);
        return false;
    }
    art_release(*art);
    *art = extended;
    return true;
}

static const struct sprite *borrow(const struct art *art, uint32_t cell, int frame,
                                   struct sprite_batch *batch, struct error *err)
{
    static const struct image nothing;
    if (frame == 0 && art_sprite(art, cell))
        return art_sprite(art, cell);
    struct share *sprite = frame > 0 || needs_making(art, cell)
                               ? make(art, cell, frame, batch, err)
                               : sprite_share(sprite_new(&nothing, (struct scene_pos){0, 0}));
    return sprite ? sprite_batch_hold(batch, sprite) : NULL;
}

const struct sprite *art_still(const struct art *art, uint32_t cell, struct sprite_batch *batch,
                               struct error *err)
{
    return art_check(art, cell, err) ? borrow(art, cell, 0, batch, err) : NULL;
}

static int duration(const struct art *art, uint32_t cell, int frame)
{
    const struct sprite_maker *maker = &art->tiles->maker;
    uint32_t id = cell & CELL_ID_MASK;
    return maker->duration && id ? maker->duration(maker->context->value, id, frame) : -1;
}

const struct art_frame *art_frames(const struct art *art, uint32_t cell, struct sprite_batch *batch,
                                   struct error *err)
{
    if (!art_check(art, cell, err))
        return NULL;
    int count = 1;
    while (duration(art, cell, count) >= 0)
        count++;
    struct art_frame *frames = sprite_batch_frames(batch, count);
    for (int i = 0; i < count; i++) {
        frames[i].sprite = borrow(art, cell, i, batch, err);
        frames[i].milliseconds = count > 1 ? duration(art, cell, i) : 0;
        if (!frames[i].sprite)
            return NULL;
    }
    return frames;
}

struct bounds art_reach_in_use(const struct art *art)
{
    return art->reach_in_use;
}

int art_palette(const struct art *art, const struct pixel **colours)
{
    *colours = art->palette.colours;
    return art->palette.count;
}

struct share *art_share(const struct art *art)
{
    return art->share;
}

size_t art_bytes(const struct art *art)
{
    size_t bytes = art->share->bytes;
    for (guint i = 0; i < art->share->parts->len; i++)
        bytes += ((const struct share *)art->share->parts->pdata[i])->bytes;
    return bytes;
}
