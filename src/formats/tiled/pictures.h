/* The images of one map, and the sprites that are cut from them. Sheets stay decoded; an image of a
 * single tile or layer is decoded only while its sprites are made. */
#ifndef ISOBAKE_FORMATS_TILED_PICTURES_H
#define ISOBAKE_FORMATS_TILED_PICTURES_H

#include "formats/tiled/sources.h"
#include "world/resample.h"
#include "world/sprite.h"

struct picture {
    char *name; /* for messages */
    struct bytes *file;
    struct pixel key; /* the colour that is see-through; none if its alpha is 0 */
    int width, height;
    bool is_sheet;
    struct image *decoded; /* of a sheet, after pictures_decode_sheets() */
};

/* Part of a picture, placed relative to an anchor. */
struct stamp {
    const struct picture *picture;
    struct scene_rect part;
    struct resampling how;
    struct scene_rect window; /* what is kept of it */
    uint8_t opacity;
};

struct pictures *pictures_new(void);
void pictures_free(struct pictures *pictures);

/* The picture of an <image> in the file `referrer`. Reads only its size. */
struct picture *pictures_add(struct pictures *pictures, struct sources *sources,
                             const struct bundle_file *referrer, const struct element *image,
                             struct error *err);
bool pictures_make_sheet(struct pictures *pictures, struct picture *picture, struct error *err);
bool pictures_decode_sheets(struct pictures *pictures, struct error *err);
/* Their memory once the sheets are decoded, without the uploaded files. */
size_t pictures_bytes(const struct pictures *pictures);

/* Sets the window to all of it. Fails if that lies absurdly far from the anchor. */
bool stamp_frame(struct stamp *stamp, struct error *err);

/* Hands over the stamp's sprites: one for each square of MAX_SPRITE_SIDE. Any thread, once the
 * sheets are decoded. */
typedef bool sprite_taker(void *context, struct sprite *sprite, struct error *err);
bool pictures_cut(struct pictures *pictures, const struct stamp *stamp, sprite_taker *take,
                  void *context, struct error *err);

#endif
