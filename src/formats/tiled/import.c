/* In two stages, so that the parsed files and the decoded images are never in memory together:
 * first the layers and their cells, then the sprites. */
#include "formats/tiled/import.h"

#include <math.h>

#include "formats/paths.h"
#include "formats/tiled/cells.h"
#include "formats/tiled/notes.h"
#include "formats/tiled/odd_grids.h"
#include "formats/tiled/placing.h"
#include "formats/tiled/things.h"
#include "formats/tiled/tiled.h"

/* The layers that the zone has. Which those are is part of what is stored: see docs/storage.md. */
struct stack {
    const struct flat_layer *layers[MAX_LAYERS]; /* in the first stage */
    GArray *placed[MAX_LAYERS];                  /* of struct thing; NULL for a tile layer */
    int count;
};

/* A layer of nothing but shapes is not among them. */
static bool choose_layers(struct import *import, const GArray *layers, struct stack *stack,
                          struct error *err)
{
    for (guint i = 0; i < layers->len; i++) {
        const struct flat_layer *layer = &g_array_index(layers, struct flat_layer, i);
        g_autoptr(GArray) placed = NULL;
        if (!element_is(layer->element, "layer")) {
            bool draws = false;
            placed = g_array_new(FALSE, FALSE, sizeof(struct thing));
            if (!(element_is(layer->element, "imagelayer") ? read_image_layer : read_object_layer)(
                    import, layer, placed, &draws, err))
                return false;
            if (!draws)
                continue;
        }
        if (stack->count == MAX_LAYERS)
            return fail(err, ERROR_INVALID, "layer \"%.64s\" passes the limit of %d layers",
                        layer->name, MAX_LAYERS);
        stack->placed[stack->count] = g_steal_pointer(&placed);
        stack->layers[stack->count++] = layer;
    }
    map_images_keep_sheets(import->others->images);
    return true;
}

static void remark_on_the_rest(struct import *import, const struct stack *stack)
{
    struct remarks *remarks = &import->remarks;
    const struct map_frame *frame = &import->frame;
    /* Grids such as 65x32 or 232x110 are meant as 2:1. */
    if (fabs(frame->scale.x / frame->scale.y - 1) > 0.06)
        remark(
            remarks,
            "the map's %.0fx%.0f grid is scaled to 64x32, which squashes its art; import it with "
            "--native (?native=1) to keep its own grid",
            frame->grid.x, frame->grid.y);
    for (int i = 0; i < stack->count; i++) {
        const struct flat_layer *layer = stack->layers[i];
        if (layer->has_parallax)
            remark(remarks, "layer \"%.64s\" is drawn without its parallax", layer->name);
        if (layer->has_blend_mode)
            remark(remarks, "layer \"%.64s\" is drawn without its blend mode", layer->name);
    }
    for (char **name = import->options->hidden; name && *name; name++)
        if (!notes_have_layer(import->notes, *name))
            forgive(remarks, "there is no layer \"%.64s\" to hide", *name);
}

static bool add_layers(const struct import *import, const struct stack *stack, struct zone *zone,
                       struct error *err)
{
    for (int i = 0; i < stack->count; i++) {
        const struct flat_layer *flat = stack->layers[i];
        struct props *none_yet = stack->placed[i] ? props_new(NULL, 0) : NULL;
        struct layer *layer = zone_add_layer(zone, flat->name, none_yet, err);
        props_release(none_yet);
        if (!layer)
            return false;
        struct point offset = map_frame_offset(&import->frame, flat);
        layer->offset = (struct scene_pos){(int)nearest(offset.x), (int)nearest(offset.y)};
        layer->nudge = flat->nudge;
        layer->visible = flat->visible;
        layer->tint = layer_tint(flat);
    }
    return true;
}

/* Leaves in `shown` the tiles that tmxrasterizer shows. */
static bool read_cells(struct import *import, const struct stack *stack, struct zone *zone,
                       struct tile_rect *shown, struct error *err)
{
    const struct map_frame *frame = &import->frame;
    struct cell_reading reading = {frame->infinite, frame->area, flips_of(frame),
                                   .cells_left = MAX_ZONE_CELLS};
    for (int i = 0; i < stack->count; i++) {
        const struct flat_layer *layer = stack->layers[i];
        if (stack->placed[i])
            continue;
        struct grid *grid = zone_grid_to_write(zone, i);
        if (!cells_read(layer->element, &reading, grid, err))
            return fail_in(err, "layer \"%.64s\"", layer->name);
        if (reading.cells_lacking)
            forgive(&import->remarks,
                    "layer \"%.64s\": its list of tiles is short by %zu; those are empty",
                    layer->name, reading.cells_lacking);
        if (!check_cells(import, layer, zone, grid, err))
            return false;
    }
    *shown = !frame->infinite       ? frame->declared
             : reading.filled.width ? reading.filled
                                    : (struct tile_rect){0, 0, 1, 1};
    return true;
}

static struct zone *new_zone(struct import *import, struct error *err)
{
    struct tile_rect area = import->frame.area;
    struct art *art = catalogue_art(import->catalogue, import->sources.shelf, err);
    struct zone *zone = art ? zone_new(area.width, area.height, art, err) : NULL;
    art_release(art);
    if (zone) {
        zone->projection = import->frame.projection;
        zone->origin = (struct tile_pos){area.x, area.y};
    }
    return zone;
}

/* Gives the zone its files, its options and its annotations. */
static void note_import(struct import *import, struct zone *zone, struct tile_rect shown)
{
    struct bytes *text = catalogue_notes(import->catalogue);
    struct share *tiles =
        shelf_put(import->sources.shelf, shelf_name("tile notes", art_identity(zone->art)),
                  share_new(text, text->size, (GDestroyNotify)bytes_release));
    struct share *annotations =
        notes_finish(import->notes, tiles, map_frame_crop(&import->frame, shown), &import->remarks);
    zone->annotations = annotations->value;
    zone->source = bundle_retain(import->sources.used);
    zone->import = import_options_share(import->options);
    share_add_part(zone->import, annotations);
    sources_add_files(&import->sources, zone->import);
}

static bool read_map(struct import *import, struct element *map, struct stack *stack,
                     struct zone **zone, struct error *err)
{
    g_autoptr(GArray) layers = layers_flatten(map, import->options, &import->remarks, err);
    if (!layers ||
        !map_frame_read(&import->frame, map, layers, import->options, &import->remarks, err))
        return false;
    import->catalogue = catalogue_new(&import->frame, import->sources.shelf);
    import->others = catalogue_new(&import->frame, import->sources.shelf);
    import->notes = notes_new(map, &import->frame);
    if (!catalogue_read(import->catalogue, map, import->file, &import->sources, &import->remarks,
                        err))
        return false;
    round_odd_grid(&import->frame, layers, import->catalogue);
    if (!choose_layers(import, layers, stack, err))
        return false;

    struct tile_rect shown = {0};
    *zone = new_zone(import, err);
    if (!*zone || !add_layers(import, stack, *zone, err) ||
        !read_cells(import, stack, *zone, &shown, err))
        return false;
    remark_on_the_rest(import, stack);
    note_import(import, *zone, shown);
    return true;
}

static bool make_sprites(struct import *import, const struct stack *stack, struct zone *zone,
                         struct error *err)
{
    if (!things_make(import->things, zone->art, &import->remarks, err))
        return false;
    for (int i = 0; i < stack->count; i++) {
        struct layer *layer = &zone->layers[i];
        if (!layer->props)
            continue;
        if (!things_give(import->things, stack->placed[i], zone, layer, &import->remarks, err))
            return fail_in(err, "layer \"%.64s\"", layer->name);
        zone->import->bytes += props_bytes(layer->props);
    }
    return zone_prepare(zone, err);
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

static void clear_import(struct import *import, struct stack *stack)
{
    for (int i = 0; i < stack->count; i++)
        g_clear_pointer(&stack->placed[i], g_array_unref);
    things_free(import->things);
    g_clear_pointer(&import->notes, notes_free);
    share_release(import->catalogue ? import->catalogue->share : NULL);
    share_release(import->others ? import->others->share : NULL);
    sources_clear(&import->sources);
}

struct zone *tiled_read(const struct bundle *files, const char *entry,
                        const struct import_options *options, struct shelf *shelf,
                        GPtrArray *warnings, struct error *err)
{
    const struct bundle_file *file = find_map(files, entry, err);
    if (!file)
        return NULL;
    struct import import = {.file = file,
                            .options = options,
                            .sources = sources_new(files, file, shelf),
                            .remarks = {.warnings = warnings},
                            .templates = templates_new(),
                            .things = things_new()};
    struct stack stack = {.count = 0};
    struct zone *zone = NULL;
    struct element *map = sources_parse(&import.sources, file, "map", err);
    bool done = map && read_map(&import, map, &stack, &zone, err);
    element_free(map);
    g_hash_table_destroy(import.templates);

    if (!done || !make_sprites(&import, &stack, zone, err) ||
        !remarks_close(&import.remarks, options->strict, err)) {
        /* It is the map that is wrong, when a file is not found. */
        err->kind = err->kind == ERROR_NOT_FOUND ? ERROR_INVALID : err->kind;
        if (!g_str_has_prefix(err->message, file->path))
            fail_in(err, "%.150s", file->path);
        g_clear_pointer(&zone, zone_release);
    }
    clear_import(&import, &stack);
    return zone;
}
