#include "world/match.h"

#include <string.h>

#include "world/lineage.h"

/* What an item of `zone` is known by, when it is matched with those of `other`. */
typedef struct hash item_key(const struct zone *zone, int index, const struct zone *other);

/* Pairs the items that have one key, in their order. */
static void pair_by(const struct match *match, item_key *key_of, int from_count, int to_count,
                    int *pairs, bool *taken)
{
    g_autoptr(GHashTable) free_items = table_by_hash(g_free, (GDestroyNotify)g_queue_free);
    for (int to = 0; to < to_count; to++) {
        if (taken[to])
            continue;
        struct hash key = key_of(match->to, to, match->from);
        if (!g_hash_table_contains(free_items, &key))
            g_hash_table_insert(free_items, g_memdup2(&key, sizeof key), g_queue_new());
        g_queue_push_tail(g_hash_table_lookup(free_items, &key), GINT_TO_POINTER(to));
    }
    for (int from = 0; from < from_count; from++) {
        if (pairs[from] != UNMATCHED)
            continue;
        struct hash key = key_of(match->from, from, match->to);
        GQueue *alike = g_hash_table_lookup(free_items, &key);
        if (alike && alike->length > 0)
            taken[pairs[from] = GPOINTER_TO_INT(g_queue_pop_head(alike))] = true;
    }
}

/* By the first key, then what is left by the next. Free the pairs with g_free. */
static int *pair_up(const struct match *match, item_key *const *keys, int from_count, int to_count)
{
    g_autofree bool *taken = g_new0(bool, to_count + 1);
    int *pairs = g_new0(int, from_count + 1);
    for (int from = 0; from < from_count; from++)
        pairs[from] = UNMATCHED;
    for (; *keys; keys++)
        pair_by(match, *keys, from_count, to_count, pairs, taken);
    return pairs;
}

static struct hash mix_text(struct hash hash, const char *text)
{
    return hash_mix(hash, hash_of(text, strlen(text)));
}

static struct hash layer_name(const struct zone *zone, int index, const struct zone *other)
{
    (void)other;
    return mix_text((struct hash){0, !zone->layers[index].grid}, zone->layers[index].name);
}

static int count_named(const struct zone *zone, const char *name)
{
    int count = 0;
    for (int i = 0; i < zone->layer_count; i++)
        count += strcmp(zone->layers[i].name, name) == 0;
    return count;
}

/* Where one of several layers of a name has come or gone, only their cells tell which. */
static struct hash layer_name_or_cells(const struct zone *zone, int index, const struct zone *other)
{
    const struct layer *layer = &zone->layers[index];
    struct hash key = layer_name(zone, index, other);
    int there = count_named(other, layer->name);
    if (!layer->grid || there == 0 || there == count_named(zone, layer->name))
        return key;
    for (struct tile_pos at = {0, 0}; at.y < zone->height; at.y++) {
        uint32_t row[MAX_ZONE_SIDE];
        grid_read_row(layer->grid, at, zone->width, row);
        key = hash_mix(key, hash_of(row, sizeof *row * zone->width));
    }
    return key;
}

static struct hash layer_index(const struct zone *zone, int index, const struct zone *other)
{
    (void)other;
    return (struct hash){!zone->layers[index].grid, (uint64_t)index};
}

static void match_layers(struct match *match)
{
    g_autofree int *pairs =
        pair_up(match, (item_key *const[]){layer_name_or_cells, layer_name, layer_index, NULL},
                match->from->layer_count, match->to->layer_count);
    for (int i = 0; i < match->from->layer_count; i++)
        match->layers[i] = (int16_t)pairs[i];
}

static struct hash tileset_name(const struct zone *zone, int index, const struct zone *other)
{
    (void)other;
    size_t count;
    return mix_text((struct hash){0, 0}, art_tilesets(zone->art, &count)[index].name);
}

static struct hash tileset_look(const struct zone *zone, int index, const struct zone *other)
{
    (void)other;
    size_t count;
    return art_tilesets(zone->art, &count)[index].look;
}

static struct hash tileset_name_and_look(const struct zone *zone, int index,
                                         const struct zone *other)
{
    return hash_mix(tileset_name(zone, index, other), tileset_look(zone, index, other));
}

static void match_tilesets(struct match *match)
{
    size_t from_count;
    size_t to_count;
    const struct art_tileset *from = art_tilesets(match->from->art, &from_count);
    const struct art_tileset *to = art_tilesets(match->to->art, &to_count);
    match->tilesets =
        pair_up(match, (item_key *const[]){tileset_name_and_look, tileset_name, tileset_look, NULL},
                (int)from_count, (int)to_count);
    for (size_t i = 0; i < from_count; i++)
        match->same_ids &=
            match->tilesets[i] != UNMATCHED && from[i].first == to[match->tilesets[i]].first;
}

/* Zones that lie further apart than this share no tile, however far it is. */
static int within_reach(int64_t tiles)
{
    return (int)CLAMP(tiles, -MAX_ZONE_SIDE, MAX_ZONE_SIDE);
}

void match_init(struct match *match, const struct zone *from, const struct zone *to)
{
    *match = (struct match){.from = from,
                            .to = to,
                            .shift = {within_reach((int64_t)from->origin.x - to->origin.x),
                                      within_reach((int64_t)from->origin.y - to->origin.y)},
                            .same_ids = true};
    if (zone_same_shape(from, to)) {
        for (int i = 0; i < from->layer_count; i++)
            match->layers[i] = (int16_t)i;
        return;
    }
    match_layers(match);
    if (from->source && to->source)
        match_tilesets(match);
    else
        match->same_ids = !from->source == !to->source;
}

void match_clear(struct match *match)
{
    g_clear_pointer(&match->tilesets, g_free);
}

struct scene_pos match_scene_shift(const struct match *match)
{
    struct scene_pos was = projection_centre(&match->from->projection, (struct tile_pos){0, 0});
    struct scene_pos is = projection_centre(&match->to->projection, match->shift);
    return (struct scene_pos){is.x - was.x, is.y - was.y};
}

uint32_t match_cell(const struct match *match, uint32_t cell)
{
    if (match->same_ids || cell == 0)
        return cell;
    if (!match->tilesets)
        return UNMATCHED_CELL;

    /* As in Tiled, an id belongs to the last tileset that starts at or below it. */
    uint32_t id = cell & CELL_ID_MASK;
    size_t end;
    const struct art_tileset *from = art_tilesets(match->from->art, &end);
    size_t start = 0;
    while (start < end) {
        size_t middle = start + (end - start) / 2;
        if (from[middle].first <= id)
            start = middle + 1;
        else
            end = middle;
    }
    if (end == 0)
        return cell;
    if (match->tilesets[end - 1] == UNMATCHED)
        return UNMATCHED_CELL;

    size_t count;
    const struct art_tileset *all = art_tilesets(match->to->art, &count);
    const struct art_tileset *to = &all[match->tilesets[end - 1]];
    uint32_t moved = id - from[end - 1].first + to->first;
    uint32_t limit = to + 1 < all + count ? to[1].first : CELL_ID_MASK;
    return moved < limit ? (cell & ~CELL_ID_MASK) | moved : UNMATCHED_CELL;
}

bool match_same_area(const struct match *match)
{
    return match->shift.x == 0 && match->shift.y == 0 && match->from->width == match->to->width &&
           match->from->height == match->to->height;
}

struct hash match_key(const struct zone *zone)
{
    uint64_t words[] = {(uint64_t)zone->lineage->created, (uint64_t)zone->width,
                        (uint64_t)zone->height,           (uint64_t)zone->origin.x,
                        (uint64_t)zone->origin.y,         zone->projection.shape.orientation};
    struct hash key = mix_text(hash_of_words(words, G_N_ELEMENTS(words)), zone->biome);
    for (int i = 0; i < zone->layer_count; i++)
        key = hash_mix_number(mix_text(key, zone->layers[i].name), !zone->layers[i].grid);
    size_t count;
    const struct art_tileset *tilesets = art_tilesets(zone->art, &count);
    for (size_t i = 0; i < count; i++)
        key = hash_mix_number(mix_text(key, tilesets[i].name), tilesets[i].first);
    return key;
}
