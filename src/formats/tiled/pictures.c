#include "formats/tiled/pictures.h"

#include <math.h>
#include <string.h>

#include "formats/png/png_image.h"

/* Decoded at one time: all the sheets and one other image. */
#define MAX_PIXELS ((size_t)32 << 20)
/* Source pixels read for all of a map's sprites. The limit on their memory does not bound this,
 * since a sprite may come out small or transparent. */
#define MAX_WORK ((size_t)1 << 30)

enum { MAX_STAMP_REACH = 1 << 20, DECODING_COST = 2 };

struct pictures {
    GHashTable *by_content; /* and colour key */
    GPtrArray *list;
    size_t sheet_pixels;
    size_t other_bytes;
    atomic_size_t work;
};

static void free_picture(void *data)
{
    struct picture *picture = data;
    g_free(picture->name);
    bytes_release(picture->file);
    g_free(picture->decoded);
    g_free(picture);
}

struct pictures *pictures_new(void)
{
    struct pictures *pictures = g_new0(struct pictures, 1);
    pictures->by_content = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    pictures->list = g_ptr_array_new_with_free_func(free_picture);
    return pictures;
}

void pictures_free(struct pictures *pictures)
{
    g_hash_table_destroy(pictures->by_content);
    g_ptr_array_free(pictures->list, TRUE);
    g_free(pictures);
}

static bool measure(struct picture *picture, struct error *err)
{
    static const char start[] = "\x89PNG\r\n\x1a\n\0\0\0\rIHDR";
    uint32_t size[2];
    if (picture->file->size < sizeof start - 1 + sizeof size ||
        memcmp(picture->file->data, start, sizeof start - 1) != 0)
        return fail(err, ERROR_UNSUPPORTED, "%s is not a PNG file; save it as one", picture->name);
    memcpy(size, picture->file->data + sizeof start - 1, sizeof size);
    uint32_t width = GUINT32_FROM_BE(size[0]), height = GUINT32_FROM_BE(size[1]);
    if (width == 0 || height == 0 || (uint64_t)width * height > MAX_PIXELS)
        return fail(err, ERROR_INVALID, "%s is %ux%u; an image has 1 to %zu pixels", picture->name,
                    width, height, MAX_PIXELS);
    picture->width = (int)width;
    picture->height = (int)height;
    return true;
}

static struct picture *find_or_add(struct pictures *pictures, const struct bundle_file *file,
                                   struct pixel key, struct error *err)
{
    g_autofree char *identity =
        g_strdup_printf("%s %d %d %d %d", hash_text(file->hash).digits, key.r, key.g, key.b, key.a);
    struct picture *picture = g_hash_table_lookup(pictures->by_content, identity);
    if (picture)
        return picture;
    picture = g_new(struct picture, 1);
    *picture = (struct picture){
        .name = g_strndup(file->path, 150), .file = bytes_retain(file->content), .key = key};
    g_ptr_array_add(pictures->list, picture);
    pictures->other_bytes += sizeof *picture + strlen(picture->name) + strlen(identity);
    if (!measure(picture, err))
        return NULL;
    g_hash_table_insert(pictures->by_content, g_steal_pointer(&identity), picture);
    return picture;
}

struct picture *pictures_add(struct pictures *pictures, struct sources *sources,
                             const struct bundle_file *referrer, const struct element *image,
                             struct error *err)
{
    struct pixel key = {0};
    if (!element_colour(image, "trans", &key, err))
        return NULL;
    const char *reference = element_get(image, "source", NULL);
    if (reference) {
        const struct bundle_file *file = sources_find(sources, referrer, reference, err);
        return file ? find_or_add(pictures, file, key, err) : NULL;
    }

    const struct element *data = element_child(image, "data");
    if (!data || !data->text) {
        fail(err, ERROR_INVALID, "its image names no file");
        return NULL;
    }
    gsize size;
    guchar *decoded = g_base64_decode(data->text->str, &size);
    struct bundle_file file = {(char *)"the embedded image", bytes_take(decoded, size),
                               hash_of(decoded, size)};
    pictures->other_bytes += size;
    struct picture *picture = find_or_add(pictures, &file, key, err);
    bytes_release(file.content);
    return picture;
}

static size_t pixel_count(const struct picture *picture)
{
    return (size_t)picture->width * picture->height;
}

static bool check_room(const struct pictures *pictures, const struct picture *picture,
                       struct error *err)
{
    return pictures->sheet_pixels + pixel_count(picture) <= MAX_PIXELS ||
           fail(err, ERROR_INVALID,
                "%s is %dx%d, which brings the decoded images past the limit of %zu pixels",
                picture->name, picture->width, picture->height, MAX_PIXELS);
}

bool pictures_make_sheet(struct pictures *pictures, struct picture *picture, struct error *err)
{
    if (picture->is_sheet)
        return true;
    if (!check_room(pictures, picture, err))
        return false;
    picture->is_sheet = true;
    pictures->sheet_pixels += pixel_count(picture);
    return true;
}

static struct image *decode(const struct picture *picture, struct error *err)
{
    size_t budget = pixel_count(picture);
    struct image *image =
        png_decode(picture->file, picture->key.a ? &picture->key : NULL, &budget, err);
    if (!image)
        fail_in(err, "%s", picture->name);
    return image;
}

bool pictures_decode_sheets(struct pictures *pictures, struct error *err)
{
    for (guint i = 0; i < pictures->list->len; i++) {
        struct picture *picture = pictures->list->pdata[i];
        if (!picture->is_sheet)
            continue;
        picture->decoded = decode(picture, err);
        if (!picture->decoded)
            return false;
    }
    return true;
}

size_t pictures_bytes(const struct pictures *pictures)
{
    return pictures->sheet_pixels * sizeof(struct pixel) + pictures->other_bytes;
}

bool stamp_frame(struct stamp *stamp, struct error *err)
{
    struct point min, max;
    affine_box(stamp->how.placing, stamp->part.width, stamp->part.height, &min, &max);
    if (!(MAX(MAX(-min.x, -min.y), MAX(max.x, max.y)) <= MAX_STAMP_REACH))
        return fail(err, ERROR_INVALID, "its art reaches further than the limit of %d px",
                    MAX_OVERHANG);
    /* The pixels whose centres it holds. */
    struct point slack = stamp->how.slack;
    int left = (int)ceil(min.x - slack.x - 0.5), top = (int)ceil(min.y - slack.y - 0.5);
    stamp->window = (struct scene_rect){left, top, (int)ceil(max.x + slack.x - 0.5) - left,
                                        (int)ceil(max.y + slack.y - 0.5) - top};
    return true;
}

static struct sprite *cut_piece(const struct image *image, const struct stamp *stamp,
                                struct scene_rect piece)
{
    g_autofree struct image *placed = resample(image, stamp->part, &stamp->how, piece);
    uint8_t *channels = (uint8_t *)placed->pixels;
    size_t count = sizeof(struct pixel) * piece.width * piece.height;
    for (size_t i = 0; stamp->opacity < UINT8_MAX && i < count; i++)
        channels[i] = channel_product(channels[i], stamp->opacity);
    return sprite_new(placed, (struct scene_pos){piece.left, piece.top});
}

bool pictures_cut(struct pictures *pictures, const struct stamp *stamp, sprite_taker *take,
                  void *context, struct error *err)
{
    const struct picture *picture = stamp->picture;
    struct scene_rect window = stamp->window;
    if (window.width == 0 || window.height == 0)
        return true;
    double cost = resample_cost(stamp->part, &stamp->how, window) +
                  (picture->is_sheet ? 0 : DECODING_COST * (double)pixel_count(picture));
    if (!((double)pictures->work + cost <= (double)MAX_WORK))
        return fail(err, ERROR_INVALID,
                    "%s: making the map's sprites passes the limit of %zu pixels read",
                    picture->name, MAX_WORK);

    g_autofree struct image *own = NULL;
    if (!picture->is_sheet) {
        own = check_room(pictures, picture, err) ? decode(picture, err) : NULL;
        if (!own)
            return false;
    }
    pictures->work += (size_t)cost;
    for (int y = 0; y < window.height; y += MAX_SPRITE_SIDE) {
        for (int x = 0; x < window.width; x += MAX_SPRITE_SIDE) {
            struct scene_rect piece = {window.left + x, window.top + y,
                                       MIN(MAX_SPRITE_SIDE, window.width - x),
                                       MIN(MAX_SPRITE_SIDE, window.height - y)};
            if (!take(context, cut_piece(own ? own : picture->decoded, stamp, piece), err))
                return false;
        }
    }
    return true;
}
