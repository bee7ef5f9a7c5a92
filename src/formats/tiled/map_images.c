#include "formats/tiled/map_images.h"

#include <pthread.h>
#include <string.h>

#include "formats/image_file.h"

struct map_images {
    struct shelf *shelf;
    GHashTable *by_identity;
    GPtrArray *list;
};

struct decoding {
    pthread_mutex_t lock; /* guards `image`, and is held while it is decoded */
    struct image *image;
};

static void free_image(void *data)
{
    struct map_image *image = data;
    g_free(image->name);
    g_free(image);
}

static void free_images(void *data)
{
    struct map_images *images = data;
    g_hash_table_destroy(images->by_identity);
    g_ptr_array_free(images->list, TRUE);
    shelf_release(images->shelf);
    g_free(images);
}

struct share *map_images_new(struct shelf *shelf)
{
    struct map_images *images = g_new(struct map_images, 1);
    *images = (struct map_images){shelf_retain(shelf), table_by_hash(NULL, NULL),
                                  g_ptr_array_new_with_free_func(free_image)};
    return share_new(images, sizeof *images, free_images);
}

static struct map_image *find_or_add(struct share *share, const struct sources *sources,
                                     const struct bundle_file *file, struct pixel key,
                                     struct error *err)
{
    struct map_images *images = share->value;
    struct hash identity = hash_mix(file->hash, hash_of(&key, sizeof key));
    struct map_image *image = g_hash_table_lookup(images->by_identity, &identity);
    struct map_image new = {.key = key, .identity = identity, .shelf = images->shelf};
    if (image || !image_file_measure(file->content, file->path, &new.width, &new.height, err))
        return image;

    new.name = g_strndup(file->path, 150);
    new.file = sources_share(sources, file);
    image = g_memdup2(&new, sizeof new);
    g_ptr_array_add(images->list, image);
    g_hash_table_insert(images->by_identity, &image->identity, image);
    share_add_part(share, image->file);
    share->bytes += sizeof *image + strlen(image->name) + 2 * sizeof identity;
    return image;
}

bool image_element_is_set(const struct element *image)
{
    return element_get(image, "source", NULL) || element_child(image, "data");
}

struct map_image *map_images_add(struct share *images, struct sources *sources,
                                 const struct bundle_file *referrer, const struct element *image,
                                 bool *is_lack, struct error *err)
{
    struct pixel key = {0};
    *is_lack = false;
    if (!element_colour(image, "trans", &key, err))
        return NULL;
    const char *reference = element_get(image, "source", NULL);
    if (reference) {
        const struct bundle_file *file = sources_find(sources, referrer, reference, err);
        *is_lack = file || err->kind == ERROR_NOT_FOUND;
        return file ? find_or_add(images, sources, file, key, err) : NULL;
    }

    *is_lack = true;
    const struct element *data = element_child(image, "data");
    if (!data || !data->text) {
        fail(err, ERROR_INVALID, "its image names no file");
        return NULL;
    }
    gsize size;
    guchar *decoded = g_base64_decode(data->text->str, &size);
    struct bundle_file file = {(char *)"the embedded image", bytes_take(decoded, size),
                               hash_of(decoded, size)};
    struct map_image *added = find_or_add(images, sources, &file, key, err);
    bytes_release(file.content);
    return added;
}

static size_t pixel_count(const struct map_image *image)
{
    return (size_t)image->width * image->height;
}

static void free_decoding(void *data)
{
    struct decoding *decoding = data;
    pthread_mutex_destroy(&decoding->lock);
    g_free(decoding->image);
    g_free(decoding);
}

/* It counts as decoded from the start, so that reading never changes what a zone is charged. */
static struct share *share_decoding(const struct map_image *image)
{
    struct decoding *decoding = g_new0(struct decoding, 1);
    pthread_mutex_init(&decoding->lock, NULL);
    return shelf_put(image->shelf, shelf_name("pixels", image->identity),
                     share_new(decoding, pixel_count(image) * sizeof(struct pixel), free_decoding));
}

/* Those that stay, and the one in hand, are never more than the largest image that is allowed. */
void map_images_keep_sheets(struct share *images)
{
    const GPtrArray *list = ((const struct map_images *)images->value)->list;
    size_t sheets = 0, largest = 0, largest_other = 0;
    for (guint i = 0; i < list->len; i++) {
        const struct map_image *image = list->pdata[i];
        sheets += image->is_sheet ? pixel_count(image) : 0;
        largest = MAX(largest, pixel_count(image));
        largest_other = MAX(largest_other, image->is_sheet ? 0 : pixel_count(image));
    }
    size_t room = sheets + largest_other <= MAX_IMAGE_PIXELS ? sheets : MAX_IMAGE_PIXELS - largest;
    for (guint i = 0; i < list->len; i++) {
        struct map_image *image = list->pdata[i];
        if (!image->is_sheet || pixel_count(image) > room)
            continue;
        room -= pixel_count(image);
        image->kept = share_decoding(image);
        share_add_part(images, image->kept);
    }
}

void map_image_take_in_hand(const struct map_image *image, struct sprite_batch *batch)
{
    if (image->kept)
        return;
    struct share *decoding = share_decoding(image);
    batch->pixels_in_hand += decoding == batch->in_hand ? 0 : pixel_count(image);
    share_release(batch->in_hand);
    batch->in_hand = decoding;
}

static struct image *decode(const struct map_image *image, struct error *err)
{
    struct image *decoded = image_file_decode(image->file->value, image->name, err);
    for (size_t i = 0; decoded && image->key.a && i < pixel_count(image); i++)
        if (memcmp(&decoded->pixels[i], &image->key, sizeof image->key) == 0)
            decoded->pixels[i] = (struct pixel){0};
    return decoded;
}

const struct image *map_image_pixels(const struct map_image *image,
                                     const struct sprite_batch *batch, struct error *err)
{
    struct decoding *decoding = (image->kept ? image->kept : batch->in_hand)->value;
    pthread_mutex_lock(&decoding->lock);
    if (!decoding->image)
        decoding->image = decode(image, err);
    const struct image *pixels = decoding->image;
    pthread_mutex_unlock(&decoding->lock);
    return pixels;
}
