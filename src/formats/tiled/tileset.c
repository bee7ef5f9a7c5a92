#include "formats/tiled/tileset.h"

#include <stdlib.h>
#include <string.h>

#include "formats/tiled/tile_notes.h"

enum { MAX_PIXEL_VALUE = 1 << 20, MAX_FRAMES = 4096, MAX_DURATION = 1 << 30 };

struct reading {
    struct tileset_reading *all;
    struct tileset *tileset;
    const struct bundle_file *file;
    char *place; /* of the tileset, for messages */
};

static int compare_ids(const void *a, const void *b)
{
    return ((const struct tileset_tile *)a)->id - ((const struct tileset_tile *)b)->id;
}

const struct tileset_tile *tileset_find(const struct tileset *tileset, uint32_t id)
{
    const GArray *tiles = tileset->tiles;
    struct tileset_tile wanted = {.id = (int)id};
    if (id > MAX_TILE_ID || tiles->len == 0)
        return NULL;
    return bsearch(&wanted, tiles->data, tiles->len, sizeof wanted, compare_ids);
}

int tile_frame_count(const struct tileset_tile *tile)
{
    return tile->notes ? tile->notes->frame_count : 0;
}

const struct tileset_tile *tile_shown(const struct tileset_tile *tile, int frame)
{
    return tile_frame_count(tile) ? tile->notes->frames[frame].tile : tile;
}

const struct lack *tileset_lack(const struct tileset *tileset, uint32_t id)
{
    if (tileset->lack.message)
        return &tileset->lack;
    const struct tileset_tile *tile = tileset_find(tileset, id);
    if (!tile)
        return NULL;
    tile = tile->image ? tile_shown(tile, 0) : tile;
    return tile->image ? NULL : &tile->lack;
}

static struct lack lack_of(const struct reading *reading, const struct error *cause)
{
    struct lack lack = {cause->kind, g_strdup_printf("%s: %s", reading->place, cause->message)};
    reading->tileset->bytes += strlen(lack.message);
    forgive(reading->all->remarks, "%s", lack.message);
    return lack;
}

static bool add_tile(const struct reading *reading, struct tileset_tile tile, struct error *err)
{
    int *largest = &reading->tileset->largest_side;
    *largest = MAX(*largest, MAX(tile.part.width, tile.part.height));
    tile.tileset = reading->tileset;
    g_array_append_val(reading->tileset->tiles, tile);
    return reading->all->tiles_left-- > 0 ||
           fail(err, ERROR_INVALID, "the tilesets pass the limit of %d tiles", MAX_TILES);
}

static struct map_image *add_image(const struct reading *reading, const struct element *owner,
                                   bool *is_lack, struct error *err)
{
    return map_images_add(reading->all->images, reading->all->sources, reading->file,
                          element_child(owner, "image"), is_lack, err);
}

/* Tiled goes by the real image, whatever columns, count and size the file declares. */
static bool cut_sheet(const struct reading *reading, const struct element *element,
                      struct error *err)
{
    int width, height, margin = 0, spacing = 0;
    if (!element_require(element, "tilewidth", 1, MAX_PIXEL_VALUE, &width, err) ||
        !element_require(element, "tileheight", 1, MAX_PIXEL_VALUE, &height, err) ||
        !element_integer(element, "margin", 0, MAX_PIXEL_VALUE, &margin, err) ||
        !element_integer(element, "spacing", 0, MAX_PIXEL_VALUE, &spacing, err))
        return false;
    bool is_lack;
    struct map_image *image = add_image(reading, element, &is_lack, err);
    if (!image && is_lack)
        reading->tileset->lack = lack_of(reading, err);
    if (!image)
        return is_lack;

    image->is_sheet = true;
    reading->tileset->columns = MAX(image->width - margin + spacing, 0) / (width + spacing);
    struct tileset_tile tile = {.image = image};
    for (int y = margin; y + height <= image->height; y += height + spacing) {
        for (int x = margin; x + width <= image->width; x += width + spacing, tile.id++) {
            tile.part = (struct scene_rect){x, y, width, height};
            if (!add_tile(reading, tile, err))
                return false;
        }
    }
    return true;
}

static bool read_part(const struct element *tile, struct map_image *image, struct scene_rect *part,
                      struct error *err)
{
    if (!element_integer(tile, "x", 0, image->width - 1, &part->left, err) ||
        !element_integer(tile, "y", 0, image->height - 1, &part->top, err) ||
        !element_integer(tile, "width", 0, MAX_PIXEL_VALUE, &part->width, err) ||
        !element_integer(tile, "height", 0, MAX_PIXEL_VALUE, &part->height, err))
        return false;
    /* The image may have shrunk since the tileset was saved. */
    part->width = MIN(part->width ? part->width : image->width, image->width - part->left);
    part->height = MIN(part->height ? part->height : image->height, image->height - part->top);
    image->is_sheet |= part->width < image->width || part->height < image->height;
    return true;
}

static bool collect_tile(const struct reading *reading, const struct element *element,
                         struct error *err)
{
    struct tileset_tile tile = {0};
    if (!element_child(element, "image"))
        return true;
    if (!element_require(element, "id", 0, MAX_TILE_ID, &tile.id, err))
        return false;
    bool is_lack;
    struct map_image *image = add_image(reading, element, &is_lack, err);
    if (image ? !read_part(element, image, &tile.part, err) : !is_lack)
        return false;
    tile.image = image;
    if (!image) {
        fail_in(err, "tile %d", tile.id);
        tile.lack = lack_of(reading, err);
    }
    return add_tile(reading, tile, err);
}

/* Tiled leaves a deleted tile's id in the animations that showed it. */
static void read_frames(const struct reading *reading, const struct element *animation,
                        const struct tileset_tile *tile)
{
    GArray *frames = g_array_new(FALSE, FALSE, sizeof(struct tile_frame));
    for (const struct element *at = element_child(animation, "frame");
         at && frames->len < MAX_FRAMES; at = element_next(at)) {
        struct error unused;
        struct tile_frame frame = {0};
        int id;
        if (element_require(at, "tileid", 0, MAX_TILE_ID, &id, &unused))
            frame.tile = tileset_find(reading->tileset, (uint32_t)id);
        element_integer(at, "duration", 0, MAX_DURATION, &frame.milliseconds, &unused);
        if (!frame.tile)
            forgive(reading->all->remarks,
                    "%s: tile %d: its animation shows tile %.20s, which does not exist",
                    reading->place, tile->id, element_get(at, "tileid", "\"\""));
        else if (frame.tile->image || frames->len == 0)
            g_array_append_val(frames, frame);
    }
    reading->tileset->bytes += frames->len * sizeof(struct tile_frame);
    tile->notes->frame_count = (int)frames->len;
    tile->notes->frames = (struct tile_frame *)g_array_free(frames, FALSE);
}

static bool describe_tile(const struct reading *reading, const struct element *tileset,
                          const struct element *element, struct error *err)
{
    int id;
    if (!element_require(element, "id", 0, MAX_TILE_ID, &id, err))
        return false;
    struct tileset_tile *tile = (struct tileset_tile *)tileset_find(reading->tileset, (uint32_t)id);
    if (!tile)
        return true;
    if (!tile->notes)
        tile->notes = tile_notes_read(element, element_child(tileset, "grid"), tile,
                                      reading->all->frame, &reading->tileset->bytes);
    if (!tile->notes->frames && element_child(element, "animation"))
        read_frames(reading, element_child(element, "animation"), tile);
    return true;
}

static bool read_tiles(const struct reading *reading, const struct element *element,
                       struct error *err)
{
    bool is_sheet = image_element_is_set(element_child(element, "image"));
    if (is_sheet && !cut_sheet(reading, element, err))
        return false;
    const struct element *first = element_child(element, "tile");
    for (const struct element *tile = first; tile && !is_sheet; tile = element_next(tile))
        if (!collect_tile(reading, tile, err))
            return fail_in(err, "tile %.20s", element_get(tile, "id", "without an id"));
    if (!is_sheet)
        g_array_sort(reading->tileset->tiles, compare_ids);

    for (const struct element *tile = first; tile; tile = element_next(tile))
        if (!describe_tile(reading, element, tile, err))
            return fail_in(err, "tile %.20s", element_get(tile, "id", "without an id"));
    return true;
}

static bool read_placing(const struct reading *reading, const struct element *element,
                         struct error *err)
{
    static const char *const alignments[] = {
        "topleft",    "top",    "topright",    "left",        "center", "right",
        "bottomleft", "bottom", "bottomright", "unspecified", NULL,
    };
    static const char *const sizes[] = {"tile", "grid", NULL};
    static const char *const fills[] = {"stretch", "preserve-aspect-fit", NULL};
    enum { BOTTOM_LEFT = 6, BOTTOM = 7, UNSPECIFIED = 9 };

    struct tileset *tileset = reading->tileset;
    enum orientation orientation = reading->all->frame->projection.shape.orientation;
    const struct element *offset = element_child(element, "tileoffset");
    int alignment = UNSPECIFIED, size = 0, fill = 0;
    if (!element_choice(element, "objectalignment", alignments, &alignment, err))
        forgive(reading->all->remarks, "%s: %s; it is taken as the last", reading->place,
                err->message);
    if (!element_choice(element, "tilerendersize", sizes, &size, err) ||
        !element_choice(element, "fillmode", fills, &fill, err))
        return false;
    if (!element_number(offset, "x", -MAX_PIXEL_VALUE, MAX_PIXEL_VALUE, &tileset->offset.x, err) ||
        !element_number(offset, "y", -MAX_PIXEL_VALUE, MAX_PIXEL_VALUE, &tileset->offset.y, err))
        return fail_in(err, "tileoffset");
    if (alignment == UNSPECIFIED)
        alignment = orientation == ORIENTATION_ISOMETRIC ? BOTTOM : BOTTOM_LEFT;
    div_t place = div(alignment, 3);
    tileset->alignment = (struct point){place.rem / 2.0, place.quot / 2.0};
    int width = 0, height = 0;
    struct error unused; /* a collection needs neither */
    element_integer(element, "tilewidth", 0, MAX_PIXEL_VALUE, &width, &unused);
    element_integer(element, "tileheight", 0, MAX_PIXEL_VALUE, &height, &unused);
    tileset->largest_side = MAX(width, height);
    tileset->fills_grid = size;
    tileset->keeps_aspect = fill;
    return true;
}

static struct hash mix_tile(struct hash hash, const struct tileset_tile *tile)
{
    struct hash image = tile->image ? tile->image->identity : (struct hash){0};
    struct scene_rect part = tile->part;
    uint64_t words[] = {hash.high,
                        hash.low,
                        image.high,
                        image.low,
                        (uint64_t)tile->id,
                        (uint64_t)part.left,
                        (uint64_t)part.top,
                        (uint64_t)part.width,
                        (uint64_t)part.height};
    hash = hash_of_words(words, G_N_ELEMENTS(words));
    for (int i = 0; i < tile_frame_count(tile); i++)
        hash = hash_mix_number(hash_mix_number(hash, tile_shown(tile, i)->id),
                               tile->notes->frames[i].milliseconds);
    const char *json = tile->notes ? tile->notes->json : NULL;
    return json ? hash_mix(hash, hash_of(json, strlen(json))) : hash;
}

static struct hash hash_tileset(const struct tileset *tileset)
{
    struct hash hash = {0, 2 * tileset->fills_grid + tileset->keeps_aspect};
    hash = hash_mix_number(hash, (int64_t)(tileset->offset.x * 0x1p32));
    hash = hash_mix_number(hash, (int64_t)(tileset->offset.y * 0x1p32));
    for (guint i = 0; i < tileset->tiles->len; i++)
        hash = mix_tile(hash, &g_array_index(tileset->tiles, struct tileset_tile, i));
    return hash;
}

static struct tileset *tileset_new(const char *name)
{
    struct tileset *tileset = g_new0(struct tileset, 1);
    tileset->name = g_strndup(name, 150);
    tileset->tiles = g_array_new(FALSE, FALSE, sizeof(struct tileset_tile));
    tileset->bytes = sizeof *tileset + strlen(tileset->name);
    return tileset;
}

/* Some maps name the automapping tileset by its file in Tiled's sources. Its image is an SVG. */
static bool is_built_in(const char *path)
{
    return g_str_has_prefix(path, ":/") || g_str_has_prefix(path, "qrc:/") ||
           g_str_has_suffix(path, "automap-tiles.tsx");
}

struct tileset *tileset_read(struct tileset_reading *all, const struct element *element,
                             const struct bundle_file *file, bool is_external, struct error *err)
{
    struct tileset *tileset = tileset_new(element_get(element, "name", ""));
    tileset->is_built_in = is_external && is_built_in(file->path);
    g_autofree char *place =
        g_strdup_printf("%.150s%stileset \"%.64s\"", is_external ? file->path : "",
                        is_external ? ": " : "", tileset->name);
    struct reading reading = {all, tileset, file, place};
    if (!read_placing(&reading, element, err) || !read_tiles(&reading, element, err)) {
        fail_in(err, "%s", place);
        tileset_free(tileset);
        return NULL;
    }
    tileset->hash = hash_tileset(tileset);
    tileset->bytes += tileset->tiles->len * sizeof(struct tileset_tile);
    return tileset;
}

struct tileset *tileset_lacking(const char *reference, const struct error *cause)
{
    struct tileset *tileset = tileset_new(reference);
    tileset->is_built_in = is_built_in(reference);
    tileset->lack.kind = cause->kind;
    tileset->lack.message =
        tileset->is_built_in
            ? g_strdup_printf("the tileset \"%s\" is built into Tiled, and is not drawn",
                              tileset->name)
            : g_strdup(cause->message);
    return tileset;
}

void tileset_free(struct tileset *tileset)
{
    for (guint i = 0; i < tileset->tiles->len; i++) {
        struct tileset_tile *tile = &g_array_index(tileset->tiles, struct tileset_tile, i);
        tile_notes_free(tile->notes);
        g_free(tile->lack.message);
    }
    g_array_free(tileset->tiles, TRUE);
    g_free(tileset->lack.message);
    g_free(tileset->name);
    g_free(tileset);
}
