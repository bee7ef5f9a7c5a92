#include "world/art.h"

#include <glib.h>
#include <inttypes.h>
#include <pthread.h>
#include <string.h>

#include "base/refcount.h"
#include "world/limits.h"
#include "world/palette.h"

enum {
    FLIPS = 8,
    CHOICES_LENGTH = 280, /* leaves a message room for the problem and its place */
};

struct tile {
    char *name;
    bool from_maker;
    _Atomic(struct sprite *) sprites[FLIPS];
    atomic_bool prepared[FLIPS]; /* else its sprite, if it has one, was only shown */
};

struct art {
    struct refcount refs;
    struct hash identity;
    struct sprite_maker maker;
    GPtrArray *tiles; /* by id, NULL where there is none */
    GHashTable *ids;  /* by folded name */
    struct bounds reach;
    size_t definition_bytes;
    pthread_mutex_t lock; /* guards `sprites`, and additions to all below and to the tiles */
    GPtrArray *sprites;   /* owns every one */
    struct palette palette;
    atomic_size_t sprite_bytes;
    atomic_size_t used_bytes; /* of those, all but the ones that were only shown */
};

static void free_tile(void *data)
{
    struct tile *tile = data;
    if (tile)
        g_free(tile->name);
    g_free(tile);
}

static void free_sprite(void *sprite)
{
    sprite_free(sprite);
}

struct art *art_new(struct hash identity, const struct sprite_maker *maker)
{
    struct art *art = g_new0(struct art, 1);
    refcount_init(&art->refs);
    art->identity = identity;
    if (maker)
        art->maker = *maker;
    art->tiles = g_ptr_array_new_with_free_func(free_tile);
    g_ptr_array_set_size(art->tiles, 1);
    art->ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    art->reach = bounds_of_tiles((struct tile_rect){0, 0, 1, 1});
    pthread_mutex_init(&art->lock, NULL);
    art->sprites = g_ptr_array_new_with_free_func(free_sprite);
    palette_init(&art->palette);
    return art;
}

struct art *art_retain(struct art *art)
{
    if (art)
        refcount_retain(&art->refs);
    return art;
}

void art_release(struct art *art)
{
    if (!art || !refcount_release(&art->refs))
        return;
    if (art->maker.free)
        art->maker.free(art->maker.context);
    g_ptr_array_free(art->tiles, TRUE);
    g_ptr_array_free(art->sprites, TRUE);
    g_hash_table_destroy(art->ids);
    pthread_mutex_destroy(&art->lock);
    g_free(art);
}

static struct tile *tile_of(const struct art *art, uint32_t id)
{
    return id < art->tiles->len ? art->tiles->pdata[id] : NULL;
}

/* People write "Boss gate" and "boss-gate" for boss_gate. */
static char *fold_name(const char *name)
{
    g_autofree char *text = g_utf8_make_valid(name, -1);
    return g_strdelimit(g_utf8_casefold(text, -1), " -", '_');
}

static struct tile *add_tile(struct art *art, uint32_t id, const char *name, struct bounds reach,
                             struct error *err)
{
    if (id > MAX_TILE_ID) {
        fail(err, ERROR_INVALID, "tile id %" PRIu32 " is past the limit of %d", id, MAX_TILE_ID);
        return NULL;
    }
    if (tile_of(art, id)) {
        fail(err, ERROR_INVALID, "tile id %" PRIu32 " is defined twice", id);
        return NULL;
    }
    if (id >= art->tiles->len)
        g_ptr_array_set_size(art->tiles, (int)id + 1);
    struct tile *tile = g_new0(struct tile, 1);
    art->tiles->pdata[id] = tile;
    art->reach = bounds_union(art->reach, reach);
    art->definition_bytes += sizeof *tile;
    if (!name)
        return tile;

    tile->name = g_utf8_make_valid(name, -1);
    art->definition_bytes += 2 * strlen(name);
    g_autofree char *key = fold_name(name);
    if (!g_hash_table_contains(art->ids, key))
        g_hash_table_insert(art->ids, g_steal_pointer(&key), GUINT_TO_POINTER(id));
    return tile;
}

bool art_define(struct art *art, uint32_t id, const char *name, struct bounds reach,
                struct error *err)
{
    struct tile *tile = add_tile(art, id, name, reach, err);
    if (tile)
        tile->from_maker = true;
    return tile != NULL;
}

bool art_define_sprite(struct art *art, uint32_t id, const char *name, struct sprite *sprite,
                       struct error *err)
{
    if (sprite && !art_adopt(art, sprite, err))
        return false;
    struct tile *tile = add_tile(art, id, name, sprite ? sprite->bounds : bounds_empty(), err);
    if (tile)
        tile->sprites[0] = sprite;
    return tile != NULL;
}

static bool check_room(const struct art *art, size_t size, struct error *err)
{
    return art->used_bytes + size <= MAX_SPRITE_BYTES ||
           fail(err, ERROR_INVALID, "the sprites in use pass the limit of %zu MiB",
                MAX_SPRITE_BYTES / MIB);
}

/* With the lock held. */
static void own(struct art *art, struct sprite *sprite)
{
    art->sprite_bytes += sprite_bytes(sprite);
    palette_index(&art->palette, sprite);
    g_ptr_array_add(art->sprites, sprite);
}

bool art_adopt(struct art *art, struct sprite *sprite, struct error *err)
{
    pthread_mutex_lock(&art->lock);
    bool fits = check_room(art, sprite_bytes(sprite), err);
    if (fits) {
        own(art, sprite);
        art->used_bytes += sprite_bytes(sprite);
    }
    pthread_mutex_unlock(&art->lock);
    if (!fits)
        sprite_free(sprite);
    return fits;
}

/* Fails with "PROBLEM; " and what the art does have. */
static bool fail_with_choices(const struct art *art, const char *problem, struct error *err)
{
    g_autoptr(GString) choices = g_string_new(NULL);
    for (uint32_t id = 0; id < art->tiles->len; id++) {
        const char *name = art_name(art, id);
        if (!name)
            continue;
        if (choices->len + strlen(name) > CHOICES_LENGTH) {
            g_string_append(choices, ", ...");
            break;
        }
        g_string_append_printf(choices, "%s%" PRIu32 " %s", choices->len ? ", " : "", id, name);
    }
    if (art->maker.make)
        return fail(err, ERROR_INVALID,
                    "%s; the tilesets' ids end at %u, and the named ones are %s", problem,
                    art->tiles->len - 1, choices->str);
    return fail(err, ERROR_INVALID, "%s; the tiles are %s", problem, choices->str);
}

bool art_check(const struct art *art, uint32_t cell, struct error *err)
{
    uint32_t id = cell & CELL_ID_MASK;
    const struct tile *tile = tile_of(art, id);
    bool may_flip = tile ? tile->from_maker : art->maker.make != NULL;
    if (art_has(art, id) && (cell == id || may_flip))
        return true;
    char problem[64];
    g_snprintf(problem, sizeof problem, "there is no tile %" PRIu32, may_flip ? id : cell);
    return fail_with_choices(art, problem, err);
}

static bool is_prepared(const struct art *art, uint32_t cell)
{
    const struct tile *tile = tile_of(art, cell & CELL_ID_MASK);
    return !tile || !tile->from_maker || tile->prepared[cell >> CELL_FLIP_SHIFT];
}

/* With the lock held. Takes over `sprite`; another thread may have made an equal one first. */
static void install(struct art *art, uint32_t cell, struct sprite *sprite)
{
    if (art_sprite(art, cell)) {
        sprite_free(sprite);
        return;
    }
    own(art, sprite);
    tile_of(art, cell & CELL_ID_MASK)->sprites[cell >> CELL_FLIP_SHIFT] = sprite;
}

/* The cells that are about to be prepared. */
struct order {
    GHashTable *sprites; /* by cell; NULL for one that the art has already */
    size_t bytes;
};

static bool order_cell(const struct art *art, struct order *order, uint32_t cell, struct error *err)
{
    if (!art_check(art, cell, err))
        return false;
    if (is_prepared(art, cell) || g_hash_table_contains(order->sprites, GUINT_TO_POINTER(cell)))
        return true;
    const struct sprite *shown = art_sprite(art, cell);
    struct sprite *made = shown ? NULL : art->maker.make(art->maker.context, cell, err);
    if (!shown && !made)
        return false;
    g_hash_table_insert(order->sprites, GUINT_TO_POINTER(cell), made);
    order->bytes += sprite_bytes(shown ? shown : made);
    return check_room(art, order->bytes, err);
}

static gboolean deliver(void *key, void *sprite, void *context)
{
    struct art *art = context;
    uint32_t cell = GPOINTER_TO_UINT(key);
    install(art, cell, sprite);
    if (!is_prepared(art, cell))
        art->used_bytes += sprite_bytes(art_sprite(art, cell));
    tile_of(art, cell & CELL_ID_MASK)->prepared[cell >> CELL_FLIP_SHIFT] = true;
    return TRUE;
}

bool art_prepare_all(struct art *art, const uint32_t *cells, size_t count, size_t *culprit,
                     struct error *err)
{
    g_autoptr(GHashTable) sprites = g_hash_table_new_full(NULL, NULL, NULL, free_sprite);
    struct order order = {sprites, 0};
    for (size_t i = 0; i < count; i++) {
        *culprit = i;
        if (!order_cell(art, &order, cells[i], err))
            return false;
    }
    pthread_mutex_lock(&art->lock);
    bool fits = check_room(art, order.bytes, err);
    if (fits)
        g_hash_table_foreach_steal(sprites, deliver, art);
    pthread_mutex_unlock(&art->lock);
    return fits;
}

bool art_prepare(struct art *art, uint32_t cell, struct error *err)
{
    size_t culprit;
    return art_check(art, cell, err) &&
           (is_prepared(art, cell) || art_prepare_all(art, &cell, 1, &culprit, err));
}

bool art_show(struct art *art, uint32_t cell, struct error *err)
{
    if (!art_check(art, cell, err))
        return false;
    if (is_prepared(art, cell) || art_sprite(art, cell))
        return true;
    if (art->sprite_bytes >= art->used_bytes + MAX_SPRITE_BYTES)
        return fail(err, ERROR_INVALID,
                    "the pictures of tiles that are not in use have reached the limit of %zu MiB",
                    MAX_SPRITE_BYTES / MIB);
    struct sprite *sprite = art->maker.make(art->maker.context, cell, err);
    if (!sprite)
        return false;
    pthread_mutex_lock(&art->lock);
    install(art, cell, sprite);
    pthread_mutex_unlock(&art->lock);
    return true;
}

bool art_extend(struct art **art, const uint32_t *cells, size_t count, size_t *culprit,
                struct error *err)
{
    return art_prepare_all(*art, cells, count, culprit, err);
}

const struct sprite *art_still(const struct art *art, uint32_t cell, struct sprite_batch *batch,
                               struct error *err)
{
    static const struct image nothing;
    if (!art_show((struct art *)art, cell, err))
        return NULL;
    const struct sprite *sprite = art_sprite(art, cell);
    return sprite ? sprite
                  : sprite_batch_hold(batch,
                                      sprite_share(sprite_new(&nothing, (struct scene_pos){0, 0})));
}

const struct art_frame *art_frames(const struct art *art, uint32_t cell, struct sprite_batch *batch,
                                   struct error *err)
{
    struct art_frame *frames = g_new0(struct art_frame, 2);
    sprite_batch_hold(batch, share_new(frames, 0, g_free));
    frames->sprite = art_still(art, cell, batch, err);
    return frames->sprite ? frames : NULL;
}

const struct art_tileset *art_tilesets(const struct art *art, size_t *count)
{
    (void)art;
    *count = 0;
    return NULL;
}

const struct sprite *art_sprite(const struct art *art, uint32_t cell)
{
    struct tile *tile = tile_of(art, cell & CELL_ID_MASK);
    if (!tile)
        return NULL;
    return atomic_load_explicit(&tile->sprites[cell >> CELL_FLIP_SHIFT], memory_order_acquire);
}

bool art_has(const struct art *art, uint32_t id)
{
    return id == 0 || tile_of(art, id);
}

uint32_t art_id_limit(const struct art *art)
{
    return art->tiles->len;
}

const char *art_name(const struct art *art, uint32_t id)
{
    const struct tile *tile = tile_of(art, id);
    if (tile && tile->name)
        return tile->name;
    return id == 0 ? "void" : NULL;
}

bool art_find(const struct art *art, const char *name, uint32_t *id, struct error *err)
{
    void *found = NULL;
    if (!g_hash_table_lookup_extended(art->ids, name, NULL, &found)) {
        g_autofree char *key = fold_name(name);
        if (!g_hash_table_lookup_extended(art->ids, key, NULL, &found) &&
            strcmp(key, "void") != 0) {
            char problem[128];
            g_snprintf(problem, sizeof problem, "there is no tile \"%.64s\"", name);
            return fail_with_choices(art, problem, err);
        }
    }
    *id = GPOINTER_TO_UINT(found);
    return true;
}

struct hash art_identity(const struct art *art)
{
    return art->identity;
}

struct bounds art_reach(const struct art *art)
{
    return art->reach;
}

size_t art_bytes(const struct art *art)
{
    return art->sprite_bytes + art->maker.bytes + art->definition_bytes +
           art->tiles->len * sizeof(void *);
}

int art_palette(const struct art *art, const struct pixel **colours)
{
    *colours = art->palette.colours;
    return art->palette.count;
}
