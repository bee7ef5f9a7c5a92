/* Object layers: each object with its template and its tile, and where a tile object is drawn. */
#include <math.h>

#include "formats/tiled/cells.h"
#include "formats/tiled/import.h"
#include "formats/tiled/notes.h"
#include "formats/tiled/placing.h"
#include "formats/tiled/things.h"

enum { MAX_OBJECT_SIDE = 16384, MAX_OBJECT_FRAMES = 256 };

/* A tile as some file names it. */
struct named_tile {
    uint32_t cell;                 /* by that file's ids; 0 for none */
    uint32_t map_cell;             /* by the map's; 0 if the map does not list the tileset */
    const struct tileset *tileset; /* NULL if the id falls to none */
    uint32_t id;                   /* within that */
};

struct template_file {
    struct element *root;
    const struct element *object;
    struct named_tile tile;
};

static void free_template(void *data)
{
    struct template_file *template = data;
    element_free(template->root);
    g_free(template);
}

GHashTable *templates_new(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL, free_template);
}

static bool read_gid(const struct import *import, const struct element *element, uint32_t *cell,
                     struct error *err)
{
    double gid = 0;
    if (!element_number(element, "gid", 0, UINT32_MAX, &gid, err))
        return false;
    *cell = cell_of_gid((uint32_t)gid, flips_of(&import->frame));
    return true;
}

static const struct tileset *load_tileset(struct import *import, const struct element *listed,
                                          const struct bundle_file *referrer, struct error *err)
{
    const char *reference = element_get(listed, "source", NULL);
    const struct bundle_file *file =
        reference ? sources_find(&import->sources, referrer, reference, err) : NULL;
    const struct tileset *tileset = g_hash_table_lookup(import->catalogue->by_file, file);
    return tileset ? tileset
                   : catalogue_load(import->others, listed, referrer, &import->sources,
                                    &import->remarks, err);
}

/* A template numbers its tiles by its own tileset. */
static bool read_template(struct import *import, const struct bundle_file *file,
                          struct template_file *template, struct error *err)
{
    const struct element *listed = element_child(template->root, "tileset");
    struct named_tile *tile = &template->tile;
    struct object unused;
    int first = 1;
    template->object = element_child(template->root, "object");
    if (!object_read(&unused, template->object, NULL, err) ||
        !read_gid(import, template->object, &tile->cell, err) ||
        !element_integer(listed, "firstgid", 1, MAX_TILE_ID, &first, err))
        return false;
    if (!listed)
        return true;
    tile->tileset = load_tileset(import, listed, file, err);
    tile->id = (tile->cell & CELL_ID_MASK) - (uint32_t)first;
    uint32_t in_map = catalogue_first_id(import->catalogue, tile->tileset);
    if (in_map && tile->cell)
        tile->map_cell = (in_map + tile->id) | (tile->cell & ~CELL_ID_MASK);
    return tile->tileset != NULL;
}

static const struct template_file *find_template(struct import *import, const char *reference,
                                                 struct error *err)
{
    const struct bundle_file *file = sources_find(&import->sources, import->file, reference, err);
    struct template_file *template = g_hash_table_lookup(import->templates, file);
    if (!file || template)
        return template;
    template = g_new0(struct template_file, 1);
    g_hash_table_insert(import->templates, (void *)file, template);
    template->root = sources_parse(&import->sources, file, "template", err);
    bool done = template->root &&
                (read_template(import, file, template, err) || fail_in(err, "%.150s", file->path));
    return done ? template : NULL;
}

/* Without its template, an object is harmless only if it could not be seen or has its own tile. */
static bool forgive_template(struct import *import, const struct flat_layer *layer,
                             const struct element *element, struct error *err)
{
    bool visible = true;
    struct error unused;
    element_flag(element, "visible", &visible, &unused);
    if (err->kind != ERROR_NOT_FOUND ||
        (layer_shows(layer) && visible && !element_get(element, "gid", NULL)))
        return false;
    forgive(&import->remarks, "layer \"%.64s\": object %.20s: %s", layer->name,
            element_get(element, "id", "without an id"), err->message);
    return true;
}

static void set_tile(struct object *object, const struct tileset_tile *tile)
{
    const struct tileset *tileset = tile->tileset;
    struct point size = {object->size.x ? object->size.x : tile->part.width,
                         object->size.y ? object->size.y : tile->part.height};
    object->tile = tile;
    object->size = size;
    object->corner =
        (struct point){(tileset->offset.x / tile->part.width - tileset->alignment.x) * size.x,
                       (tileset->offset.y / tile->part.height - tileset->alignment.y) * size.y};
}

static bool read_object(struct import *import, const struct flat_layer *layer,
                        const struct element *element, struct object *object,
                        struct named_tile *choice, struct error *err)
{
    const char *reference = element_get(element, "template", NULL);
    const struct template_file *template = reference ? find_template(import, reference, err) : NULL;
    if (reference && !template && !forgive_template(import, layer, element, err))
        return false;
    uint32_t cell;
    if (!object_read(object, element, template ? template->object : NULL, err) ||
        !read_gid(import, element, &cell, err))
        return false;
    *choice = (struct named_tile){cell, cell, .id = cell & CELL_ID_MASK};
    if (cell)
        choice->tileset = catalogue_split(import->catalogue, &choice->id);
    else if (template)
        *choice = template->tile;
    object->cell = choice->cell;
    object->corner = (struct point){0, choice->cell ? -object->size.y : 0};
    if (!choice->cell || (choice->tileset && tileset_lack(choice->tileset, choice->id)))
        return true;

    const struct tileset_tile *tile =
        choice->tileset ? tileset_find(choice->tileset, choice->id) : NULL;
    if (tile) {
        set_tile(object, tile);
        return true;
    }
    g_autofree char *what =
        describe_stale_id(choice->cell & CELL_ID_MASK, choice->tileset, choice->id);
    forgive(&import->remarks, "layer \"%.64s\": object %.20s: %s; it is not drawn", layer->name,
            element_get(element, "id", "without an id"), what);
    return true;
}

/* Neither flipped, turned nor stretched. */
static bool is_plain(struct affine placing)
{
    return affine_keeps_pixels(placing) && placing.across.x == 1 && placing.down.y == 1;
}

/* One frame of a tile object, from the object's place. */
static struct stamp stamp_of_object(const struct map_frame *frame, const struct object *object,
                                    int index)
{
    const struct tileset_tile *shown = tile_shown(object->tile, index);
    struct point box = object->size, alignment = shown->tileset->alignment;
    struct affine placing = affine_then(tile_in_box(frame, shown, object->cell, box),
                                        affine_move(-alignment.x * box.x, -alignment.y * box.y));
    placing = affine_then(placing, affine_turn(object->rotation));
    /* Scaling to the game's grid alone keeps pixel art crisp. */
    enum filter filter = affine_keeps_pixels(placing) ? FILTER_MEAN : FILTER_SMOOTH;
    if (frame->own_grid)
        filter = is_plain(placing) ? FILTER_NEAREST : FILTER_TILED;
    placing = affine_then(placing, affine_scale(frame->scale.x, frame->scale.y));
    return (struct stamp){.image = shown->image,
                          .part = shown->part,
                          .how = {.placing = placing, .filter = filter},
                          .opacity = (uint8_t)lround(object->opacity * UINT8_MAX)};
}

/* The whole pixel that its sprite hangs from. `*rest` is how far from that its place then is. */
static struct point anchor_of(const struct import *import, struct affine placing, struct point at,
                              struct point *rest)
{
    *rest = (struct point){0, 0};
    if (affine_keeps_pixels(placing)) {
        /* What has to land on a whole pixel is then the image's corner. */
        struct point corner = {at.x + placing.origin.x, at.y + placing.origin.y};
        struct point anchor = {nearest(corner.x), nearest(corner.y)};
        *rest = (struct point){-placing.origin.x, -placing.origin.y};
        /* On half a pixel, Tiled repeats an edge of one that is flipped or turned. */
        if (import->frame.own_grid && !is_plain(placing)) {
            rest->x -= anchor.x - corner.x == 0.5 ? 0.5 : 0;
            rest->y -= anchor.y - corner.y == 0.5 ? 0.5 : 0;
        }
        return anchor;
    }
    struct point anchor = {nearest(at.x), nearest(at.y)};
    if (import->frame.own_grid && things_have_room(import->things))
        *rest = (struct point){at.x - anchor.x, at.y - anchor.y};
    return anchor;
}

static bool add_tile_object(struct import *import, const struct object *object, struct point shift,
                            GArray *placed, struct error *err)
{
    const struct map_frame *frame = &import->frame;
    struct affine to_scene = affine_then(frame->slant, map_frame_to_scene(frame));
    struct point at = affine_apply(&to_scene, object->at.x, object->at.y), rest;
    struct thing thing = {.at = anchor_of(import, stamp_of_object(frame, object, 0).how.placing,
                                          (struct point){at.x + shift.x, at.y + shift.y}, &rest)};
    /* The editor sorts by the screen's y, and tmxrasterizer, like the first rules, by the map's. */
    bool slanted = frame->projection.shape.orientation == ORIENTATION_ISOMETRIC &&
                   frame->rules != FIRST_IMPORT_RULES;
    thing.depth = object->at.y + (slanted ? object->at.x : 0);

    struct timed_stamp frames[MAX_OBJECT_FRAMES];
    int count = CLAMP(tile_frame_count(object->tile), 1, MAX_OBJECT_FRAMES);
    for (int i = 0; i < count; i++) {
        struct stamp stamp = stamp_of_object(frame, object, i);
        stamp.how.placing = affine_then(stamp.how.placing, affine_move(rest.x, rest.y));
        if (!stamp_frame(&stamp, err))
            return false;
        frames[i] = (struct timed_stamp){
            stamp, count > 1 ? object->tile->notes->frames[i].milliseconds : 0};
    }
    struct scene_rect window = frames->stamp.window;
    if (MAX(window.width, window.height) > MAX_OBJECT_SIDE)
        return fail(err, ERROR_INVALID, "it covers %dx%d px%s; the limit is %d px a side",
                    window.width, window.height, frame->own_grid ? "" : " on a 64x32 grid",
                    MAX_OBJECT_SIDE);
    double below = (1 - object->tile->tileset->alignment.y) * object->size.y * frame->scale.y;
    thing.foot = (int)nearest(CLAMP(rest.y + below, -MAX_OBJECT_SIDE, MAX_OBJECT_SIDE));
    return things_add(import->things, placed, thing, frames, count, err);
}

static int compare_depths(const void *a, const void *b)
{
    double first = ((const struct thing *)a)->depth, second = ((const struct thing *)b)->depth;
    return (first > second) - (first < second);
}

bool read_object_layer(struct import *import, const struct flat_layer *layer, GArray *placed,
                       bool *draws, struct error *err)
{
    static const char *const orders[] = {"topdown", "index", NULL};
    int by_index = 0;
    if (!element_choice(layer->element, "draworder", orders, &by_index, err))
        return fail_in(err, "layer \"%.64s\"", layer->name);
    struct point offset = map_frame_offset(&import->frame, layer);
    struct point shift = {offset.x - nearest(offset.x), offset.y - nearest(offset.y)};

    for (const struct element *at = element_child(layer->element, "object"); at;
         at = element_next(at)) {
        struct object object;
        struct named_tile choice;
        const char *id = element_get(at, "id", "without an id");
        if (!read_object(import, layer, at, &object, &choice, err) ||
            (object.tile && object.visible &&
             !add_tile_object(import, &object, shift, placed, err)))
            return fail_in(err, "layer \"%.64s\": object %.20s", layer->name, id);
        if (object.cell && object.visible && !object.tile) {
            g_autofree char *user = g_strdup_printf(" for object %.20s", id);
            if (!check_tile(choice.tileset, choice.id, layer, user, err))
                return false;
        }
        *draws |= object.cell && object.visible;
        notes_add_object(import->notes, layer, &object, choice.map_cell);
    }
    if (!by_index)
        g_array_sort(placed, compare_depths); /* stable, as Tiled's is */
    return true;
}
