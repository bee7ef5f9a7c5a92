#include "world/match.h"

#include <string.h>

#include "world/lineage.h"

/* Whether item `from` of one list may be item `to` of the other. */
typedef bool likeness(const struct match *match, int from, int to);

/* Pairs what is alike by the first test, then what is left by the next. An item keeps its own index
 * if it can, and else takes the first that is free. */
static void pair_up(const struct match *match, likeness *const *tests, int from_count, int to_count,
                    int *pairs)
{
    g_autofree bool *taken = g_new0(bool, to_count);
    for (int from = 0; from < from_count; from++)
        pairs[from] = UNMATCHED;
    for (; *tests; tests++) {
        for (int from = 0; from < MIN(from_count, to_count); from++)
            if (pairs[from] == UNMATCHED && !taken[from] && (*tests)(match, from, from))
                taken[pairs[from] = from] = true;
        for (int from = 0; from < from_count; from++)
            for (int to = 0; pairs[from] == UNMATCHED && to < to_count; to++)
                if (!taken[to] && (*tests)(match, from, to))
                    taken[pairs[from] = to] = true;
    }
}

static bool same_kind_of_layer(const struct match *match, int from, int to)
{
    return !match->from->layers[from].grid == !match->to->layers[to].grid;
}

static bool same_layer_name(const struct match *match, int from, int to)
{
    return same_kind_of_layer(match, from, to) &&
           strcmp(match->from->layers[from].name, match->to->layers[to].name) == 0;
}

static bool same_layer_index(const struct match *match, int from, int to)
{
    return from == to && same_kind_of_layer(match, from, to);
}

static void match_layers(struct match *match)
{
    int pairs[MAX_LAYERS] = {0};
    pair_up(match, (likeness *const[]){same_layer_name, same_layer_index, NULL},
            match->from->layer_count, match->to->layer_count, pairs);
    for (int i = 0; i < match->from->layer_count; i++)
        match->layers[i] = (int16_t)pairs[i];
}

static const struct art_tileset *tileset_of(const struct zone *zone, int index)
{
    size_t count;
    return &art_tilesets(zone->art, &count)[index];
}

static bool same_tileset_name(const struct match *match, int from, int to)
{
    return strcmp(tileset_of(match->from, from)->name, tileset_of(match->to, to)->name) == 0;
}

static bool same_tileset_look(const struct match *match, int from, int to)
{
    return hash_equal(tileset_of(match->from, from)->look, tileset_of(match->to, to)->look);
}

static bool same_tileset(const struct match *match, int from, int to)
{
    return same_tileset_name(match, from, to) && same_tileset_look(match, from, to);
}

static void match_tilesets(struct match *match)
{
    size_t from_count;
    size_t to_count;
    const struct art_tileset *from = art_tilesets(match->from->art, &from_count);
    const struct art_tileset *to = art_tilesets(match->to->art, &to_count);
    match->tilesets = g_new0(int, from_count + 1);
    pair_up(match, (likeness *const[]){same_tileset, same_tileset_name, same_tileset_look, NULL},
            (int)from_count, (int)to_count, match->tilesets);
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
    match_layers(match);
    if (from->source && to->source && !zone_same_shape(from, to))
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

int match_layer_back(const struct match *match, int layer)
{
    for (int i = 0; i < match->from->layer_count; i++)
        if (match->layers[i] == layer)
            return i;
    return UNMATCHED;
}

bool match_same_area(const struct match *match)
{
    return match->shift.x == 0 && match->shift.y == 0 && match->from->width == match->to->width &&
           match->from->height == match->to->height;
}

static struct hash mix_text(struct hash hash, const char *text)
{
    return hash_mix(hash, hash_of(text, strlen(text)));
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
