#include "world/chunks.h"

#include "world/scene.h"

enum {
    RENDERER_VERSION = 1, /* raise it when the same sprites come out as other pixels */
    SIDE = 4,             /* of a block of versions */
};

static int range_width(struct chunk_range range)
{
    return range.last.cx - range.first.cx + 1;
}

static int range_height(struct chunk_range range)
{
    return range.last.cy - range.first.cy + 1;
}

/* The diamonds that the zone's tiles belong to. */
static struct chunk_range own_diamonds(const struct zone *zone, struct cut cut)
{
    struct tile_pos last = {zone->width - 1, zone->height - 1};
    return (struct chunk_range){{0, 0}, chunk_of_tile(cut, &zone->projection, last)};
}

struct hashing {
    struct bounds owned;
    struct scene_rect rect;
    struct hash version;
};

static void hash_placement(void *context, const struct placement *placement)
{
    struct hashing *hashing = context;
    if (!sprite_reaches(placement->sprite, placement->at, hashing->owned))
        return;
    struct pixel tint = placement->tint;
    uint32_t x = (uint32_t)(placement->at.x - hashing->rect.left);
    uint32_t y = (uint32_t)(placement->at.y - hashing->rect.top);
    uint64_t words[] = {
        hashing->version.high,        hashing->version.low,
        placement->sprite->hash.high, placement->sprite->hash.low,
        (uint64_t)x << 32 | y,        (uint32_t)tint.r << 24 | tint.g << 16 | tint.b << 8 | tint.a};
    hashing->version = hash_of_words(words, G_N_ELEMENTS(words));
}

static void rehash(struct chunks *chunks, struct chunk_pos chunk)
{
    const struct zone *zone = chunks->zone;
    struct hashing hashing = {chunk_bounds(chunks->cut, chunk), chunk_rect(chunks->cut, chunk),
                              chunks->empty};
    scene_visit(zone, zone_visible_layers(zone), hashing.owned, hash_placement, &hashing);
    if (hash_equal(hashing.version, chunks_version(chunks, chunk)))
        return;

    int column = chunk.cx - chunks->range.first.cx;
    int row = chunk.cy - chunks->range.first.cy;
    struct hash *block = blocks_write(&chunks->versions, column / SIDE, row / SIDE);
    block[row % SIDE * SIDE + column % SIDE] = hashing.version;
}

/* A ring of aprons can be asked for around a zone's diamonds, however flat its art is. */
static struct chunk_range with_aprons(struct chunk_range reached, struct chunk_range own)
{
    return (struct chunk_range){
        {MIN(reached.first.cx, -1), MIN(reached.first.cy, -1)},
        {MAX(reached.last.cx, own.last.cx + 1), MAX(reached.last.cy, own.last.cy + 1)}};
}

struct chunks *chunks_new(const struct zone *zone, struct cut cut)
{
    g_assert(cut_suits(cut.kind, &zone->projection));
    bool diamonds = cut.kind == CUT_DIAMONDS;
    struct chunk_range reached = chunks_under(cut, zone_extent(zone));
    struct chunk_range range = diamonds ? with_aprons(reached, own_diamonds(zone, cut)) : reached;

    struct chunks *chunks = g_new(struct chunks, 1);
    *chunks = (struct chunks){zone_retain(zone), cut, range,
                              hash_mix_number((struct hash){0, RENDERER_VERSION},
                                              diamonds ? cut.chunk_size : SQUARE_SIDE),
                              blocks_new(ceil_div(range_width(range), SIDE),
                                         ceil_div(range_height(range), SIDE),
                                         sizeof(struct hash) * SIDE * SIDE)};
    for (int cy = reached.first.cy; cy <= reached.last.cy; cy++)
        for (int cx = reached.first.cx; cx <= reached.last.cx; cx++)
            rehash(chunks, (struct chunk_pos){cx, cy});
    return chunks;
}

/* The chunks that a difference between two grids dirties. */
struct dirtying {
    const struct chunks *chunks;
    const struct art *old_art;
    bool *marks; /* over their range */
    GArray *dirty;
};

static bool *mark_of(const struct dirtying *dirtying, struct chunk_pos chunk)
{
    struct chunk_range range = dirtying->chunks->range;
    return &dirtying->marks[(chunk.cy - range.first.cy) * range_width(range) + chunk.cx -
                            range.first.cx];
}

static void mark(struct dirtying *dirtying, struct chunk_pos chunk)
{
    if (!*mark_of(dirtying, chunk))
        g_array_append_val(dirtying->dirty, chunk);
    *mark_of(dirtying, chunk) = true;
}

static void mark_reached(struct dirtying *dirtying, struct scene_pos at,
                         const struct sprite *sprite)
{
    const struct chunks *chunks = dirtying->chunks;

    if (!sprite)
        return;
    struct chunk_range near = chunks_under(chunks->cut, bounds_moved(sprite->bounds, at));
    for (int cy = near.first.cy; cy <= near.last.cy; cy++) {
        for (int cx = near.first.cx; cx <= near.last.cx; cx++) {
            struct chunk_pos chunk = {cx, cy};
            if (chunk_range_has(chunks->range, chunk) && !*mark_of(dirtying, chunk) &&
                sprite_reaches(sprite, at, chunk_bounds(chunks->cut, chunk)))
                mark(dirtying, chunk);
        }
    }
}

static bool mark_change(void *context, const struct cell_change *change)
{
    struct dirtying *dirtying = context;
    const struct chunks *chunks = dirtying->chunks;
    const struct layer *layer = &chunks->zone->layers[change->layer];
    struct tile_pos tile = change->at;
    if (chunks->cut.kind == CUT_DIAMONDS) /* the game's rule, whatever is drawn */
        mark(dirtying, chunk_of_tile(chunks->cut, &chunks->zone->projection, tile));
    if (!layer->visible)
        return true;
    struct projection projection = layer_projection(chunks->zone, layer);
    struct scene_pos at = projection_centre(&projection, tile);
    at.x += layer->offset.x;
    at.y += layer->offset.y;
    mark_reached(dirtying, at, art_sprite(dirtying->old_art, change->before));
    mark_reached(dirtying, at, art_sprite(chunks->zone->art, change->after));
    return true;
}

static int by_row(const void *first, const void *second)
{
    const struct chunk_pos *a = first;
    const struct chunk_pos *b = second;
    return a->cy != b->cy ? a->cy - b->cy : a->cx - b->cx;
}

struct chunks *chunks_after_edit(const struct chunks *before, const struct diff *edit,
                                 GArray *dirty)
{
    g_assert(before->zone == edit->before);
    struct chunks *after = g_memdup2(before, sizeof *before);
    after->zone = zone_retain(edit->after);
    after->versions = blocks_copy(&before->versions);

    g_autofree bool *marks =
        g_new0(bool, (size_t)range_width(after->range) * range_height(after->range));
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(struct chunk_pos));
    diff_visit(edit, 0, mark_change, &(struct dirtying){after, edit->before->art, marks, found});

    g_array_sort(found, by_row);
    for (guint i = 0; i < found->len; i++)
        rehash(after, g_array_index(found, struct chunk_pos, i));
    g_array_append_vals(dirty, found->data, found->len);
    return after;
}

void chunks_free(struct chunks *chunks)
{
    if (!chunks)
        return;
    zone_release(chunks->zone);
    blocks_clear(&chunks->versions);
    g_free(chunks);
}

struct hash chunks_version(const struct chunks *chunks, struct chunk_pos chunk)
{
    if (!chunk_range_has(chunks->range, chunk))
        return chunks->empty;
    int column = chunk.cx - chunks->range.first.cx;
    int row = chunk.cy - chunks->range.first.cy;
    const struct hash *block = blocks_read(&chunks->versions, column / SIDE, row / SIDE);
    struct hash unset = {0, 0};
    struct hash version = block ? block[row % SIDE * SIDE + column % SIDE] : unset;
    return hash_equal(version, unset) ? chunks->empty : version;
}

bool chunks_lists(const struct chunks *chunks, struct chunk_pos chunk)
{
    return !hash_equal(chunks_version(chunks, chunk), chunks->empty) ||
           (chunks->cut.kind == CUT_DIAMONDS &&
            chunk_range_has(own_diamonds(chunks->zone, chunks->cut), chunk));
}

void chunks_list(const struct chunks *chunks, GArray *listed)
{
    struct chunk_range range = chunks->range;
    for (int cy = range.first.cy; cy <= range.last.cy; cy++) {
        for (int cx = range.first.cx; cx <= range.last.cx; cx++) {
            struct chunk_pos chunk = {cx, cy};
            if (chunks_lists(chunks, chunk))
                g_array_append_val(listed, chunk);
        }
    }
}

void chunks_compare(const struct chunks *after, const struct chunks *before, GArray *dirty)
{
    struct chunk_range range = after->range;
    for (int cy = range.first.cy; cy <= range.last.cy; cy++) {
        for (int cx = range.first.cx; cx <= range.last.cx; cx++) {
            struct chunk_pos chunk = {cx, cy};
            if (!hash_equal(chunks_version(after, chunk), chunks_version(before, chunk)))
                g_array_append_val(dirty, chunk);
        }
    }
}
