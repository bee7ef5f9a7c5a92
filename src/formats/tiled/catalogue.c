#include "formats/tiled/catalogue.h"

#include <math.h>

enum { MAX_GRID_SIDE = 8192 };

struct range {
    int first; /* it ends where the next one starts */
    const struct tileset *tileset;
};

const struct tileset *catalogue_load(struct catalogue *catalogue, const struct element *element,
                                     const struct bundle_file *referrer, struct sources *sources,
                                     struct error *err)
{
    const char *reference = element_get(element, "source", NULL);
    const struct bundle_file *file =
        reference ? sources_find(sources, referrer, reference, err) : referrer;
    if (!file)
        return NULL;
    struct tileset *tileset = reference ? g_hash_table_lookup(catalogue->by_file, file) : NULL;
    if (tileset)
        return tileset;

    struct element *external = reference ? sources_parse(sources, file, "tileset", err) : NULL;
    if (reference && !external)
        return NULL;
    tileset = tileset_read(external ? external : element, file, sources, catalogue->pictures,
                           &catalogue->tile_budget, err);
    element_free(external);
    if (tileset)
        g_ptr_array_add(catalogue->tilesets, tileset);
    if (tileset && reference)
        g_hash_table_insert(catalogue->by_file, (void *)file, tileset);
    else if (reference)
        fail_in(err, "%.150s", file->path);
    return tileset;
}

static int compare_ranges(const void *a, const void *b)
{
    return ((const struct range *)a)->first - ((const struct range *)b)->first;
}

static bool read_ranges(struct catalogue *catalogue, const struct element *map,
                        const struct bundle_file *file, struct sources *sources, struct error *err)
{
    size_t tiles = 0;
    for (const struct element *at = element_child(map, "tileset"); at; at = element_next(at)) {
        struct range range;
        if (!element_require(at, "firstgid", 1, MAX_TILE_ID, &range.first, err))
            return fail_in(err, "tileset \"%.64s\"",
                           element_get(at, "source", element_get(at, "name", "")));
        range.tileset = catalogue_load(catalogue, at, file, sources, err);
        if (!range.tileset)
            return false;
        tiles += range.tileset->tiles->len;
        if (tiles > MAX_TILES)
            return fail(err, ERROR_INVALID, "the tilesets pass the limit of %d tiles", MAX_TILES);
        g_array_append_val(catalogue->ranges, range);
    }
    g_array_sort(catalogue->ranges, compare_ranges);
    return true;
}

struct catalogue *catalogue_read(const struct element *map, const struct bundle_file *file,
                                 struct sources *sources, struct error *err)
{
    int width, height;
    if (!element_require(map, "tilewidth", 1, MAX_GRID_SIDE, &width, err) ||
        !element_require(map, "tileheight", 1, MAX_GRID_SIDE, &height, err))
        return NULL;
    struct catalogue *catalogue = g_new(struct catalogue, 1);
    *catalogue = (struct catalogue){
        .grid = {width, height},
        .scale = {(double)TILE_WIDTH / width, (double)TILE_HEIGHT / height},
        .pictures = pictures_new(),
        .tilesets = g_ptr_array_new(),
        .by_file = g_hash_table_new(NULL, NULL),
        .ranges = g_array_new(FALSE, FALSE, sizeof(struct range)),
        .tile_budget = MAX_TILES,
    };
    if (read_ranges(catalogue, map, file, sources, err))
        return catalogue;
    catalogue_free(catalogue);
    return NULL;
}

void catalogue_free(struct catalogue *catalogue)
{
    for (guint i = 0; i < catalogue->tilesets->len; i++)
        tileset_free(catalogue->tilesets->pdata[i]);
    g_ptr_array_free(catalogue->tilesets, TRUE);
    g_hash_table_destroy(catalogue->by_file);
    g_array_free(catalogue->ranges, TRUE);
    pictures_free(catalogue->pictures);
    g_free(catalogue);
}

const struct tileset_tile *catalogue_find(const struct catalogue *catalogue, uint32_t id)
{
    const struct range *ranges = (const struct range *)catalogue->ranges->data;
    guint begun = 0;
    for (guint end = catalogue->ranges->len; begun < end;) {
        guint middle = (begun + end) / 2;
        if ((uint32_t)ranges[middle].first <= id)
            begun = middle + 1;
        else
            end = middle;
    }
    return begun ? tileset_find(ranges[begun - 1].tileset, id - ranges[begun - 1].first) : NULL;
}

/* The cell's art from the tile's centre: it stands on the bottom left corner of the tile's box. */
static bool place(const struct catalogue *catalogue, const struct tileset_tile *tile, uint32_t cell,
                  struct stamp *stamp, struct error *err)
{
    struct point grid = catalogue->grid, scale = catalogue->scale;
    struct point box = tile->tileset->fills_grid ? grid : (struct point){tile->width, tile->height};
    struct affine placing =
        affine_then(tile_in_box(tile, cell, box), affine_move(-grid.x / 2, grid.y / 2 - box.y));
    *stamp = (struct stamp){.picture = tile->picture, .part = tile->part, .opacity = UINT8_MAX};
    stamp->how.placing = affine_then(placing, affine_scale(scale.x, scale.y));
    stamp->how.solid = true;
    /* On a grid of odd size, art is drawn to fit rows that Tiled shifts by half a pixel. */
    if (!affine_keeps_pixels(stamp->how.placing))
        stamp->how.slack =
            (struct point){fmod(grid.x, 2) * scale.x * 0.26, fmod(grid.y, 2) * scale.y * 0.26};
    if (!stamp_frame(stamp, err))
        return false;
    return MAX(stamp->window.width, stamp->window.height) <= MAX_SPRITE_SIDE ||
           fail(err, ERROR_INVALID,
                "its art in %s is %dx%d on a 64x32 grid; the limit is %d px a side",
                tile->picture->name, stamp->window.width, stamp->window.height, MAX_SPRITE_SIDE);
}

static bool keep_sprite(void *context, struct sprite *sprite, struct error *err)
{
    (void)err;
    *(struct sprite **)context = sprite;
    return true;
}

static struct sprite *make_sprite(void *context, uint32_t cell, struct error *err)
{
    const struct catalogue *catalogue = context;
    struct stamp stamp;
    struct sprite *sprite = NULL;
    if (!place(catalogue, catalogue_find(catalogue, cell & CELL_ID_MASK), cell, &stamp, err) ||
        !pictures_cut(catalogue->pictures, &stamp, keep_sprite, &sprite, err)) {
        fail_in(err, "tile %u", cell & CELL_ID_MASK);
        return NULL;
    }
    static const struct image nothing;
    return sprite ? sprite : sprite_new(&nothing, (struct scene_pos){0, 0});
}

/* Art that is too large is left out here, and refused only if a cell uses it. */
static struct bounds reach_of(const struct catalogue *catalogue, const struct tileset_tile *tile)
{
    struct bounds reach = bounds_empty();
    struct stamp stamp;
    struct error unused;
    for (uint32_t flips = 0; flips < 8; flips++)
        if (place(catalogue, tile, flips << CELL_FLIP_SHIFT, &stamp, &unused))
            reach = bounds_union(reach, bounds_of_rect(stamp.window));
    return reach;
}

static bool define_tiles(const struct catalogue *catalogue, struct art *art, struct error *err)
{
    for (guint i = 0; i < catalogue->ranges->len; i++) {
        const struct range *range = &g_array_index(catalogue->ranges, struct range, i);
        const GArray *tiles = range->tileset->tiles;
        for (guint k = 0; k < tiles->len; k++) {
            const struct tileset_tile *tile = &g_array_index(tiles, struct tileset_tile, k);
            uint32_t id = (uint32_t)(range->first + tile->id);
            /* A sheet that has grown runs into the next tileset's ids. */
            if (catalogue_find(catalogue, id) == tile && !art_has(art, id) &&
                !art_define(art, id, tile->name, reach_of(catalogue, tile), err))
                return false;
        }
    }
    return true;
}

static void free_context(void *catalogue)
{
    catalogue_free(catalogue);
}

struct art *catalogue_art(struct catalogue *catalogue, struct hash identity, struct error *err)
{
    size_t bytes = pictures_bytes(catalogue->pictures) +
                   (MAX_TILES - catalogue->tile_budget) * sizeof(struct tileset_tile);
    struct art *art =
        art_new(identity, &(struct sprite_maker){make_sprite, free_context, catalogue, bytes});
    if (define_tiles(catalogue, art, err))
        return art;
    art_release(art);
    return NULL;
}
