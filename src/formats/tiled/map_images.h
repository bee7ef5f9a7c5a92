/* The images that a map's files name. One is decoded when a sprite is first cut from it. A sheet
 * then stays decoded, for all maps that have it; any other image does so only for that batch. */
#ifndef ISOBAKE_FORMATS_TILED_MAP_IMAGES_H
#define ISOBAKE_FORMATS_TILED_MAP_IMAGES_H

#include "formats/tiled/sources.h"
#include "world/sprite_batch.h"

struct map_image {
    char *name; /* for messages */
    struct share *file;
    struct pixel key; /* the colour that is see-through; none if its alpha is 0 */
    struct hash identity;
    int width, height;
    struct shelf *shelf;
    bool is_sheet;
    struct share *kept; /* its pixels, if they stay */
};

/* Only once it is known that nothing visible needs the image can its lack be forgiven. */
struct lack {
    enum error_kind kind;
    char *message; /* NULL if nothing is lacking */
};

/* A share of them. Its parts are their files and the pixels that stay. */
struct share *map_images_new(struct shelf *shelf);

/* Whether the <image>, which may be NULL, names a file or holds one. */
bool image_element_is_set(const struct element *image);
/* The image of an <image> in the file `referrer`. Reads only its size. If the file is missing or
 * cannot be read, it fails with `*is_lack` set. */
struct map_image *map_images_add(struct share *images, struct sources *sources,
                                 const struct bundle_file *referrer, const struct element *image,
                                 bool *is_lack, struct error *err);
/* After the last is added: chooses the sheets that stay, which is all unless they are vast. */
void map_images_keep_sheets(struct share *images);

/* These two are for any thread. The first must come first, and decodes nothing. */
void map_image_take_in_hand(const struct map_image *image, struct sprite_batch *batch);
const struct image *map_image_pixels(const struct map_image *image,
                                     const struct sprite_batch *batch, struct error *err);

#endif
