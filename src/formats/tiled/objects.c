#include "formats/tiled/objects.h"

#include <math.h>

#include "formats/tiled/cells.h"

enum { MAX_THINGS = 1 << 17, MAX_SCENE_POSITION = 1 << 24, MAX_OBJECT_SIDE = 4096 };

#define MAX_MAGNITUDE 1e13

struct objects {
    struct catalogue *catalogue;
    struct sources *sources;
    const struct bundle_file *map;
    struct map_frame frame;
    GHashTable *templates; /* struct object by struct bundle_file */
    GHashTable *looks;     /* struct look by the hash of its stamp */
    size_t things, props;
};

/* All the things that look alike share their sprites. */
struct look {
    struct stamp stamp;
    GPtrArray *sprites; /* NULL until they are made */
};

struct thing {
    struct look *look;
    struct scene_pos at;
    double depth;
};

struct object {
    const struct tileset_tile *tile; /* NULL for a shape or a text */
    uint32_t flips;
    struct point at, size;
    double rotation, opacity;
    bool visible;
};

static void free_look(void *data)
{
    struct look *look = data;
    g_clear_pointer(&look->sprites, g_ptr_array_unref);
    g_free(look);
}

struct objects *objects_new(struct catalogue *catalogue, struct sources *sources,
                            const struct bundle_file *map, struct map_frame frame)
{
    struct objects *objects = g_new(struct objects, 1);
    *objects = (struct objects){
        .catalogue = catalogue,
        .sources = sources,
        .map = map,
        .frame = frame,
        .templates = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .looks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_look),
    };
    return objects;
}

void objects_free(struct objects *objects)
{
    g_hash_table_destroy(objects->templates);
    g_hash_table_destroy(objects->looks);
    g_free(objects);
}

static struct look *find_look(struct objects *objects, const struct stamp *stamp)
{
    struct hash hash = hash_of(&stamp->how.placing, sizeof stamp->how.placing);
    hash = hash_mix(hash, hash_of(&stamp->part, sizeof stamp->part));
    hash = hash_mix(hash, hash_of(&stamp->window, sizeof stamp->window));
    hash = hash_mix_number(hash, (intptr_t)stamp->picture);
    struct hash_text key = hash_text(hash_mix_number(hash, 2 * stamp->opacity + stamp->how.smooth));
    struct look *look = g_hash_table_lookup(objects->looks, key.digits);
    if (!look) {
        look = g_new0(struct look, 1);
        look->stamp = *stamp;
        g_hash_table_insert(objects->looks, g_strdup(key.digits), look);
    }
    return look;
}

static bool fail_too_many(struct error *err)
{
    return fail(err, ERROR_INVALID,
                "the map passes the limit of %d tile objects and copies of images", MAX_THINGS);
}

/* Tiled rounds halves upwards. */
static double nearest(double value)
{
    return floor(value + 0.5);
}

static bool add_thing(struct objects *objects, GArray *things, const struct stamp *stamp,
                      struct point at, double depth, struct error *err)
{
    if (objects->things++ == MAX_THINGS)
        return fail_too_many(err);
    if (!(MAX(fabs(at.x), fabs(at.y)) <= MAX_SCENE_POSITION))
        return fail(err, ERROR_INVALID, "it lies further outside the map than the limit of %d px",
                    MAX_OVERHANG);
    struct thing thing = {
        find_look(objects, stamp), {(int)nearest(at.x), (int)nearest(at.y)}, depth};
    g_array_append_val(things, thing);
    return true;
}

/* Where the top corner of the map's tile (x, y) lies in the scene. */
static struct point scene_point(const struct objects *objects, double x, double y)
{
    x -= objects->frame.area.x;
    y -= objects->frame.area.y;
    return (struct point){(x - y) * TILE_WIDTH / 2, (x + y - 1) * TILE_HEIGHT / 2};
}

static bool read_gid(const struct element *element, uint32_t *cell, struct error *err)
{
    double gid = 0;
    if (!element_number(element, "gid", 0, UINT32_MAX, &gid, err))
        return false;
    *cell = cell_of_gid((uint32_t)gid);
    return true;
}

static bool set_tile(struct object *object, uint32_t cell, const struct tileset_tile *tile,
                     struct error *err)
{
    object->tile = tile;
    object->flips = cell & ~CELL_ID_MASK;
    return tile || fail(err, ERROR_INVALID, "there is no tile %u", cell & CELL_ID_MASK);
}

static bool read_number(const struct element *element, const char *key, double *value,
                        struct error *err)
{
    return element_number(element, key, -MAX_MAGNITUDE, MAX_MAGNITUDE, value, err);
}

static bool read_fields(const struct element *element, struct object *object, struct error *err)
{
    return read_number(element, "x", &object->at.x, err) &&
           read_number(element, "y", &object->at.y, err) &&
           read_number(element, "width", &object->size.x, err) &&
           read_number(element, "height", &object->size.y, err) &&
           read_number(element, "rotation", &object->rotation, err) &&
           element_number(element, "opacity", 0, 1, &object->opacity, err) &&
           element_flag(element, "visible", &object->visible, err);
}

/* A template numbers its tiles by its own tileset. */
static bool read_template(struct objects *objects, const struct bundle_file *file,
                          const struct element *root, struct object *object, struct error *err)
{
    const struct element *element = element_child(root, "object");
    const struct element *listed = element_child(root, "tileset");
    uint32_t cell;
    int first = 1;
    if (!read_fields(element, object, err) || !read_gid(element, &cell, err) ||
        !element_integer(listed, "firstgid", 1, MAX_TILE_ID, &first, err))
        return false;
    const struct tileset *tileset =
        listed ? catalogue_load(objects->catalogue, listed, file, objects->sources, err) : NULL;
    if (listed && !tileset)
        return false;
    return !cell ||
           set_tile(object, cell,
                    tileset ? tileset_find(tileset, (cell & CELL_ID_MASK) - first) : NULL, err);
}

static bool apply_template(struct objects *objects, const char *reference, struct object *object,
                           struct error *err)
{
    const struct bundle_file *file = sources_find(objects->sources, objects->map, reference, err);
    if (!file)
        return false;
    const struct object *known = g_hash_table_lookup(objects->templates, file);
    if (known) {
        *object = *known;
        return true;
    }
    struct element *root = sources_parse(objects->sources, file, "template", err);
    bool done = root && (read_template(objects, file, root, object, err) ||
                         fail_in(err, "%.150s", file->path));
    element_free(root);
    if (done)
        g_hash_table_insert(objects->templates, (void *)file, g_memdup2(object, sizeof *object));
    return done;
}

static bool read_object(struct objects *objects, const struct element *element,
                        struct object *object, struct error *err)
{
    *object = (struct object){.opacity = 1, .visible = true};
    const char *template = element_get(element, "template", NULL);
    uint32_t cell;
    if ((template && !apply_template(objects, template, object, err)) ||
        !read_fields(element, object, err) || !read_gid(element, &cell, err))
        return false;
    return !cell ||
           set_tile(object, cell, catalogue_find(objects->catalogue, cell & CELL_ID_MASK), err);
}

static bool add_object(struct objects *objects, GArray *things, const struct object *object,
                       struct point shift, struct error *err)
{
    const struct tileset_tile *tile = object->tile;
    struct point scale = objects->catalogue->scale;
    struct point box = {object->size.x ? object->size.x : tile->width,
                        object->size.y ? object->size.y : tile->height};
    struct point alignment = tile->tileset->alignment;
    struct affine placing = affine_then(tile_in_box(tile, object->flips, box),
                                        affine_move(-alignment.x * box.x, -alignment.y * box.y));
    placing = affine_then(placing, affine_turn(object->rotation));
    /* Tiled smooths what it stretches or turns. Scaling to the grid alone keeps pixel art crisp. */
    bool smooth = !affine_keeps_pixels(placing);
    placing = affine_then(placing, affine_scale(scale.x, scale.y));

    /* Both of an object's coordinates count in tile heights. */
    double unit = objects->catalogue->grid.y;
    struct point at = scene_point(objects, object->at.x / unit, object->at.y / unit);
    at = (struct point){at.x + shift.x, at.y + shift.y};
    if (affine_keeps_pixels(placing)) {
        /* What has to land on a whole pixel is then the image's corner, not its anchor. */
        at = (struct point){at.x + placing.origin.x, at.y + placing.origin.y};
        placing.origin = (struct point){0, 0};
    }
    struct stamp stamp = {.picture = tile->picture,
                          .part = tile->part,
                          .how = {.placing = placing, .smooth = smooth},
                          .opacity = (uint8_t)lround(object->opacity * UINT8_MAX)};
    if (!stamp_frame(&stamp, err))
        return false;
    if (MAX(stamp.window.width, stamp.window.height) > MAX_OBJECT_SIDE)
        return fail(err, ERROR_INVALID,
                    "it covers %dx%d px on a 64x32 grid; the limit is %d px a side",
                    stamp.window.width, stamp.window.height, MAX_OBJECT_SIDE);
    return add_thing(objects, things, &stamp, at, object->at.y, err);
}

static int compare_depths(const void *a, const void *b)
{
    double first = ((const struct thing *)a)->depth, second = ((const struct thing *)b)->depth;
    return (first > second) - (first < second);
}

static bool read_object_layer(struct objects *objects, const struct element *layer, GArray *things,
                              struct point shift, int *shapes, struct error *err)
{
    static const char *const orders[] = {"topdown", "index", NULL};
    int by_index = 0;
    if (!element_choice(layer, "draworder", orders, &by_index, err))
        return false;
    for (const struct element *at = element_child(layer, "object"); at; at = element_next(at)) {
        struct object object;
        if (!read_object(objects, at, &object, err) ||
            (object.tile && object.visible && !add_object(objects, things, &object, shift, err)))
            return fail_in(err, "object %.20s", element_get(at, "id", "without an id"));
        *shapes += !object.tile;
    }
    if (!by_index)
        g_array_sort(things, compare_depths); /* stable, as Tiled's is */
    return true;
}

/* Along one axis: the copies of an image of `size`, and the pixels that they may fill. */
struct repeat {
    double first, min, max;
};

static struct repeat repeat_over(bool repeats, double at, int size, double min, double length)
{
    at = nearest(at);
    if (!repeats)
        return (struct repeat){at, at, at + size};
    return (struct repeat){at + floor((min - at) / size) * size, min, min + length};
}

static bool add_copies(struct objects *objects, GArray *things, struct stamp stamp,
                       struct repeat across, struct repeat down, struct error *err)
{
    int width = stamp.window.width, height = stamp.window.height;
    int columns = (int)ceil((across.max - across.first) / width);
    int rows = (int)ceil((down.max - down.first) / height);
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column++) {
            struct point at = {across.first + column * width, down.first + row * height};
            int left = (int)MAX(across.min - at.x, 0), top = (int)MAX(down.min - at.y, 0);
            stamp.window = (struct scene_rect){left, top, (int)MIN(across.max - at.x, width) - left,
                                               (int)MIN(down.max - at.y, height) - top};
            if (!add_thing(objects, things, &stamp, at, 0, err))
                return false;
        }
    }
    return true;
}

static bool read_image_layer(struct objects *objects, const struct element *layer, GArray *things,
                             struct point offset, struct point shift, struct error *err)
{
    const struct element *image = element_child(layer, "image");
    if (!element_get(image, "source", NULL) && !element_child(image, "data"))
        return true;
    bool across = false, down = false;
    if (!element_flag(layer, "repeatx", &across, err) ||
        !element_flag(layer, "repeaty", &down, err))
        return false;
    const struct picture *picture =
        pictures_add(objects->catalogue->pictures, objects->sources, objects->map, image, err);
    if (!picture)
        return false;

    /* Whole pixels, so that copies meet exactly. */
    struct point scale = objects->catalogue->scale;
    struct point size = {MAX(nearest(picture->width * scale.x), 1),
                         MAX(nearest(picture->height * scale.y), 1)};
    struct stamp stamp = {
        .picture = picture,
        .part = {0, 0, picture->width, picture->height},
        .how = {.placing = affine_scale(size.x / picture->width, size.y / picture->height)},
        .opacity = UINT8_MAX,
    };
    if (!stamp_frame(&stamp, err))
        return false;

    struct map_frame frame = objects->frame;
    struct point at =
        scene_point(objects, -frame.declared_height / 2.0, frame.declared_height / 2.0);
    struct point corner = {-frame.area.height * TILE_WIDTH / 2.0 - nearest(offset.x),
                           -TILE_HEIGHT / 2.0 - nearest(offset.y)};
    double diagonal = (frame.area.width + frame.area.height) / 2.0;
    return add_copies(
        objects, things, stamp,
        repeat_over(across, at.x + shift.x, stamp.window.width, corner.x, diagonal * TILE_WIDTH),
        repeat_over(down, at.y + shift.y, stamp.window.height, corner.y, diagonal * TILE_HEIGHT),
        err);
}

GArray *objects_read(struct objects *objects, const struct element *layer, struct point offset,
                     int *shapes, struct error *err)
{
    g_autoptr(GArray) things = g_array_new(FALSE, FALSE, sizeof(struct thing));
    struct point shift = {offset.x - nearest(offset.x), offset.y - nearest(offset.y)};
    bool done = element_is(layer, "imagelayer")
                    ? read_image_layer(objects, layer, things, offset, shift, err)
                    : read_object_layer(objects, layer, things, shift, shapes, err);
    return done ? g_steal_pointer(&things) : NULL;
}

struct adoption {
    struct art *art;
    GPtrArray *sprites;
};

static bool adopt(void *context, struct sprite *sprite, struct error *err)
{
    const struct adoption *adoption = context;
    if (sprite->rect.width == 0) {
        sprite_free(sprite);
        return true;
    }
    if (!art_adopt(adoption->art, sprite, err))
        return false;
    g_ptr_array_add(adoption->sprites, sprite);
    return true;
}

struct props *objects_make(struct objects *objects, const GArray *things, struct art *art,
                           struct error *err)
{
    g_autoptr(GArray) props = g_array_new(FALSE, FALSE, sizeof(struct prop));
    for (guint i = 0; i < things->len; i++) {
        const struct thing *thing = &g_array_index(things, struct thing, i);
        struct look *look = thing->look;
        if (!look->sprites) {
            look->sprites = g_ptr_array_new();
            struct adoption adoption = {art, look->sprites};
            if (!pictures_cut(objects->catalogue->pictures, &look->stamp, adopt, &adoption, err))
                return NULL;
        }
        objects->props += look->sprites->len;
        if (objects->props > MAX_THINGS) {
            fail_too_many(err);
            return NULL;
        }
        for (guint k = 0; k < look->sprites->len; k++) {
            struct prop prop = {.sprite = look->sprites->pdata[k], .at = thing->at};
            g_array_append_val(props, prop);
        }
    }
    return props_new((const struct prop *)props->data, props->len);
}
