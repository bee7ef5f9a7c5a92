/* In two stages, so that the parsed files and the decoded images are never in memory together:
 * first the layers and their cells, then the sprites. */
#include "formats/tiled/tiled.h"

#include <math.h>
#include <string.h>

#include "formats/paths.h"
#include "formats/tiled/cells.h"
#include "formats/tiled/layers.h"
#include "formats/tiled/objects.h"

enum { MAX_DECLARED_SIDE = 1 << 24, MAX_LAYER_OFFSET = 1 << 24 };

struct import {
    const struct bundle_file *file;
    struct sources sources;
    GPtrArray *warnings;
    bool infinite;
    struct map_frame frame;
    struct catalogue *catalogue; /* the art's, once there is one */
    struct art *art;
    struct objects *objects;
    /* The layers that draw something, and the things of those that are not tile layers. */
    const struct flat_layer *drawn[MAX_LAYERS];
    GArray *things[MAX_LAYERS];
    int drawn_count;
    struct zone *zone;
};

G_GNUC_PRINTF(2, 3) static void warn(const struct import *import, const char *format, ...)
{
    if (!import->warnings)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_ptr_array_add(import->warnings, g_utf8_make_valid(text, -1));
}

static bool check_orientation(const struct element *map, struct error *err)
{
    const char *orientation = element_get(map, "orientation", NULL);
    if (!orientation)
        return fail(err, ERROR_INVALID, "orientation is missing; only isometric maps are read");
    return g_ascii_strcasecmp(orientation, "isometric") == 0 ||
           fail(err, ERROR_INVALID, "the map is %.40s; only isometric maps are read", orientation);
}

/* A finite map covers its declared size at least; an infinite one, only its chunks. */
static bool measure(struct import *import, const struct element *map, const GArray *layers,
                    struct error *err)
{
    struct tile_rect declared = {0};
    if (!element_flag(map, "infinite", &import->infinite, err))
        return false;
    int min = import->infinite ? 0 : 1, max = import->infinite ? MAX_DECLARED_SIDE : MAX_ZONE_SIDE;
    if (!element_require(map, "width", min, max, &declared.width, err) ||
        !element_require(map, "height", min, max, &declared.height, err))
        return false;

    struct tile_rect area = import->infinite ? (struct tile_rect){0} : declared;
    for (guint i = 0; i < layers->len; i++) {
        const struct flat_layer *layer = &g_array_index(layers, struct flat_layer, i);
        if (element_is(layer->element, "layer") &&
            !cells_measure(layer->element, import->infinite, &area, err))
            return fail_in(err, "layer \"%.64s\"", layer->name);
    }
    if (area.width == 0)
        area = (struct tile_rect){0, 0, MAX(declared.width, 1), MAX(declared.height, 1)};
    import->frame = (struct map_frame){area, declared.height};
    return true;
}

static struct point scene_offset(const struct import *import, const struct flat_layer *layer)
{
    struct point scale = import->catalogue->scale;
    return (struct point){CLAMP(layer->offset.x * scale.x, -MAX_LAYER_OFFSET, MAX_LAYER_OFFSET),
                          CLAMP(layer->offset.y * scale.y, -MAX_LAYER_OFFSET, MAX_LAYER_OFFSET)};
}

/* A layer of nothing but shapes does not count towards the limit. */
static bool choose_layers(struct import *import, const GArray *layers, struct error *err)
{
    int shapes = 0;
    for (guint i = 0; i < layers->len; i++) {
        const struct flat_layer *layer = &g_array_index(layers, struct flat_layer, i);
        g_autoptr(GArray) things = NULL;
        if (!element_is(layer->element, "layer")) {
            things = objects_read(import->objects, layer->element, scene_offset(import, layer),
                                  &shapes, err);
            if (!things)
                return fail_in(err, "layer \"%.64s\"", layer->name);
            if (things->len == 0)
                continue;
        }
        if (import->drawn_count == MAX_LAYERS)
            return fail(err, ERROR_INVALID, "layer \"%.64s\" passes the limit of %d layers",
                        layer->name, MAX_LAYERS);
        import->things[import->drawn_count] = g_steal_pointer(&things);
        import->drawn[import->drawn_count++] = layer;
    }
    if (shapes)
        warn(import, "%d %s left out: shapes and text are not drawn", shapes,
             shapes == 1 ? "object was" : "objects were");
    return true;
}

static void warn_of_the_rest(const struct import *import, const struct element *map)
{
    int animated = 0;
    for (guint i = 0; i < import->catalogue->tilesets->len; i++)
        animated += ((const struct tileset *)import->catalogue->tilesets->pdata[i])->animated;
    if (animated)
        warn(import, "%d animated %s only the first frame", animated,
             animated == 1 ? "tile shows" : "tiles show");
    const char *background = element_get(map, "backgroundcolor", NULL);
    if (background)
        warn(import, "the background colour %.20s is not drawn", background);
    for (int i = 0; i < import->drawn_count; i++) {
        const struct flat_layer *layer = import->drawn[i];
        if (layer->has_parallax)
            warn(import, "layer \"%.64s\" is drawn without its parallax", layer->name);
        if (layer->has_blend_mode)
            warn(import, "layer \"%.64s\" is drawn without its blend mode", layer->name);
    }
}

static bool add_layer(struct import *import, int index, struct error *err)
{
    const struct flat_layer *flat = import->drawn[index];
    struct props *none_yet = import->things[index] ? props_new(NULL, 0) : NULL;
    struct layer *layer = zone_add_layer(import->zone, flat->name, none_yet, err);
    props_release(none_yet);
    if (!layer)
        return false;
    struct point offset = scene_offset(import, flat);
    layer->offset = (struct scene_pos){(int)floor(offset.x + 0.5), (int)floor(offset.y + 0.5)};
    layer->visible = flat->visible;
    layer->tint = layer_tint(flat);
    return true;
}

static bool build_zone(struct import *import, struct error *err)
{
    struct tile_rect area = import->frame.area;
    import->art = catalogue_art(import->catalogue, import->sources.used->hash, err);
    if (!import->art) {
        import->catalogue = NULL;
        return false;
    }
    struct zone *zone = import->zone = zone_new(area.width, area.height, import->art, err);
    if (!zone)
        return false;
    zone->source = bundle_retain(import->sources.used);
    zone->import = import_options_share(&(struct import_options){.rules = FIRST_IMPORT_RULES});
    zone->origin = (struct tile_pos){area.x, area.y};
    for (int i = 0; i < import->drawn_count; i++)
        if (!add_layer(import, i, err))
            return false;

    size_t budget = MAX_ZONE_CELLS;
    for (int i = 0; i < zone->layer_count; i++)
        if (zone->layers[i].grid && !cells_read(import->drawn[i]->element, import->infinite,
                                                zone->origin, zone->layers[i].grid, &budget, err))
            return fail_in(err, "layer \"%.64s\"", import->drawn[i]->name);
    return true;
}

static bool read_layers(struct import *import, struct element *map, struct error *err)
{
    g_autoptr(GArray) layers = check_orientation(map, err) ? layers_flatten(map, err) : NULL;
    if (!layers || !measure(import, map, layers, err))
        return false;
    import->catalogue = catalogue_read(map, import->file, &import->sources, err);
    if (!import->catalogue)
        return false;
    import->objects = objects_new(import->catalogue, &import->sources, import->file, import->frame);
    if (!choose_layers(import, layers, err))
        return false;
    warn_of_the_rest(import, map);
    return build_zone(import, err);
}

static bool make_sprites(struct import *import, struct error *err)
{
    if (!pictures_decode_sheets(import->catalogue->pictures, err))
        return false;
    for (int i = 0; i < import->zone->layer_count; i++) {
        struct layer *layer = &import->zone->layers[i];
        if (!layer->props)
            continue;
        struct props *props = objects_make(import->objects, import->things[i], import->art, err);
        if (!props)
            return fail_in(err, "layer \"%.64s\"", layer->name);
        props_release(layer->props);
        layer->props = props;
    }
    return zone_prepare(import->zone, err);
}

static const struct bundle_file *find_map(const struct bundle *files, const char *entry,
                                          struct error *err)
{
    if (entry)
        return bundle_resolve(files, "map=", entry, err);
    const struct bundle_file *map = NULL;
    for (size_t i = 0; i < files->count; i++) {
        const struct bundle_file *file = &files->files[i];
        if (!tiled_is_map(file->content))
            continue;
        if (map) {
            fail(err, ERROR_INVALID,
                 "%.150s and %.150s are both maps; choose one with map=", map->path, file->path);
            return NULL;
        }
        map = file;
    }
    if (!map)
        fail(err, ERROR_INVALID, "none of the %zu files is a Tiled map (.tmx, .tmj or .json)",
             files->count);
    return map;
}

/* Puts the map's path before a message, unless that starts with it. */
static void name_the_map(const char *path, struct error *err)
{
    if (!g_str_has_prefix(err->message, path))
        fail_in(err, "%.150s", path);
}

struct zone *tiled_import(const struct bundle *files, const char *entry, GPtrArray *warnings,
                          struct error *err)
{
    const struct bundle_file *file = find_map(files, entry, err);
    if (!file)
        return NULL;
    struct import import = {
        .file = file, .sources = sources_new(files, file), .warnings = warnings};
    struct element *map = sources_parse(&import.sources, file, "map", err);
    bool done = map && read_layers(&import, map, err);
    element_free(map);
    if (!done || !make_sprites(&import, err)) {
        name_the_map(file->path, err);
        g_clear_pointer(&import.zone, zone_release);
    }

    for (int i = 0; i < import.drawn_count; i++)
        g_clear_pointer(&import.things[i], g_array_unref);
    g_clear_pointer(&import.objects, objects_free);
    if (!import.art)
        g_clear_pointer(&import.catalogue, catalogue_free);
    art_release(import.art);
    sources_clear(&import.sources);
    return import.zone;
}

struct zone *tiled_read(const struct bundle *files, const char *entry,
                        const struct import_options *options, struct shelf *shelf,
                        GPtrArray *warnings, struct error *err)
{
    (void)shelf;
    if (options->area.width) {
        fail(err, ERROR_INVALID, "an imported zone cannot be resized");
        return NULL;
    }
    return tiled_import(files, entry, warnings, err);
}
