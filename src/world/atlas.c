#include "world/atlas.h"

#include <inttypes.h>

#include "world/rise.h"

/* Raise it when the same sprites come to give other pixels. */
enum { SHEET_RULES = 1 };

/* Tints multiply the sprites, which the limits on a zone do not count. */
#define MAX_ATLAS_PIXELS ((int64_t)1 << 26)

struct builder {
    struct atlas *atlas;
    GHashTable *indexes; /* of the sprites, by hash of their pixels, tint and rise */
    int64_t pixels;
};

static int64_t tint_number(struct pixel tint)
{
    return (int64_t)tint.r << 24 | tint.g << 16 | tint.b << 8 | tint.a;
}

static int add_sprite(struct builder *builder, struct atlas_sprite added)
{
    if (added.sprite->rect.width == 0)
        return NO_SPRITE;
    GArray *sprites = builder->atlas->sprites;
    struct hash key =
        hash_mix_number(hash_mix_number(added.sprite->hash, tint_number(added.tint)), added.rise);
    void *known;
    if (g_hash_table_lookup_extended(builder->indexes, &key, NULL, &known))
        return GPOINTER_TO_INT(known);
    g_hash_table_insert(builder->indexes, g_memdup2(&key, sizeof key),
                        GUINT_TO_POINTER(sprites->len));
    added.slot.rect = added.sprite->rect;
    builder->pixels += (int64_t)added.slot.rect.width * added.slot.rect.height;
    g_array_append_val(sprites, added);
    return (int)sprites->len - 1;
}

static void add_frame(struct builder *builder, const struct art_frame *frame, struct pixel tint,
                      int rise)
{
    struct atlas_frame added = {
        add_sprite(builder, (struct atlas_sprite){frame->sprite, tint, .rise = rise}),
        frame->milliseconds};
    g_array_append_val(builder->atlas->frames, added);
}

/* A map may hold ids that its tilesets have lost. They draw nothing. */
static bool add_tile(struct builder *builder, struct atlas_look *look, uint32_t cell,
                     struct error *err)
{
    struct atlas *atlas = builder->atlas;
    const struct zone *zone = atlas->zone;
    struct atlas_tile tile = {cell, {atlas->frames->len, 0}};
    if (art_has(zone->art, cell & CELL_ID_MASK)) {
        const struct art_frame *frame = art_frames(zone->art, cell, &atlas->batch, err);
        if (!frame)
            return false;
        for (; frame->sprite; frame++, tile.reel.count++) {
            int rise = rise_above_tile(zone, frame->sprite);
            add_frame(builder, frame, look->tint, rise);
        }
    }
    g_array_append_val(look->tiles, tile);
    return true;
}

static int compare_cells(const void *a, const void *b)
{
    return (GPOINTER_TO_UINT(a) > GPOINTER_TO_UINT(b)) -
           (GPOINTER_TO_UINT(a) < GPOINTER_TO_UINT(b));
}

/* In order, so that the sheets do not depend on where a cell is first used. */
static bool add_tiles(struct builder *builder, int look, GHashTable *cells, struct error *err)
{
    g_hash_table_remove(cells, GUINT_TO_POINTER(0));
    g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_keys(cells), compare_cells);
    for (GList *at = sorted; at; at = at->next)
        if (!add_tile(builder, &g_array_index(builder->atlas->looks, struct atlas_look, look),
                      GPOINTER_TO_UINT(at->data), err))
            return false;
    return true;
}

static void find_cells_in_use(const struct atlas *atlas, int look, GHashTable *cells)
{
    const struct zone *zone = atlas->zone;
    g_autofree uint32_t *row = g_new(uint32_t, zone->width);
    uint32_t lately[1021] = {0}; /* spares the table nearly all cells */
    for (int layer = 0; layer < zone->layer_count; layer++) {
        for (int y = 0; atlas->layers[layer].look == look && y < zone->height; y++) {
            grid_read_row(zone->layers[layer].grid, (struct tile_pos){0, y}, zone->width, row);
            for (const uint32_t *cell = row; cell < row + zone->width; cell++) {
                uint32_t *seen = &lately[*cell % G_N_ELEMENTS(lately)];
                if (*seen != *cell)
                    g_hash_table_add(cells, GUINT_TO_POINTER(*seen = *cell));
            }
        }
    }
}

static void find_every_tile(const struct art *art, GHashTable *cells)
{
    for (uint32_t id = 1; id < art_id_limit(art); id++)
        if (art_has(art, id))
            g_hash_table_add(cells, GUINT_TO_POINTER(id));
}

struct prop_walk {
    struct builder *builder;
    struct pixel tint;
    GArray *props;
};

static void add_prop(void *context, const struct prop *prop)
{
    struct prop_walk *walk = context;
    struct atlas_prop added = {prop, {walk->builder->atlas->frames->len, 0}};
    const struct art_frame still[] = {{prop->sprite, 0}, {NULL, 0}};
    for (const struct art_frame *frame = prop->frames ? prop->frames : still; frame->sprite;
         frame++, added.reel.count++) {
        int rise = prop->is_backdrop ? 0 : MAX(prop->foot - frame->sprite->rect.top, 0);
        add_frame(walk->builder, frame, walk->tint, rise);
    }
    g_array_append_val(walk->props, added);
}

static bool is_drawn(const struct layer *layer)
{
    return layer->visible && layer->tint.a > 0;
}

static void add_props(struct builder *builder)
{
    const struct zone *zone = builder->atlas->zone;
    for (int i = 0; i < zone->layer_count; i++) {
        const struct layer *layer = &zone->layers[i];
        struct prop_walk walk = {builder, layer->tint, builder->atlas->layers[i].props};
        if (layer->props && is_drawn(layer))
            props_visit(layer->props, props_bounds(layer->props), add_prop, &walk);
    }
}

static int find_or_add_look(GArray *looks, struct pixel tint)
{
    for (guint i = 0; i < looks->len; i++)
        if (tint_number(g_array_index(looks, struct atlas_look, i).tint) == tint_number(tint))
            return (int)i;
    struct atlas_look look = {tint, g_array_new(FALSE, FALSE, sizeof(struct atlas_tile))};
    g_array_append_val(looks, look);
    return (int)looks->len - 1;
}

/* With its looks, all empty. */
static struct builder start(enum atlas_kind kind, const struct zone *zone)
{
    struct atlas *atlas = g_new(struct atlas, 1);
    *atlas = (struct atlas){
        .kind = kind,
        .zone = zone_retain(zone),
        .sprites = g_array_new(FALSE, FALSE, sizeof(struct atlas_sprite)),
        .frames = g_array_new(FALSE, FALSE, sizeof(struct atlas_frame)),
        .looks = g_array_new(FALSE, FALSE, sizeof(struct atlas_look)),
        .layers = g_new0(struct atlas_layer, zone->layer_count),
    };
    for (int i = 0; i < zone->layer_count; i++) {
        const struct layer *layer = &zone->layers[i];
        atlas->layers[i] = (struct atlas_layer){
            layer->grid && is_drawn(layer) ? find_or_add_look(atlas->looks, layer->tint) : NO_LOOK,
            g_array_new(FALSE, FALSE, sizeof(struct atlas_prop))};
    }
    return (struct builder){atlas, table_by_hash(g_free, NULL), 0};
}

static struct atlas *finish(struct builder *builder, bool built, struct error *err)
{
    struct atlas *atlas = builder->atlas;
    g_hash_table_destroy(builder->indexes);
    if (built && builder->pixels > MAX_ATLAS_PIXELS)
        built = fail(err, ERROR_INVALID,
                     "these sprites have %" PRId64 " pixels in all their tints, and an atlas holds "
                     "%" PRId64 "; use squares, or fewer tints and opacities",
                     builder->pixels, MAX_ATLAS_PIXELS);
    if (!built) {
        atlas_free(atlas);
        return NULL;
    }
    g_autoptr(GPtrArray) slots = g_ptr_array_new();
    for (guint i = 0; i < atlas->sprites->len; i++)
        g_ptr_array_add(slots, &g_array_index(atlas->sprites, struct atlas_sprite, i).slot);
    atlas->sheets = pack_slots(slots);
    return atlas;
}

static struct atlas *build_whole(enum atlas_kind kind, const struct zone *zone, struct error *err)
{
    struct builder builder = start(kind, zone);
    bool built = true;
    for (int look = 0; built && look < (int)builder.atlas->looks->len; look++) {
        g_autoptr(GHashTable) cells = g_hash_table_new(NULL, NULL);
        if (zone->source)
            find_cells_in_use(builder.atlas, look, cells);
        else
            find_every_tile(zone->art, cells);
        built = add_tiles(&builder, look, cells, err);
    }
    add_props(&builder);
    return finish(&builder, built, err);
}

struct atlas *atlas_of_zone(const struct zone *zone, struct error *err)
{
    return build_whole(ATLAS_OF_ZONE, zone, err);
}

struct atlas *atlas_of_biome(const struct zone *zone, struct error *err)
{
    return build_whole(ATLAS_OF_BIOME, zone, err);
}

static gboolean is_among(void *cell, void *value, void *cells)
{
    (void)value;
    return g_hash_table_contains(cells, cell);
}

struct atlas *atlas_of_unused(const struct zone *zone, struct error *err)
{
    struct builder builder = start(ATLAS_OF_TILES, zone);
    bool built = true;
    for (int look = 0; built && zone->source && look < (int)builder.atlas->looks->len; look++) {
        g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);
        g_autoptr(GHashTable) cells = g_hash_table_new(NULL, NULL);
        find_cells_in_use(builder.atlas, look, used);
        find_every_tile(zone->art, cells);
        g_hash_table_foreach_remove(cells, is_among, used);
        built = add_tiles(&builder, look, cells, err);
    }
    return finish(&builder, built, err);
}

struct atlas *atlas_of_tiles(const struct zone *zone, const uint32_t *cells, size_t count, int look,
                             struct error *err)
{
    struct builder builder = start(ATLAS_OF_TILES, zone);
    int looks = (int)builder.atlas->looks->len;
    bool built = look < looks ||
                 fail(err, ERROR_INVALID, "look is %d; this zone's atlas has %d", look, looks);
    g_autoptr(GHashTable) wanted = g_hash_table_new(NULL, NULL);
    struct error unknown;
    for (size_t i = 0; i < count; i++)
        if (art_check(zone->art, cells[i], &unknown))
            g_hash_table_add(wanted, GUINT_TO_POINTER(cells[i]));
    for (int i = 0; built && i < looks; i++)
        if (look == EVERY_LOOK || look == i)
            built = add_tiles(&builder, i, wanted, err);
    return finish(&builder, built, err);
}

void atlas_free(struct atlas *atlas)
{
    if (!atlas)
        return;
    for (int i = 0; i < atlas->zone->layer_count; i++)
        g_array_unref(atlas->layers[i].props);
    for (guint i = 0; i < atlas->looks->len; i++)
        g_array_unref(g_array_index(atlas->looks, struct atlas_look, i).tiles);
    g_clear_pointer(&atlas->sheets, g_array_unref);
    g_array_unref(atlas->sprites);
    g_array_unref(atlas->frames);
    g_array_unref(atlas->looks);
    g_free(atlas->layers);
    sprite_batch_clear(&atlas->batch);
    zone_release(atlas->zone);
    g_free(atlas);
}

struct hash atlas_sheet_version(const struct atlas *atlas, int sheet)
{
    struct hash version = {SHEET_RULES, 0};
    for (guint i = 0; i < atlas->sprites->len; i++) {
        const struct atlas_sprite *packed = &g_array_index(atlas->sprites, struct atlas_sprite, i);
        if (packed->slot.sheet != sheet)
            continue;
        uint64_t place[] = {(uint64_t)tint_number(packed->tint), (uint64_t)packed->slot.rect.left,
                            (uint64_t)packed->slot.rect.top};
        version = hash_mix(hash_mix(version, packed->sprite->hash),
                           hash_of_words(place, G_N_ELEMENTS(place)));
    }
    return version;
}

struct hash atlas_art_version(const struct zone *zone)
{
    struct hash version = art_identity(zone->art);
    for (const struct layer *layer = zone->layers; layer < zone->layers + zone->layer_count;
         layer++)
        version =
            hash_mix_number(version, layer->grid && is_drawn(layer) ? tint_number(layer->tint) : 0);
    return version;
}
