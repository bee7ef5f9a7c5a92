#include "render/picture.h"

#include <math.h>

#include "render/scale.h"
#include "world/scene.h"

enum { PICTURE_VERSION = 1 }; /* raise it when the same sprites come out as another picture */

static bool check_region(const struct zone *zone, struct tile_rect region, struct error *err)
{
    return (region.x >= 0 && region.y >= 0 && region.width > 0 && region.height > 0 &&
            region.width <= zone->width - region.x && region.height <= zone->height - region.y) ||
           fail(err, ERROR_INVALID,
                "region is %d,%d,%d,%d; it must be x,y,width,height inside this %dx%d zone",
                region.x, region.y, region.width, region.height, zone->width, zone->height);
}

/* The rectangle of the region's ground, and of whatever could stand on it. */
static struct bounds region_reach(const struct zone *zone, struct tile_rect region,
                                  struct layer_set layers)
{
    struct bounds all = bounds_of_rect(projection_frame(&zone->projection, region));
    for (int i = 0; i < zone->layer_count; i++)
        if (layer_set_has(layers, i) && zone->layers[i].grid)
            all = bounds_union(all, layer_reach(zone, &zone->layers[i], region));
    return all;
}

static double side_at(int length, double scale)
{
    return MAX(round(length * scale), 1);
}

struct size_limit {
    double side, pixels;
};

static bool fits(struct scene_rect scene, double scale, struct size_limit limit)
{
    double width = side_at(scene.width, scale), height = side_at(scene.height, scale);
    return MAX(width, height) <= limit.side && width * height <= limit.pixels;
}

/* To three significant digits. */
static double scale_that_fits(struct scene_rect scene, struct size_limit limit)
{
    double exact = MIN(sqrt(limit.pixels / scene.width / scene.height),
                       limit.side / MAX(scene.width, scene.height));
    double step = pow(10, floor(log10(exact)) - 2);
    int steps = (int)(exact / step);
    while (steps > 1 && !fits(scene, steps * step, limit))
        steps--;
    return steps * step;
}

static bool check_size(struct scene_rect scene, double scale, const struct preview_options *options,
                       struct error *err)
{
    struct size_limit limit = {options->max_side ? options->max_side : INT_MAX,
                               (double)options->max_pixels};
    if (fits(scene, scale, limit))
        return true;
    g_autofree char *side =
        limit.side == INT_MAX ? g_strdup("") : g_strdup_printf(" and %.0f a side", limit.side);
    double fitting = scale_that_fits(scene, limit);
    return fail(err, ERROR_INVALID,
                "the picture would be %.10gx%.10g, past the limit of %.0f pixels%s; scale=%.3g "
                "(width=%.0f) would fit",
                side_at(scene.width, scale), side_at(scene.height, scale), limit.pixels, side,
                fitting, MAX(floor(scene.width * fitting) - 1, 1));
}

bool picture_of_preview(const struct zone *zone, const struct preview_options *options,
                        struct picture *picture, struct error *err)
{
    /* Leaving a layer out does not move the rest, so such pictures can be laid over each other. */
    struct layer_set framed = layer_set_union(options->layers, zone_visible_layers(zone));
    struct scene_rect scene = options->crop.width ? options->crop : scene_outline(zone, framed);
    if (options->region.width != 0 || options->region.height != 0) {
        if (!check_region(zone, options->region, err))
            return false;
        scene = bounds_rect(bounds_intersection(bounds_of_rect(scene),
                                                region_reach(zone, options->region, framed)));
    }

    double scale = options->scale > 0 ? options->scale : 1;
    if (options->width > 0)
        scale = (double)options->width / scene.width;
    if (!check_size(scene, scale, options, err))
        return false;
    *picture = (struct picture){scene, (int)side_at(scene.width, scale),
                                (int)side_at(scene.height, scale), .layers = options->layers};
    return true;
}

struct map_layout map_layout(const struct zone *zone)
{
    /* On this lattice, pre-scaled sprites fall on whole pixels at every zoom. */
    int lattice = 1 << MAX_SPRITE_LEVEL;
    struct bounds extent = zone_extent(zone);
    struct map_layout layout = {
        {floor_div(extent.x.min, lattice) * lattice, floor_div(extent.y.min, lattice) * lattice},
        0};
    int side = MAX(extent.x.max - layout.corner.x, extent.y.max - layout.corner.y) + 1;
    while (MAP_TILE_SIZE << layout.max_zoom < side)
        layout.max_zoom++;
    return layout;
}

bool picture_of_map_tile(const struct zone *zone, int zoom, int x, int y, struct picture *picture,
                         struct error *err)
{
    struct map_layout layout = map_layout(zone);
    if (zoom < 0 || zoom > layout.max_zoom)
        return fail(err, ERROR_NOT_FOUND, "there is no zoom %d; this zone has 0 to %d", zoom,
                    layout.max_zoom);
    int count = 1 << zoom;
    if (x < 0 || y < 0 || x >= count || y >= count)
        return fail(err, ERROR_NOT_FOUND,
                    "there is no map tile (%d, %d); at zoom %d, x and y are 0 to %d", x, y, zoom,
                    count - 1);
    int side = MAP_TILE_SIZE << (layout.max_zoom - zoom);
    *picture =
        (struct picture){{layout.corner.x + x * side, layout.corner.y + y * side, side, side},
                         MAP_TILE_SIZE,
                         MAP_TILE_SIZE,
                         .layers = zone_visible_layers(zone)};
    return true;
}

/* Of the chunks that can colour `scene`. */
static struct hash region_version(const struct chunks *chunks, struct scene_rect scene)
{
    struct bounds region = bounds_of_rect(
        (struct scene_rect){scene.left - SCALE_MARGIN, scene.top - SCALE_MARGIN,
                            scene.width + 2 * SCALE_MARGIN, scene.height + 2 * SCALE_MARGIN});
    struct chunk_range near = chunks_under(chunks->cut, region);
    struct chunk_range all = chunks->range;
    struct chunk_pos first = {MAX(near.first.cx, all.first.cx), MAX(near.first.cy, all.first.cy)};
    struct chunk_pos last = {MIN(near.last.cx, all.last.cx), MIN(near.last.cy, all.last.cy)};

    g_autofree uint64_t *words = g_new(uint64_t, 2 * (size_t)(all.last.cx - all.first.cx + 1));
    struct hash version = hash_mix_number(hash_mix_number((struct hash){0}, first.cx), first.cy);
    for (int cy = first.cy; cy <= last.cy; cy++) {
        size_t count = 0;
        for (int cx = first.cx; cx <= last.cx; cx++) {
            struct hash own = chunks_version(chunks, (struct chunk_pos){cx, cy});
            words[count++] = own.high;
            words[count++] = own.low;
        }
        version = hash_mix(version, hash_of_words(words, count));
    }
    return version;
}

struct hash picture_version(const struct chunks *chunks, const struct picture *picture)
{
    const struct zone *zone = chunks->zone;
    /* Chunks' versions say nothing of hidden layers, nor of which layer a sprite is on. */
    bool as_in_chunks = layer_set_equal(picture->layers, zone_visible_layers(zone));
    struct scene_rect scene = picture->scene;
    uint64_t words[] = {PICTURE_VERSION,
                        (uint64_t)scene.left,
                        (uint64_t)scene.top,
                        (uint64_t)scene.width,
                        (uint64_t)scene.height,
                        (uint64_t)picture->width,
                        (uint64_t)picture->height,
                        picture->layers.words[0],
                        picture->grid ? (uint64_t)zone->width << 32 | (uint64_t)zone->height : 0,
                        as_in_chunks ? 0 : (uint64_t)zone->revision + 1};
    struct hash version = hash_of_words(words, G_N_ELEMENTS(words));
    version = hash_mix(version, art_identity(zone->art));
    for (int i = 1; i < ceil_div(zone->layer_count, 64); i++)
        version = hash_mix_number(version, (int64_t)picture->layers.words[i]);
    if (picture->grid)
        version = hash_mix_number(version, picture->cut.kind);
    if (!as_in_chunks && zone->source)
        version = hash_mix(version, zone->source->hash);
    if (picture->objects && zone->annotations)
        version = hash_mix(version, zone->annotations->outlines);
    return hash_mix(version, region_version(chunks, scene));
}
