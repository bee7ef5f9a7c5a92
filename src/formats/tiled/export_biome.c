#include "formats/tiled/export.h"

#include <string.h>

#include "formats/encoding.h"
#include "formats/tiled/cells.h"
#include "formats/tiled/syntax.h"

static struct bounds flat_tile(void)
{
    return bounds_of_rect(
        (struct scene_rect){-TILE_WIDTH / 2, -TILE_HEIGHT / 2, TILE_WIDTH, TILE_HEIGHT});
}

/* A tileset has one offset, so all its images share the bottom left corner of `all`. */
static struct image *tile_image(const struct sprite *sprite, struct bounds all)
{
    struct bounds own = sprite ? bounds_union(sprite->bounds, flat_tile()) : flat_tile();
    struct image *image = image_new(own.x.max - all.x.min + 1, all.y.max - own.y.min + 1);
    for (int y = 0; sprite && y < sprite->rect.height; y++)
        memcpy(image->pixels + (size_t)(sprite->rect.top - own.y.min + y) * image->width +
                   (sprite->rect.left - all.x.min),
               sprite->pixels + (size_t)y * sprite->rect.width,
               sizeof(struct pixel) * sprite->rect.width);
    return image;
}

static void add_tile(struct element *tileset, const struct zone *zone, uint32_t code,
                     const struct image *image, struct bundle *files)
{
    g_autofree char *path = g_strdup_printf("%s/%u.png", zone->biome, code);
    struct bytes *png = image_encode(image, (struct encoding){0});
    bundle_add(files, path, png);
    bytes_release(png);

    struct element *tile = element_new(tileset, "tile");
    element_set_integer(tile, "id", (int)code - 1);
    if (art_name(zone->art, code))
        element_set(tile, "type", art_name(zone->art, code));
    struct element *element = element_new(tile, "image");
    element_set(element, "source", path);
    element_set_integer(element, "width", image->width);
    element_set_integer(element, "height", image->height);
}

/* A tile's global id is its code. */
static void add_tileset(struct element *map, const struct zone *zone, struct bundle *files)
{
    struct bounds all = bounds_union(art_reach(zone->art), flat_tile());
    struct element *tileset = element_new(map, "tileset");
    struct element *offset = element_new(tileset, "tileoffset");
    element_set_integer(offset, "x", all.x.min - flat_tile().x.min);
    element_set_integer(offset, "y", all.y.max - flat_tile().y.max);
    int count = 0;
    for (uint32_t code = 1; code < art_id_limit(zone->art); code++) {
        if (!art_has(zone->art, code))
            continue;
        g_autofree struct image *image = tile_image(art_sprite(zone->art, code), all);
        add_tile(tileset, zone, code, image, files);
        count++;
    }
    element_set(tileset, "firstgid", "1");
    element_set(tileset, "name", zone->biome);
    element_set_integer(tileset, "tilewidth", bounds_rect(all).width);
    element_set_integer(tileset, "tileheight", bounds_rect(all).height);
    element_set_integer(tileset, "tilecount", count);
    element_set(tileset, "columns", "0");
}

struct bundle *export_biome(const struct zone *zone)
{
    struct element *map = element_new(NULL, "map");
    element_set(map, "version", "1.8");
    element_set(map, "orientation", "isometric");
    element_set(map, "renderorder", "right-down");
    element_set_integer(map, "width", zone->width);
    element_set_integer(map, "height", zone->height);
    element_set_integer(map, "tilewidth", TILE_WIDTH);
    element_set_integer(map, "tileheight", TILE_HEIGHT);
    element_set(map, "infinite", "0");
    element_set_integer(map, "nextlayerid", zone->layer_count + 1);
    element_set(map, "nextobjectid", "1");

    struct bundle *files = bundle_new();
    add_tileset(map, zone, files);
    for (int i = 0; i < zone->layer_count; i++) {
        struct element *layer = element_new(map, "layer");
        element_set_integer(layer, "id", i + 1);
        element_set(layer, "name", zone->layers[i].name);
        cells_write(layer, false, (struct tile_pos){0, 0}, zone, i);
    }
    g_autofree char *path = g_strconcat(zone->name[0] ? zone->name : "map", ".tmx", NULL);
    struct bytes *text = tmx_write(map);
    bundle_add(files, path, text);
    bytes_release(text);
    element_free(map);
    return files;
}
