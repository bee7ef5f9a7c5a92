#include "world/zone.h"

#include <glib.h>
#include <inttypes.h>
#include <string.h>

enum {
    MAX_LAYER_NAME = 1024,
    SHORT_LAYER_NAME = 124, /* version 0.1 cut names to this many bytes, or up to three more */
};

bool name_check(const char *what, const char *name, struct error *err)
{
    size_t length = strlen(name);
    bool valid = length <= MAX_NAME && g_ascii_isalnum(name[0]);
    for (size_t i = 0; valid && i < length; i++)
        valid = g_ascii_isalnum(name[i]) || strchr("_-.", name[i]);
    return valid || fail(err, ERROR_MALFORMED,
                         "the %s name is \"%.80s\"; it must be 1 to %d of A-Z a-z 0-9 _ - . and "
                         "start with a letter or digit",
                         what, name, MAX_NAME);
}

static bool check_side(const char *field, int64_t tiles, struct error *err)
{
    return (tiles >= 1 && tiles <= MAX_ZONE_SIDE) ||
           fail(err, ERROR_INVALID, "%s is %" PRId64 "; a zone has 1 to %d tiles a side", field,
                tiles, MAX_ZONE_SIDE);
}

bool zone_check_size(int64_t width, int64_t height, struct error *err)
{
    return check_side("width", width, err) && check_side("height", height, err);
}

struct zone *zone_new(int64_t width, int64_t height, struct art *art, struct error *err)
{
    if (!zone_check_size(width, height, err))
        return NULL;
    struct zone *zone = g_new0(struct zone, 1);
    g_atomic_ref_count_init(&zone->refs);
    zone->width = (int)width;
    zone->height = (int)height;
    zone->projection = projection_classic();
    zone->art = art_retain(art);
    return zone;
}

struct zone *zone_new_in_biome(int64_t width, int64_t height, const struct biome *biome,
                               struct error *err)
{
    struct zone *zone = zone_new(width, height, biome->art, err);
    if (!zone)
        return NULL;
    zone_set_biome(zone, biome);
    zone_add_layer(zone, "ground", NULL, err); /* one layer is within every limit */
    return zone;
}

struct zone *zone_copy(const struct zone *zone)
{
    struct zone *copy = g_new(struct zone, 1);
    /* Field by field, since other threads may be changing the original's count. */
    *copy = (struct zone){.revision = zone->revision,
                          .width = zone->width,
                          .height = zone->height,
                          .projection = zone->projection,
                          .art = art_retain(zone->art),
                          .source = bundle_retain(zone->source),
                          .origin = zone->origin,
                          .annotations = zone->annotations,
                          .import = share_retain(zone->import),
                          .lineage = lineage_retain(zone->lineage),
                          .layer_count = zone->layer_count,
                          .layers = g_new(struct layer, zone->layer_count)};
    g_atomic_ref_count_init(&copy->refs);
    memcpy(copy->name, zone->name, sizeof copy->name);
    memcpy(copy->biome, zone->biome, sizeof copy->biome);
    for (int i = 0; i < zone->layer_count; i++) {
        struct layer *layer = &copy->layers[i];
        *layer = zone->layers[i];
        layer->grid = layer->grid ? grid_copy(layer->grid) : NULL;
        props_retain(layer->props);
        g_ref_string_acquire(layer->name);
    }
    return copy;
}

const struct zone *zone_retain(const struct zone *zone)
{
    if (zone)
        g_atomic_ref_count_inc((gatomicrefcount *)&zone->refs);
    return zone;
}

void zone_release(const struct zone *zone)
{
    if (!zone || !g_atomic_ref_count_dec((gatomicrefcount *)&zone->refs))
        return;
    for (int i = 0; i < zone->layer_count; i++) {
        g_ref_string_release(zone->layers[i].name);
        grid_free(zone->layers[i].grid);
        props_release(zone->layers[i].props);
    }
    g_free(zone->layers);
    bundle_release(zone->source);
    share_release(zone->import);
    lineage_release(zone->lineage);
    art_release(zone->art);
    g_free((void *)zone);
}

static void assert_unshared(struct zone *zone)
{
    g_assert(g_atomic_ref_count_compare(&zone->refs, 1));
}

static int count_grids(const struct zone *zone)
{
    int count = 0;
    for (int i = 0; i < zone->layer_count; i++)
        count += zone->layers[i].grid != NULL;
    return count;
}

struct layer *zone_add_layer(struct zone *zone, const char *name, struct props *props,
                             struct error *err)
{
    assert_unshared(zone);
    int64_t cells = (int64_t)zone->width * zone->height * (count_grids(zone) + (props ? 0 : 1));
    if (zone->layer_count == MAX_LAYERS) {
        fail(err, ERROR_INVALID, "layer \"%.64s\" passes the limit of %d layers", name, MAX_LAYERS);
        return NULL;
    }
    if (cells > MAX_ZONE_CELLS) {
        fail(err, ERROR_INVALID,
             "layer \"%.64s\" brings the zone to %" PRId64 " cells; the limit is %d cells", name,
             cells, MAX_ZONE_CELLS);
        return NULL;
    }

    zone->layers = g_renew(struct layer, zone->layers, zone->layer_count + 1);
    struct layer *layer = &zone->layers[zone->layer_count++];
    *layer = (struct layer){.visible = true,
                            .tint = PIXEL_WHITE,
                            .grid = props ? NULL : grid_new(zone->width, zone->height),
                            .props = props_retain(props)};
    g_autofree char *text = g_utf8_make_valid(name, -1);
    const char *end;
    g_utf8_validate_len(text, MIN(strlen(text), MAX_LAYER_NAME), &end);
    layer->name = g_ref_string_new_len(text, end - text);
    return layer;
}

void zone_set_biome(struct zone *zone, const struct biome *biome)
{
    assert_unshared(zone);
    struct art *old = zone->art;
    zone->art = art_retain(biome->art);
    art_release(old);
    g_strlcpy(zone->biome, biome->name, sizeof zone->biome);
}

struct grid *zone_grid_to_write(struct zone *zone, int layer)
{
    assert_unshared(zone);
    return zone->layers[layer].grid;
}

/* The cells that have no sprite yet, each with the first place that holds it. */
struct wants {
    GHashTable *seen;
    GArray *cells, *places;
};

static void note_wants(const struct zone *zone, const struct grid *grid, const struct wants *wants)
{
    uint32_t row[MAX_ZONE_SIDE];
    for (int y = 0; y < zone->height; y++) {
        grid_read_row(grid, (struct tile_pos){0, y}, zone->width, row);
        for (int x = 0; x < zone->width; x++) {
            uint32_t cell = row[x];
            if (cell == 0 || (x > 0 && cell == row[x - 1]) || art_sprite(zone->art, cell) ||
                (zone->source && !art_has(zone->art, cell & CELL_ID_MASK)) ||
                !g_hash_table_add(wants->seen, GUINT_TO_POINTER(cell)))
                continue;
            g_array_append_val(wants->cells, cell);
            g_array_append_val(wants->places,
                               ((struct tile_pos){x + zone->origin.x, y + zone->origin.y}));
        }
    }
}

static bool prepare_layer(struct zone *zone, const struct layer *layer, struct error *err)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) cells = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(struct tile_pos));
    note_wants(zone, layer->grid, &(struct wants){seen, cells, places});
    size_t culprit;
    if (art_extend(&zone->art, (const uint32_t *)cells->data, cells->len, &culprit, err))
        return true;
    struct tile_pos at = g_array_index(places, struct tile_pos, culprit);
    return fail_in(err, "layer \"%.127s\" at (%d, %d)", layer->name, at.x, at.y);
}

struct bounds zone_ground(const struct zone *zone)
{
    return projection_ground(&zone->projection,
                             (struct tile_rect){0, 0, zone->width, zone->height});
}

int overhang(struct bounds ground, struct bounds bounds)
{
    int sideways = MAX(ground.x.min - bounds.x.min, bounds.x.max - ground.x.max);
    int upright = MAX(ground.y.min - bounds.y.min, bounds.y.max - ground.y.max);
    return MAX(sideways, upright);
}

bool zone_prepare(struct zone *zone, struct error *err)
{
    assert_unshared(zone);
    int outside = overhang(zone_ground(zone), zone_extent(zone));
    if (outside > MAX_OVERHANG)
        return fail(err, ERROR_INVALID, "art lies %d px outside the zone; the limit is %d px",
                    outside, MAX_OVERHANG);
    for (int i = 0; i < zone->layer_count; i++)
        if (zone->layers[i].grid && !prepare_layer(zone, &zone->layers[i], err))
            return false;
    return true;
}

const struct import_options *zone_options(const struct zone *zone)
{
    return zone->import ? zone->import->value : NULL;
}

const char *zone_background(const struct zone *zone)
{
    return zone->annotations && *zone->annotations->background ? zone->annotations->background
                                                               : NULL;
}

bool same_in_any_case(const char *valid, const char *other)
{
    if (!g_utf8_validate(other, -1, NULL))
        return false;
    g_autofree char *a = g_utf8_casefold(valid, -1);
    g_autofree char *b = g_utf8_casefold(other, -1);
    return strcmp(a, b) == 0;
}

bool zone_find_layer(const struct zone *zone, const char *name, int *index, struct error *err)
{
    for (*index = 0; *index < zone->layer_count; ++*index) {
        const struct layer *layer = &zone->layers[*index];
        if (name ? strcmp(layer->name, name) == 0 : layer->grid != NULL)
            return true;
    }
    if (!name)
        return fail(err, ERROR_INVALID, "this zone has no tile layer");

    guint64 number;
    if (g_ascii_string_to_unsigned(name, 10, 0, MAX_LAYERS, &number, NULL) &&
        (int)number < zone->layer_count) {
        *index = (int)number;
        return true;
    }
    g_autoptr(GString) choices = g_string_new(NULL);
    for (*index = 0; *index < zone->layer_count; ++*index) {
        const char *own = zone->layers[*index].name;
        if (same_in_any_case(own, name) ||
            (strlen(name) >= SHORT_LAYER_NAME && g_str_has_prefix(own, name)))
            return true;
        g_string_append_printf(choices, "%s%d \"%.127s\"", *index ? ", " : "", *index, own);
    }
    return fail(err, ERROR_INVALID, "there is no layer \"%.64s\"; the layers are %s", name,
                choices->str);
}

bool zone_find_tile_layer(const struct zone *zone, const char *name, int *index, struct error *err)
{
    if (!zone_find_layer(zone, name, index, err))
        return false;
    return zone->layers[*index].grid ||
           fail(err, ERROR_INVALID, "layer \"%s\" holds objects, not tiles",
                zone->layers[*index].name);
}

struct layer_set zone_visible_layers(const struct zone *zone)
{
    struct layer_set layers = {0};
    for (int i = 0; i < zone->layer_count; i++)
        if (zone->layers[i].visible)
            layer_set_add(&layers, i);
    return layers;
}

struct projection layer_projection(const struct zone *zone, const struct layer *layer)
{
    struct projection projection = zone->projection;
    projection.origin.x += layer->nudge.x;
    projection.origin.y += layer->nudge.y;
    return projection;
}

struct bounds layer_reach(const struct zone *zone, const struct layer *layer,
                          struct tile_rect tiles)
{
    struct projection projection = layer_projection(zone, layer);
    return bounds_moved(projection_spread(&projection, tiles, art_reach(zone->art)), layer->offset);
}

struct bounds zone_extent(const struct zone *zone)
{
    struct tile_rect all = {0, 0, zone->width, zone->height};
    struct bounds extent = zone_ground(zone);
    for (int i = 0; i < zone->layer_count; i++) {
        const struct layer *layer = &zone->layers[i];
        struct bounds own = layer->grid ? layer_reach(zone, layer, all)
                                        : bounds_moved(props_bounds(layer->props), layer->offset);
        if (!bounds_is_empty(own))
            extent = bounds_union(extent, own);
    }
    return extent;
}

bool zone_same_shape(const struct zone *a, const struct zone *b)
{
    if (a->width != b->width || a->height != b->height || a->layer_count != b->layer_count ||
        a->origin.x != b->origin.x || a->origin.y != b->origin.y || strcmp(a->biome, b->biome) != 0)
        return false;
    return a->import == b->import ||
           (a->import && b->import && hash_equal(a->source->hash, b->source->hash) &&
            import_options_equal(zone_options(a), zone_options(b)));
}

size_t zone_grid_bytes(const struct zone *zone)
{
    return grid_full_bytes(zone->width, zone->height) * count_grids(zone);
}

size_t zone_bytes(const struct zone *zone)
{
    return sizeof *zone + sizeof *zone->layers * zone->layer_count + zone_grid_bytes(zone);
}
