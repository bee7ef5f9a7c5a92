#include "formats/tiled/catalogue.h"

#include <string.h>

#include "formats/tiled/placing.h"

struct range {
    int first; /* it ends where the next one starts */
    const struct tileset *tileset;
};

static void free_catalogue(void *data)
{
    struct catalogue *catalogue = data;
    g_ptr_array_free(catalogue->tilesets, TRUE);
    g_hash_table_destroy(catalogue->by_file);
    g_array_free(catalogue->ranges, TRUE);
    g_free(catalogue);
}

struct catalogue *catalogue_new(const struct map_frame *frame, struct shelf *shelf)
{
    struct catalogue *catalogue = g_new(struct catalogue, 1);
    *catalogue = (struct catalogue){
        .share = share_new(catalogue, sizeof *catalogue, free_catalogue),
        .frame = *frame,
        .images = map_images_new(shelf),
        .tiles_left = MAX_TILES,
        .tilesets = g_ptr_array_new_with_free_func((GDestroyNotify)tileset_free),
        .by_file = g_hash_table_new(NULL, NULL),
        .ranges = g_array_new(FALSE, FALSE, sizeof(struct range)),
    };
    share_add_part(catalogue->share, catalogue->images);
    return catalogue;
}

static const struct tileset *keep(struct catalogue *catalogue, struct tileset *tileset)
{
    if (tileset) {
        g_ptr_array_add(catalogue->tilesets, tileset);
        catalogue->share->bytes += tileset->bytes;
    }
    return tileset;
}

const struct tileset *catalogue_load(struct catalogue *catalogue, const struct element *element,
                                     const struct bundle_file *referrer, struct sources *sources,
                                     struct remarks *remarks, struct error *err)
{
    const char *reference = element_get(element, "source", NULL);
    const struct bundle_file *file =
        reference ? sources_find(sources, referrer, reference, err) : referrer;
    if (!file && err->kind != ERROR_NOT_FOUND)
        return NULL;
    struct tileset *tileset = reference ? g_hash_table_lookup(catalogue->by_file, file) : NULL;
    if (tileset)
        return tileset;

    struct element *external =
        reference && file ? sources_parse(sources, file, "tileset", err) : NULL;
    if (!reference || external) {
        struct tileset_reading reading = {&catalogue->frame, sources, remarks, catalogue->images,
                                          catalogue->tiles_left};
        tileset = tileset_read(&reading, external ? external : element, file, external, err);
        catalogue->tiles_left = reading.tiles_left;
        element_free(external);
    } else if (err->kind != ERROR_TOO_LARGE) {
        tileset = tileset_lacking(reference, err);
        forgive(remarks, "%s", tileset->lack.message);
    }
    if (tileset && reference && file)
        g_hash_table_insert(catalogue->by_file, (void *)file, tileset);
    return keep(catalogue, tileset);
}

static int compare_ranges(const void *a, const void *b)
{
    return ((const struct range *)a)->first - ((const struct range *)b)->first;
}

bool catalogue_read(struct catalogue *catalogue, const struct element *map,
                    const struct bundle_file *file, struct sources *sources,
                    struct remarks *remarks, struct error *err)
{
    size_t tiles = 0;
    for (const struct element *at = element_child(map, "tileset"); at; at = element_next(at)) {
        struct range range;
        if (!element_require(at, "firstgid", 1, MAX_TILE_ID, &range.first, err))
            return fail_in(err, "tileset \"%.64s\"",
                           element_get(at, "source", element_get(at, "name", "")));
        range.tileset = catalogue_load(catalogue, at, file, sources, remarks, err);
        if (!range.tileset)
            return false;
        tiles += range.tileset->tiles->len;
        if (tiles > MAX_TILES)
            return fail(err, ERROR_INVALID, "the tilesets pass the limit of %d tiles", MAX_TILES);
        g_array_append_val(catalogue->ranges, range);
    }
    g_array_sort(catalogue->ranges, compare_ranges);
    map_images_keep_sheets(catalogue->images);
    return true;
}

static const struct range *range_at(const struct catalogue *catalogue, guint index)
{
    return &g_array_index(catalogue->ranges, struct range, index);
}

const struct tileset *catalogue_split(const struct catalogue *catalogue, uint32_t *id)
{
    guint begun = 0;
    for (guint end = catalogue->ranges->len; begun < end;) {
        guint middle = (begun + end) / 2;
        if ((uint32_t)range_at(catalogue, middle)->first <= *id)
            begun = middle + 1;
        else
            end = middle;
    }
    if (begun == 0)
        return NULL;
    *id -= (uint32_t)range_at(catalogue, begun - 1)->first;
    return range_at(catalogue, begun - 1)->tileset;
}

uint32_t catalogue_first_id(const struct catalogue *catalogue, const struct tileset *tileset)
{
    for (guint i = 0; i < catalogue->ranges->len; i++)
        if (range_at(catalogue, i)->tileset == tileset)
            return (uint32_t)range_at(catalogue, i)->first;
    return 0;
}

/* How many of the range's tiles have ids: a sheet that has grown runs into the next one's. */
static guint tiles_in_range(const struct catalogue *catalogue, guint index)
{
    const struct range *range = range_at(catalogue, index);
    const GArray *tiles = range->tileset->tiles;
    int end = index + 1 < catalogue->ranges->len ? range[1].first : G_MAXINT;
    guint count = tiles->len;
    while (count && range->first + g_array_index(tiles, struct tileset_tile, count - 1).id >= end)
        count--;
    return count;
}

static const struct tileset_tile *tile_of(const struct catalogue *catalogue, uint32_t id)
{
    const struct tileset *tileset = catalogue_split(catalogue, &id);
    return tileset_find(tileset, id);
}

static struct share *make_sprite(const void *context, uint32_t cell, int frame,
                                 struct sprite_batch *batch, struct error *err)
{
    const struct catalogue *catalogue = context;
    const struct tileset_tile *tile = tile_of(catalogue, cell & CELL_ID_MASK);
    struct stamp stamp;
    struct share *sprite =
        stamp_of_cell(&catalogue->frame, tile, tile_shown(tile, frame), cell, &stamp, err)
            ? stamp_sprite(&stamp, batch, err)
            : NULL;
    if (!sprite)
        fail_in(err, "tile %u", cell & CELL_ID_MASK);
    return sprite;
}

static int frame_duration(const void *catalogue, uint32_t id, int frame)
{
    const struct tileset_tile *tile = tile_of(catalogue, id);
    return frame < tile_frame_count(tile) ? tile->notes->frames[frame].milliseconds : -1;
}

/* Art that is too large is left out here, and refused only if a cell uses it. */
static struct bounds reach_of(const struct map_frame *frame, const struct tileset_tile *tile)
{
    struct bounds reach = bounds_empty();
    struct stamp stamp;
    struct error unused;
    for (uint32_t flips = 0; flips < 16; flips++)
        if (stamp_of_cell(frame, tile, tile_shown(tile, 0),
                          flips << CELL_FLIP_SHIFT & flips_of(frame), &stamp, &unused))
            reach = bounds_union(reach, bounds_of_rect(stamp.window));
    return reach;
}

static bool define_range(const struct catalogue *catalogue, guint index, struct art *art,
                         struct error *err)
{
    const struct range *range = range_at(catalogue, index);
    const struct tileset *tileset = range->tileset;
    struct art_tileset listed = {tileset->name, (uint32_t)range->first, 0, tileset->columns,
                                 tileset->hash};
    struct bounds reach = bounds_empty();
    for (guint i = 0, count = tiles_in_range(catalogue, index); i < count; i++) {
        const struct tileset_tile *tile = &g_array_index(tileset->tiles, struct tileset_tile, i);
        uint32_t id = (uint32_t)(range->first + tile->id);
        if (tileset_find(tileset, (uint32_t)tile->id) != tile ||
            tileset_lack(tileset, (uint32_t)tile->id))
            continue;
        /* A sheet's tiles are all of one size. */
        if (listed.count == 0 || !tileset->columns)
            reach = reach_of(&catalogue->frame, tile);
        if (!art_define(art, id, tile->notes ? tile->notes->name : NULL, reach, err))
            return false;
        listed.count = (uint32_t)tile->id + 1;
    }
    if (listed.count)
        art_add_tileset(art, listed);
    return true;
}

/* Of all that the art's tiles depend on, and so of nothing else in the map. */
static struct hash identity_of(const struct catalogue *catalogue)
{
    const struct map_frame *frame = &catalogue->frame;
    uint64_t words[] = {(uint64_t)frame->rules, frame->own_grid,
                        frame->projection.shape.orientation, (uint64_t)frame->grid.x,
                        (uint64_t)frame->grid.y};
    struct hash hash = hash_of_words(words, G_N_ELEMENTS(words));
    for (guint i = 0; i < catalogue->ranges->len; i++) {
        const struct tileset *tileset = range_at(catalogue, i)->tileset;
        hash = hash_mix_number(hash, range_at(catalogue, i)->first);
        hash = hash_mix(hash_mix_number(hash, tileset->columns), tileset->hash);
        hash = hash_mix(hash, hash_of(tileset->name, strlen(tileset->name)));
    }
    return hash;
}

static struct bounds ground_of_tile(const struct projection *projection)
{
    struct scene_pos centre = projection_centre(projection, (struct tile_pos){0, 0});
    return bounds_moved(projection_ground(projection, (struct tile_rect){0, 0, 1, 1}),
                        (struct scene_pos){-centre.x, -centre.y});
}

struct art *catalogue_art(struct catalogue *catalogue, struct shelf *shelf, struct error *err)
{
    struct sprite_maker maker = {make_sprite,
                                 frame_duration,
                                 catalogue->share,
                                 shelf,
                                 flips_of(&catalogue->frame),
                                 ground_of_tile(&catalogue->frame.projection)};
    struct art *art = art_new(identity_of(catalogue), &maker);
    for (guint i = 0; i < catalogue->ranges->len; i++) {
        if (!define_range(catalogue, i, art, err)) {
            art_release(art);
            return NULL;
        }
    }
    art_shelve(art);
    return art;
}

struct bytes *catalogue_notes(const struct catalogue *catalogue)
{
    GString *out = g_string_new("{");
    for (guint i = 0; i < catalogue->ranges->len; i++) {
        const struct range *range = range_at(catalogue, i);
        const GArray *tiles = range->tileset->tiles;
        /* One file may be listed many times over. */
        for (guint k = 0, count = tiles_in_range(catalogue, i);
             k < count && out->len < MAX_ANNOTATION_BYTES; k++) {
            const struct tileset_tile *tile = &g_array_index(tiles, struct tileset_tile, k);
            if (tile->notes && tile->notes->json)
                g_string_append_printf(out, "%s\"%d\":%s", out->len > 1 ? "," : "",
                                       range->first + tile->id, tile->notes->json);
        }
    }
    return bytes_take_string(g_string_append_c(out, '}'));
}
