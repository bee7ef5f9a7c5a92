/* An art's tiles: their ids, names and tilesets. */
#include <inttypes.h>
#include <string.h>

#include "world/art_parts.h"
#include "world/limits.h"

enum {
    CHOICES_LENGTH = 280, /* leaves a message room for the problem and its place */
    NAME_OVERHEAD = 32,
};

static void free_tiles(void *data)
{
    struct art_tiles *tiles = data;
    g_ptr_array_free(tiles->names, TRUE);
    g_hash_table_destroy(tiles->ids);
    g_array_free(tiles->tilesets, TRUE);
    g_string_chunk_free(tiles->strings);
    g_free(tiles);
}

struct share *art_tiles_new(struct hash identity, const struct sprite_maker *maker)
{
    struct art_tiles *tiles = g_new(struct art_tiles, 1);
    *tiles = (struct art_tiles){
        .identity = identity,
        .names = g_ptr_array_new(),
        .ids = g_hash_table_new(g_str_hash, g_str_equal),
        .tilesets = g_array_new(FALSE, FALSE, sizeof(struct art_tileset)),
        .strings = g_string_chunk_new(256),
        .reach = maker ? maker->ground : bounds_of_tiles((struct tile_rect){0, 0, 1, 1}),
    };
    g_ptr_array_set_size(tiles->names, 1);
    struct share *share = share_new(tiles, sizeof *tiles, free_tiles);
    if (maker) {
        tiles->maker = *maker;
        share_add_part(share, share_retain(maker->context));
    }
    return share;
}

static struct share *tiles_to_write(const struct art *art)
{
    struct share *share = art->share->parts->pdata[0];
    g_assert(share_is_private(art->share) && share_is_private(share));
    return share;
}

/* People write "Boss gate" and "boss-gate" for boss_gate. */
static char *fold_name(const char *name)
{
    g_autofree char *text = g_utf8_make_valid(name, -1);
    return g_strdelimit(g_utf8_casefold(text, -1), " -", '_');
}

static char *keep_text(const struct art *art, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    tiles_to_write(art)->bytes += strlen(valid) + NAME_OVERHEAD;
    return g_string_chunk_insert(art->tiles->strings, valid);
}

static const char *name_of(const struct art *art, uint32_t id)
{
    return id < art->tiles->names->len ? art->tiles->names->pdata[id] : NULL;
}

bool art_define(struct art *art, uint32_t id, const char *name, struct bounds reach,
                struct error *err)
{
    struct art_tiles *tiles = art->tiles;
    if (id > MAX_TILE_ID)
        return fail(err, ERROR_INVALID, "tile id %" PRIu32 " is past the limit of %d", id,
                    MAX_TILE_ID);
    if (name_of(art, id))
        return fail(err, ERROR_INVALID, "tile id %" PRIu32 " is defined twice", id);
    if (id >= tiles->names->len) {
        tiles_to_write(art)->bytes += (id + 1 - tiles->names->len) * sizeof(void *);
        g_ptr_array_set_size(tiles->names, (int)id + 1);
    }
    tiles->reach = bounds_union(tiles->reach, reach);
    tiles->names->pdata[id] = name ? keep_text(art, name) : (char *)"";
    g_autofree char *key = name ? fold_name(name) : NULL;
    if (key && !g_hash_table_contains(tiles->ids, key))
        g_hash_table_insert(tiles->ids, keep_text(art, key), GUINT_TO_POINTER(id));
    return true;
}

void art_add_tileset(struct art *art, struct art_tileset tileset)
{
    tileset.name = keep_text(art, tileset.name);
    g_array_append_val(art->tiles->tilesets, tileset);
}

void art_shelve(struct art *art)
{
    struct share *shared =
        shelf_put(art_shelf(art), shelf_name("tiles", art_identity(art)), tiles_to_write(art));
    art->share->parts->pdata[0] = shared;
    art->tiles = shared->value;
}

bool art_has(const struct art *art, uint32_t id)
{
    return id == 0 || name_of(art, id);
}

/* Fails with "PROBLEM; " and what the art does have. */
static bool fail_with_choices(const struct art *art, const char *problem, struct error *err)
{
    g_autoptr(GString) choices = g_string_new(NULL);
    for (uint32_t id = 0; id < art_id_limit(art); id++) {
        const char *name = art_name(art, id);
        if (!name)
            continue;
        if (choices->len + strlen(name) > CHOICES_LENGTH) {
            g_string_append(choices, ", ...");
            break;
        }
        g_string_append_printf(choices, "%s%" PRIu32 " %s", choices->len ? ", " : "", id, name);
    }
    if (art->tiles->maker.make)
        return fail(err, ERROR_INVALID,
                    "%s; the tilesets' ids end at %u, and the named ones are %s", problem,
                    art_id_limit(art) - 1, choices->str);
    return fail(err, ERROR_INVALID, "%s; the tiles are %s", problem, choices->str);
}

bool art_check(const struct art *art, uint32_t cell, struct error *err)
{
    uint32_t id = cell & CELL_ID_MASK, flips = art->tiles->maker.flips;
    if (art_has(art, id) && (cell & ~flips) == id)
        return true;
    char problem[64];
    g_snprintf(problem, sizeof problem, "there is no tile %" PRIu32, cell & ~flips);
    return fail_with_choices(art, problem, err);
}

uint32_t art_id_limit(const struct art *art)
{
    return art->tiles->names->len;
}

const char *art_name(const struct art *art, uint32_t id)
{
    const char *name = name_of(art, id);
    if (name && *name)
        return name;
    return id == 0 ? "void" : NULL;
}

bool art_find(const struct art *art, const char *name, uint32_t *id, struct error *err)
{
    void *found = NULL;
    if (!g_hash_table_lookup_extended(art->tiles->ids, name, NULL, &found)) {
        g_autofree char *key = fold_name(name);
        if (!g_hash_table_lookup_extended(art->tiles->ids, key, NULL, &found) &&
            strcmp(key, "void") != 0) {
            char problem[128];
            g_snprintf(problem, sizeof problem, "there is no tile \"%.64s\"", name);
            return fail_with_choices(art, problem, err);
        }
    }
    *id = GPOINTER_TO_UINT(found);
    return true;
}

const struct art_tileset *art_tilesets(const struct art *art, size_t *count)
{
    *count = art->tiles->tilesets->len;
    return (const struct art_tileset *)art->tiles->tilesets->data;
}

struct hash art_identity(const struct art *art)
{
    return art->tiles->identity;
}

struct bounds art_reach(const struct art *art)
{
    return art->tiles->reach;
}

struct shelf *art_shelf(const struct art *art)
{
    return art->tiles->maker.shelf;
}
