#include "formats/tiled/tileset.h"

#include <stdlib.h>

#include "world/art.h"

enum { MAX_PIXEL_VALUE = 1 << 20, MAX_TILE_NAME = 64 };

struct reading {
    struct tileset *tileset;
    const struct bundle_file *referrer;
    struct sources *sources;
    struct pictures *pictures;
    int *budget;
};

static int compare_ids(const void *a, const void *b)
{
    return ((const struct tileset_tile *)a)->id - ((const struct tileset_tile *)b)->id;
}

static struct tileset_tile *find(const GArray *tiles, int id)
{
    struct tileset_tile wanted = {.id = id};
    return tiles->len ? bsearch(&wanted, tiles->data, tiles->len, sizeof wanted, compare_ids)
                      : NULL;
}

const struct tileset_tile *tileset_find(const struct tileset *tileset, uint32_t id)
{
    return id <= MAX_TILE_ID ? find(tileset->tiles, (int)id) : NULL;
}

static bool add_tile(const struct reading *reading, int id, const struct picture *picture,
                     struct scene_rect part, struct error *err)
{
    if (*reading->budget == 0)
        return fail(err, ERROR_INVALID, "the tilesets pass the limit of %d tiles", MAX_TILES);
    --*reading->budget;
    struct tileset_tile tile = {id, reading->tileset, NULL, part.width, part.height, picture, part};
    g_array_append_val(reading->tileset->tiles, tile);
    return true;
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
    struct picture *picture = pictures_add(reading->pictures, reading->sources, reading->referrer,
                                           element_child(element, "image"), err);
    if (!picture || !pictures_make_sheet(reading->pictures, picture, err))
        return false;
    int id = 0;
    for (int y = margin; y + height <= picture->height; y += height + spacing)
        for (int x = margin; x + width <= picture->width; x += width + spacing)
            if (!add_tile(reading, id++, picture, (struct scene_rect){x, y, width, height}, err))
                return false;
    return true;
}

static bool collect_tile(const struct reading *reading, const struct element *tile,
                         struct error *err)
{
    const struct element *image = element_child(tile, "image");
    int id;
    if (!image)
        return true;
    if (!element_require(tile, "id", 0, MAX_TILE_ID, &id, err))
        return false;
    struct picture *picture =
        pictures_add(reading->pictures, reading->sources, reading->referrer, image, err);
    struct scene_rect part = {0};
    if (!picture || !element_integer(tile, "x", 0, picture->width - 1, &part.left, err) ||
        !element_integer(tile, "y", 0, picture->height - 1, &part.top, err) ||
        !element_integer(tile, "width", 0, picture->width - part.left, &part.width, err) ||
        !element_integer(tile, "height", 0, picture->height - part.top, &part.height, err))
        return false;
    part.width = part.width ? part.width : picture->width - part.left;
    part.height = part.height ? part.height : picture->height - part.top;
    bool whole = part.width == picture->width && part.height == picture->height;
    return (whole || pictures_make_sheet(reading->pictures, picture, err)) &&
           add_tile(reading, id, picture, part, err);
}

static const char *name_of(const struct element *tile)
{
    const struct element *property = element_child(element_child(tile, "properties"), "property");
    while (property && g_ascii_strcasecmp(element_get(property, "name", ""), "name") != 0)
        property = element_next(property);
    return element_get(property, "value",
                       element_get(tile, "class", element_get(tile, "type", NULL)));
}

/* `still` has the tiles as they were before any took another's picture. */
static bool describe_tile(struct tileset *tileset, const GArray *still,
                          const struct element *element, struct error *err)
{
    int id, frame_id;
    if (!element_require(element, "id", 0, MAX_TILE_ID, &id, err))
        return false;
    struct tileset_tile *tile = find(tileset->tiles, id);
    if (!tile)
        return true;
    if (!tile->name)
        tile->name = g_strndup(name_of(element), MAX_TILE_NAME);

    const struct element *frame = element_child(element_child(element, "animation"), "frame");
    if (!frame)
        return true;
    if (!element_require(frame, "tileid", 0, MAX_TILE_ID, &frame_id, err))
        return false;
    const struct tileset_tile *shown = find(still, frame_id);
    if (!shown)
        return fail(err, ERROR_INVALID, "its animation starts with tile %d, which does not exist",
                    frame_id);
    tile->picture = shown->picture;
    tile->part = shown->part;
    tileset->animated++;
    return true;
}

static bool read_tiles(const struct reading *reading, const struct element *element,
                       struct error *err)
{
    GArray *tiles = reading->tileset->tiles;
    const struct element *image = element_child(element, "image");
    bool is_sheet = element_get(image, "source", NULL) || element_child(image, "data");
    if (is_sheet && !cut_sheet(reading, element, err))
        return false;
    const struct element *first = element_child(element, "tile");
    for (const struct element *tile = first; tile && !is_sheet; tile = element_next(tile))
        if (!collect_tile(reading, tile, err))
            return fail_in(err, "tile %.20s", element_get(tile, "id", "without an id"));
    g_array_sort(tiles, compare_ids);

    g_autoptr(GArray) still = g_array_copy(tiles);
    for (const struct element *tile = first; tile; tile = element_next(tile))
        if (!describe_tile(reading->tileset, still, tile, err))
            return fail_in(err, "tile %.20s", element_get(tile, "id", "without an id"));
    return true;
}

static bool read_placing(struct tileset *tileset, const struct element *element, struct error *err)
{
    static const char *const alignments[] = {
        "topleft",    "top",    "topright",    "left",        "center", "right",
        "bottomleft", "bottom", "bottomright", "unspecified", NULL,
    };
    static const char *const sizes[] = {"tile", "grid", NULL};
    static const char *const fills[] = {"stretch", "preserve-aspect-fit", NULL};
    enum { BOTTOM = 7, UNSPECIFIED = 9 };

    const struct element *offset = element_child(element, "tileoffset");
    int alignment = UNSPECIFIED, size = 0, fill = 0;
    if (!element_choice(element, "objectalignment", alignments, &alignment, err) ||
        !element_choice(element, "tilerendersize", sizes, &size, err) ||
        !element_choice(element, "fillmode", fills, &fill, err))
        return false;
    if (!element_number(offset, "x", -MAX_PIXEL_VALUE, MAX_PIXEL_VALUE, &tileset->offset.x, err) ||
        !element_number(offset, "y", -MAX_PIXEL_VALUE, MAX_PIXEL_VALUE, &tileset->offset.y, err))
        return fail_in(err, "tileoffset");
    div_t place = div(alignment == UNSPECIFIED ? BOTTOM : alignment, 3);
    tileset->alignment = (struct point){place.rem / 2.0, place.quot / 2.0};
    tileset->fills_grid = size;
    tileset->keeps_aspect = fill;
    return true;
}

struct tileset *tileset_read(const struct element *element, const struct bundle_file *referrer,
                             struct sources *sources, struct pictures *pictures, int *budget,
                             struct error *err)
{
    struct tileset *tileset = g_new0(struct tileset, 1);
    tileset->tiles = g_array_new(FALSE, FALSE, sizeof(struct tileset_tile));
    struct reading reading = {tileset, referrer, sources, pictures, budget};
    if (read_placing(tileset, element, err) && read_tiles(&reading, element, err))
        return tileset;
    fail_in(err, "tileset \"%.64s\"", element_get(element, "name", ""));
    tileset_free(tileset);
    return NULL;
}

void tileset_free(struct tileset *tileset)
{
    for (guint i = 0; i < tileset->tiles->len; i++)
        g_free(g_array_index(tileset->tiles, struct tileset_tile, i).name);
    g_array_free(tileset->tiles, TRUE);
    g_free(tileset);
}

struct affine tile_in_box(const struct tileset_tile *tile, uint32_t cell, struct point box)
{
    const struct tileset *tileset = tile->tileset;
    struct point scale = {box.x / tile->part.width, box.y / tile->part.height};
    if (tileset->keeps_aspect)
        scale.x = scale.y = MIN(scale.x, scale.y);
    struct point centre = {box.x / 2 + tileset->offset.x * scale.x,
                           box.y / 2 + tileset->offset.y * scale.y};

    struct affine placing =
        affine_then(affine_move(-tile->part.width / 2.0, -tile->part.height / 2.0),
                    affine_scale(scale.x, scale.y));
    if (cell & CELL_FLIP_DIAGONAL) {
        placing = affine_then(placing, (struct affine){{0, 1}, {1, 0}, {0, 0}});
        /* The transposed box keeps its bottom left corner. */
        centre.x += (box.y - box.x) / 2;
        centre.y += (box.y - box.x) / 2;
    }
    placing = affine_then(placing, affine_scale(cell & CELL_FLIP_HORIZONTAL ? -1 : 1,
                                                cell & CELL_FLIP_VERTICAL ? -1 : 1));
    return affine_then(placing, affine_move(centre.x, centre.y));
}
