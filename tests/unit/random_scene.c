#include "random_scene.h"

#include "formats/biome/biome_file.h"
#include "formats/encoding.h"
#include "render/drawing.h"
#include "runner.h"

enum { PAINTED_TILES = 12, PROPS = 40 };

static int below(GRand *random, int limit)
{
    return g_rand_int_range(random, 0, limit);
}

static uint32_t random_cell(GRand *random, const struct art *art)
{
    uint32_t cell;
    do
        cell = (uint32_t)below(random, (int)art_id_limit(art));
    while (!art_has(art, cell));
    return cell;
}

static struct zone *void_scene(int width, int height)
{
    struct error err;
    g_autoptr(GPtrArray) biomes = biomes_load(NULL, &err);
    for (guint i = 0; biomes && i < biomes->len; i++) {
        const struct biome *biome = biomes->pdata[i];
        if (strcmp(biome->name, DEFAULT_BIOME) == 0)
            return zone_new_in_biome(width, height, biome, &err);
    }
    g_error("there is no default biome");
}

struct zone *filled_scene(int width, int height, uint32_t cell)
{
    struct zone *zone = void_scene(width, height);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            grid_set(zone->layers[0].grid, (struct tile_pos){x, y}, cell);
    return zone;
}

/* Into one cell in `rarity`. */
static void scatter(GRand *random, const struct zone *zone, struct grid *grid, int rarity)
{
    for (int y = 0; y < zone->height; y++)
        for (int x = 0; x < zone->width; x++)
            if (below(random, rarity) == 0)
                grid_set(grid, (struct tile_pos){x, y}, random_cell(random, zone->art));
}

struct zone *random_scene(GRand *random, int width, int height)
{
    struct zone *zone = void_scene(width, height);
    scatter(random, zone, zone->layers[0].grid, 1);
    return zone;
}

/* Runs of transparent, opaque and translucent pixels. Some sprites fit a palette. */
static struct sprite *random_sprite(GRand *random, int max_side)
{
    g_autofree struct image *image =
        image_new(1 + below(random, max_side), 1 + below(random, max_side));
    bool simple = below(random, 3) == 0;
    int kind = 1;
    for (int i = 0; i < image->width * image->height; i++) {
        if (below(random, 12) == 0)
            kind = below(random, simple ? 2 : 3);
        int alpha = kind == 2 ? below(random, 256) : kind * 255;
        int limit = simple ? kind * 2 + 1 : alpha + 1;
        image->pixels[i] =
            (struct pixel){below(random, limit), below(random, limit), below(random, limit), alpha};
    }
    return sprite_new(
        image, (struct scene_pos){below(random, 64) - 64, below(random, 32) - image->height});
}

static struct props *random_props(GRand *random, const struct zone *zone)
{
    struct prop list[PROPS];
    for (int i = 0; i < PROPS; i++) {
        struct tile_pos tile = {below(random, zone->width), below(random, zone->height)};
        list[i] = (struct prop){art_sprite(zone->art, 1 + below(random, PAINTED_TILES)),
                                .at = projection_centre(&zone->projection, tile)};
        list[i].at.x += below(random, 64);
        list[i].at.y -= below(random, 64);
    }
    return props_new(list, PROPS);
}

struct zone *random_painted_scene(GRand *random, int width, int height)
{
    struct error err;
    struct art *art = art_new((struct hash){g_rand_int(random), 0}, NULL);
    for (uint32_t id = 1; id <= PAINTED_TILES; id++)
        ck_assert(
            art_define_sprite(art, id, NULL, random_sprite(random, id == 1 ? 400 : 90), &err));
    struct zone *zone = zone_new(width, height, art, &err);
    art_release(art);

    struct props *props = random_props(random, zone);
    for (int i = 0; i < 5; i++) {
        struct layer *layer = zone_add_layer(zone, "layer", i == 2 ? props : NULL, &err);
        if (layer->grid)
            scatter(random, zone, layer->grid, 1 + 4 * i);
    }
    props_release(props);
    zone->layers[1].offset = (struct scene_pos){13, -27};
    zone->layers[2].tint = (struct pixel){150, 150, 150, 150};
    zone->layers[3].tint = (struct pixel){180, 90, 40, 200};
    zone->layers[4].visible = false;
    return zone;
}

static struct zone *next_revision(const struct zone *zone)
{
    struct zone *after = zone_copy(zone);
    after->revision++;
    return after;
}

struct zone *scene_with_cell(const struct zone *zone, int layer, struct tile_pos at, uint32_t cell)
{
    struct zone *after = next_revision(zone);
    grid_set(after->layers[layer].grid, at, cell);
    return after;
}

static int random_position(GRand *random, int limit)
{
    int position = below(random, limit);
    if (below(random, 2))
        position = position / 8 * 8 + below(random, 2) * 7;
    return MIN(position, limit - 1);
}

struct zone *scene_with_random_edits(GRand *random, const struct zone *zone, int count)
{
    struct zone *after = next_revision(zone);
    for (int done = 0; done < count;) {
        struct grid *grid = after->layers[below(random, zone->layer_count)].grid;
        if (!grid)
            continue;
        int x = random_position(random, zone->width);
        int y = random_position(random, zone->height);
        grid_set(grid, (struct tile_pos){x, y}, random_cell(random, zone->art));
        done++;
    }
    return after;
}

const struct cut test_cuts[TEST_CUTS] = {{CUT_DIAMONDS, 16}, {CUT_DIAMONDS, 8}, {CUT_SQUARES, 16}};

struct bytes *baked(const struct zone *zone, struct cut cut, struct chunk_pos chunk)
{
    struct error err;
    struct drawing drawing = drawing_of_chunk(zone, cut, chunk);
    return raster_encode(&drawing.raster, (struct encoding_job){0}, &err);
}

int64_t cells_changed(const struct zone *before, const struct zone *after)
{
    g_autoptr(owned_diff) diff = diff_new(before, after);
    return diff->changed;
}

struct chunks *chunks_of_edited(const struct chunks *before, const struct zone *after,
                                GArray *dirty)
{
    g_autoptr(owned_diff) diff = diff_new(before->zone, after);
    return chunks_after_edit(before, diff, dirty);
}
