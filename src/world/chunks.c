#include "world/chunks.h"

#include "world/blocks.h"
#include "world/scene.h"

enum {
    RENDERER_VERSION = 1, /* raise it when the same sprites come out as other pixels */
    SIDE = 4,             /* of a block of versions */
};

struct chunk_index {
    int chunk_size;
    struct chunk_range range;
    struct hash empty;
    struct blocks versions; /* zero stands for `empty` */
};

static int range_width(struct chunk_range range)
{
    return range.last.cx - range.first.cx + 1;
}

static int range_height(struct chunk_range range)
{
    return range.last.cy - range.first.cy + 1;
}

static struct chunk_range own_chunks(const struct zone *zone, int chunk_size)
{
    struct tile_pos last = {zone->width - 1, zone->height - 1};
    return (struct chunk_range){{0, 0}, chunk_of_tile(last, chunk_size)};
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

static void rehash(struct zone *zone, struct chunk_pos chunk)
{
    struct chunk_index *index = zone->chunks;
    struct hashing hashing = {chunk_bounds(chunk, index->chunk_size),
                              chunk_rect(chunk, index->chunk_size), index->empty};
    scene_visit(zone, zone_visible_layers(zone), hashing.owned, hash_placement, &hashing);
    if (hash_equal(hashing.version, zone_chunk_version(zone, chunk)))
        return;
    int column = chunk.cx - index->range.first.cx;
    int row = chunk.cy - index->range.first.cy;
    struct hash *block = blocks_write(&index->versions, column / SIDE, row / SIDE);
    block[row % SIDE * SIDE + column % SIDE] = hashing.version;
}

void zone_index_chunks(struct zone *zone, int chunk_size)
{
    struct chunk_range own = own_chunks(zone, chunk_size);
    struct chunk_range reached = chunks_under(zone_extent(zone), chunk_size);
    struct chunk_range range = {
        {MIN(reached.first.cx, -1), MIN(reached.first.cy, -1)},
        {MAX(reached.last.cx, own.last.cx + 1), MAX(reached.last.cy, own.last.cy + 1)}};

    chunk_index_free(zone->chunks);
    zone->chunks = g_new(struct chunk_index, 1);
    *zone->chunks = (struct chunk_index){
        chunk_size, range, hash_mix_number((struct hash){0, RENDERER_VERSION}, chunk_size),
        blocks_new(ceil_div(range_width(range), SIDE), ceil_div(range_height(range), SIDE),
                   sizeof(struct hash) * SIDE * SIDE)};
    for (int cy = reached.first.cy; cy <= reached.last.cy; cy++)
        for (int cx = reached.first.cx; cx <= reached.last.cx; cx++)
            rehash(zone, (struct chunk_pos){cx, cy});
}

/* The chunks that a difference between two grids dirties. */
struct dirtying {
    const struct zone *zone;
    const struct layer *layer;
    bool *marks; /* over the index's range */
    GArray *dirty;
};

static bool *mark_of(const struct dirtying *dirtying, struct chunk_pos chunk)
{
    struct chunk_range range = dirtying->zone->chunks->range;
    return &dirtying->marks[(chunk.cy - range.first.cy) * range_width(range) + chunk.cx -
                            range.first.cx];
}

static void mark(struct dirtying *dirtying, struct chunk_pos chunk)
{
    if (!*mark_of(dirtying, chunk))
        g_array_append_val(dirtying->dirty, chunk);
    *mark_of(dirtying, chunk) = true;
}

static void mark_reached(struct dirtying *dirtying, struct tile_pos tile, uint32_t cell)
{
    const struct sprite *sprite = art_sprite(dirtying->zone->art, cell);
    if (!sprite || !dirtying->layer->visible)
        return;
    int chunk_size = zone_chunk_size(dirtying->zone);
    struct scene_pos at = projection_centre(&dirtying->zone->projection, tile);
    at.x += dirtying->layer->offset.x;
    at.y += dirtying->layer->offset.y;
    struct chunk_range near = chunks_under(bounds_moved(sprite->bounds, at), chunk_size);
    for (int cy = near.first.cy; cy <= near.last.cy; cy++) {
        for (int cx = near.first.cx; cx <= near.last.cx; cx++) {
            struct chunk_pos chunk = {cx, cy};
            if (chunk_range_has(zone_chunk_range(dirtying->zone), chunk) &&
                !*mark_of(dirtying, chunk) &&
                sprite_reaches(sprite, at, chunk_bounds(chunk, chunk_size)))
                mark(dirtying, chunk);
        }
    }
}

static void mark_change(void *context, struct tile_pos at, uint32_t before, uint32_t after)
{
    struct dirtying *dirtying = context;
    mark(dirtying, chunk_of_tile(at, zone_chunk_size(dirtying->zone)));
    mark_reached(dirtying, at, before);
    mark_reached(dirtying, at, after);
}

static int by_row(const void *first, const void *second)
{
    const struct chunk_pos *a = first;
    const struct chunk_pos *b = second;
    return a->cy != b->cy ? a->cy - b->cy : a->cx - b->cx;
}

void zone_reindex_chunks(struct zone *after, const struct zone *before, GArray *dirty)
{
    chunk_index_free(after->chunks);
    after->chunks = g_memdup2(before->chunks, sizeof *before->chunks);
    after->chunks->versions = blocks_copy(&before->chunks->versions);

    struct chunk_range range = after->chunks->range;
    g_autofree bool *marks = g_new0(bool, (size_t)range_width(range) * range_height(range));
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(struct chunk_pos));
    for (int i = 0; i < after->layer_count; i++) {
        struct dirtying dirtying = {after, &after->layers[i], marks, found};
        if (after->layers[i].grid)
            grid_compare(before->layers[i].grid, after->layers[i].grid, mark_change, &dirtying);
    }
    g_array_sort(found, by_row);
    for (guint i = 0; i < found->len; i++)
        rehash(after, g_array_index(found, struct chunk_pos, i));
    g_array_append_vals(dirty, found->data, found->len);
}

void zone_compare_chunks(const struct zone *after, const struct zone *before, GArray *dirty)
{
    struct chunk_range range = after->chunks->range;
    for (int cy = range.first.cy; cy <= range.last.cy; cy++) {
        for (int cx = range.first.cx; cx <= range.last.cx; cx++) {
            struct chunk_pos chunk = {cx, cy};
            if (!hash_equal(zone_chunk_version(after, chunk), zone_chunk_version(before, chunk)))
                g_array_append_val(dirty, chunk);
        }
    }
}

int zone_chunk_size(const struct zone *zone)
{
    return zone->chunks->chunk_size;
}

struct chunk_range zone_chunk_range(const struct zone *zone)
{
    return zone->chunks->range;
}

struct hash zone_chunk_version(const struct zone *zone, struct chunk_pos chunk)
{
    const struct chunk_index *index = zone->chunks;
    if (!chunk_range_has(index->range, chunk))
        return index->empty;
    int column = chunk.cx - index->range.first.cx;
    int row = chunk.cy - index->range.first.cy;
    const struct hash *block = blocks_read(&index->versions, column / SIDE, row / SIDE);
    struct hash unset = {0, 0};
    struct hash version = block ? block[row % SIDE * SIDE + column % SIDE] : unset;
    return hash_equal(version, unset) ? index->empty : version;
}

struct hash zone_empty_version(const struct zone *zone)
{
    return zone->chunks->empty;
}

bool zone_lists_chunk(const struct zone *zone, struct chunk_pos chunk)
{
    return chunk_range_has(own_chunks(zone, zone_chunk_size(zone)), chunk) ||
           !hash_equal(zone_chunk_version(zone, chunk), zone_empty_version(zone));
}

void zone_list_chunks(const struct zone *zone, GArray *chunks)
{
    struct chunk_range range = zone->chunks->range;
    for (int cy = range.first.cy; cy <= range.last.cy; cy++) {
        for (int cx = range.first.cx; cx <= range.last.cx; cx++) {
            struct chunk_pos chunk = {cx, cy};
            if (zone_lists_chunk(zone, chunk))
                g_array_append_val(chunks, chunk);
        }
    }
}

void chunk_index_free(struct chunk_index *index)
{
    if (index)
        blocks_clear(&index->versions);
    g_free(index);
}
