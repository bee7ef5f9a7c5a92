#include "formats/biome/tile_sprite.h"

#include <glib.h>

#include "formats/biome/look.h"
#include "formats/paths.h"
#include "formats/png/png_image.h"
#include "world/limits.h"

/* Of all decoded PNGs, and again of all that tiles take from them. */
#define MAX_PIXELS (MAX_SPRITE_BYTES / sizeof(struct pixel))

struct sheets {
    const struct bundle *files;
    const char *referrer;
    GHashTable *images; /* by struct bundle_file */
    size_t decode_budget;
    size_t cut_pixels;
};

/* Part of an image, and where its top left corner lies from the tile's centre. */
struct cut {
    const struct image *image;
    struct scene_rect region;
    struct scene_pos corner;
};

struct sheets *sheets_new(const struct bundle *files, const char *referrer)
{
    struct sheets *sheets = g_new(struct sheets, 1);
    *sheets = (struct sheets){files, referrer, g_hash_table_new_full(NULL, NULL, NULL, g_free),
                              MAX_PIXELS, 0};
    return sheets;
}

void sheets_free(struct sheets *sheets)
{
    g_hash_table_destroy(sheets->images);
    g_free(sheets);
}

static const struct image *sheets_find(struct sheets *sheets, const char *path, struct error *err)
{
    const struct bundle_file *file = bundle_resolve(sheets->files, sheets->referrer, path, err);
    if (!file)
        return NULL;
    struct image *image = g_hash_table_lookup(sheets->images, file);
    if (image)
        return image;
    image = png_decode(file->content, &sheets->decode_budget, err);
    if (image)
        g_hash_table_insert(sheets->images, (void *)file, image);
    else
        fail_in(err, "%.128s", file->path);
    return image;
}

/* Leaves `*number` as it is if the field is absent. */
static bool read_optional(const json_t *tile, const char *group, const char *key, int min, int max,
                          int *number, struct error *err)
{
    const json_t *value = json_object_get(json_object_get(tile, group), key);
    g_autofree char *place = g_strconcat(group, ".", key, NULL);
    int64_t found = *number;
    if (value && !json_expect_integer(value, place, min, max, &found, err))
        return false;
    *number = (int)found;
    return true;
}

static bool read_region(const json_t *tile, struct cut *cut, struct error *err)
{
    static const char *const keys[] = {"x", "y", "width", "height", NULL};
    const json_t *value = json_object_get(tile, "region");
    struct scene_rect *region = &cut->region;
    if ((value && !json_expect_object(value, "region", keys, err)) ||
        !read_optional(tile, "region", "x", 0, cut->image->width - 1, &region->left, err) ||
        !read_optional(tile, "region", "y", 0, cut->image->height - 1, &region->top, err))
        return false;
    region->width = cut->image->width - region->left;
    region->height = cut->image->height - region->top;
    return read_optional(tile, "region", "width", 1, region->width, &region->width, err) &&
           read_optional(tile, "region", "height", 1, region->height, &region->height, err);
}

/* The middle of the bottom edge goes on the diamond's bottom corner. */
static struct scene_pos standing_corner(struct scene_rect region)
{
    return (struct scene_pos){-region.width / 2, TILE_HEIGHT / 2 - region.height};
}

static bool read_cut(const json_t *tile, struct sheets *sheets, struct cut *cut, struct error *err)
{
    static const char *const keys[] = {"x", "y", NULL};
    const char *path;
    if (!json_expect_string(json_object_get(tile, "sprite"), "sprite", &path, err))
        return false;
    cut->image = sheets_find(sheets, path, err);
    if (!cut->image || !read_region(tile, cut, err))
        return false;

    const json_t *value = json_object_get(tile, "offset");
    struct scene_pos offset = {0, 0};
    if ((value && !json_expect_object(value, "offset", keys, err)) ||
        !read_optional(tile, "offset", "x", -MAX_SPRITE_SIDE, MAX_SPRITE_SIDE, &offset.x, err) ||
        !read_optional(tile, "offset", "y", -MAX_SPRITE_SIDE, MAX_SPRITE_SIDE, &offset.y, err))
        return false;
    cut->corner = standing_corner(cut->region);
    cut->corner.x += offset.x;
    cut->corner.y += offset.y;
    return true;
}

/* `place` is where `from`, with rows `stride` apart, goes in the scene. */
static void lay_over(struct image *canvas, struct scene_rect canvas_place, const struct pixel *from,
                     int stride, struct scene_rect place)
{
    for (int y = 0; y < place.height; y++) {
        struct pixel *to = canvas->pixels +
                           (size_t)(place.top - canvas_place.top + y) * canvas->width +
                           (place.left - canvas_place.left);
        for (int x = 0; x < place.width; x++) {
            struct pixel top = from[(size_t)y * stride + x];
            unsigned rest = 255 - top.a;
            to[x] = (struct pixel){
                top.r + channel_product(to[x].r, rest), top.g + channel_product(to[x].g, rest),
                top.b + channel_product(to[x].b, rest), top.a + channel_product(to[x].a, rest)};
        }
    }
}

static struct sprite *compose(struct cut cut, const struct sprite *ground, struct sheets *sheets,
                              struct error *err)
{
    struct scene_rect place = {cut.corner.x, cut.corner.y, cut.region.width, cut.region.height};
    struct scene_rect whole =
        bounds_rect(bounds_union(bounds_of_rect(place), ground ? ground->bounds : bounds_empty()));
    if (whole.width > MAX_SPRITE_SIDE || whole.height > MAX_SPRITE_SIDE) {
        fail(err, ERROR_INVALID, "the sprite%s is %dx%d; the limit is %d pixels a side",
             ground ? " with its ground" : "", whole.width, whole.height, MAX_SPRITE_SIDE);
        return NULL;
    }
    sheets->cut_pixels += (size_t)whole.width * whole.height;
    if (sheets->cut_pixels > MAX_PIXELS) {
        fail(err, ERROR_INVALID, "the sprites pass the limit of %zu pixels in all", MAX_PIXELS);
        return NULL;
    }

    g_autofree struct image *canvas = image_new(whole.width, whole.height);
    if (ground)
        lay_over(canvas, whole, ground->pixels, ground->rect.width, ground->rect);
    if (cut.image)
        lay_over(canvas, whole,
                 cut.image->pixels + (size_t)cut.region.top * cut.image->width + cut.region.left,
                 cut.image->width, place);
    return sprite_new(canvas, (struct scene_pos){whole.left, whole.top});
}

/* Refuses fields that would have no effect without `needed`. */
static bool check_needs(const json_t *tile, const char *const *keys, const char *needed,
                        struct error *err)
{
    for (; *keys && !json_object_get(tile, needed); keys++)
        if (json_object_get(tile, *keys))
            return fail(err, ERROR_INVALID, "\"%s\" is only for a tile that has \"%s\"", *keys,
                        needed);
    return true;
}

static bool check_kind(const json_t *tile, struct error *err)
{
    static const char *const drawn_keys[] = {"shape", "pattern", "elevation", NULL};
    static const char *const sprite_keys[] = {"region", "offset", NULL};
    bool drawn = json_object_get(tile, "colours");
    bool from_file = json_object_get(tile, "sprite");
    if (drawn && from_file)
        return fail(err, ERROR_INVALID, "it has both \"colours\" and \"sprite\"; keep one");
    if (!drawn && !from_file && !json_object_get(tile, "ground"))
        return fail(err, ERROR_INVALID, "it needs \"colours\", \"sprite\" or \"ground\"");
    return check_needs(tile, drawn_keys, "colours", err) &&
           check_needs(tile, sprite_keys, "sprite", err);
}

struct sprite *tile_sprite(const json_t *tile, const struct sprite *ground, struct sheets *sheets,
                           struct error *err)
{
    struct cut cut = {0};
    g_autofree struct image *painted = NULL;
    if (!check_kind(tile, err))
        return NULL;
    if (json_object_get(tile, "sprite") && !read_cut(tile, sheets, &cut, err))
        return NULL;
    if (json_object_get(tile, "colours")) {
        struct look look;
        if (!look_read(tile, &look, err))
            return NULL;
        painted = paint_tile(&look, ground != NULL);
        struct scene_rect all = {0, 0, painted->width, painted->height};
        cut = (struct cut){painted, all, standing_corner(all)};
    }
    return compose(cut, ground, sheets, err);
}
