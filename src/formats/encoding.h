/* Pixels to the bytes of an image file. */
#ifndef ISOBAKE_FORMATS_ENCODING_H
#define ISOBAKE_FORMATS_ENCODING_H

#include "base/bytes.h"
#include "base/hash.h"
#include "world/raster.h"

enum encoding_kind { ENCODING_PNG, ENCODING_WEBP, ENCODING_KINDS };

/* Zeroed, it is PNG. */
struct encoding {
    enum encoding_kind kind;
    int quality; /* of WebP, up to 100. Indexed art is lossless at any */
};

enum { DEFAULT_WEBP_QUALITY = 80 };

struct encoding_traits {
    const char *name; /* also its suffix */
    const char *media_type;
    int max_side;
    int64_t max_pixels;
};

/* By enum encoding_kind. */
extern const struct encoding_traits encodings[ENCODING_KINDS];

/* Whether there is one of that name, in any letter case. */
bool encoding_named(const char *name, enum encoding_kind *kind);
/* The version of a file, from that of its pixels. A PNG's is the same. */
struct hash encoding_version(struct encoding encoding, struct hash pixels);

/* One thread's scratch memory, for those who encode again and again. */
struct encoder *encoder_new(void);
void encoder_free(struct encoder *encoder);

/* Takes the next part of the file; false gives up. It is called as the work goes on, if need be
 * with no bytes. */
typedef bool byte_sink(void *context, const void *data, size_t size, struct error *err);

struct encoding_job {
    struct encoding encoding;
    struct encoder *encoder; /* may be NULL */
    int threads;             /* that may share the work, the caller's among them; 0 is 1 */
};

/* The raster is within the encoding's limits. */
bool raster_write(const struct raster *raster, struct encoding_job job, byte_sink *sink,
                  void *context, struct error *err);
/* The same, into memory. */
struct bytes *raster_encode(const struct raster *raster, struct encoding_job job,
                            struct error *err);
/* An image of at least 1x1 and at most 4096x4096, which no encoding refuses. */
struct bytes *image_encode(const struct image *image, struct encoding encoding);
/* The same for an atlas's image, which as WebP takes longer. It is lossless if that costs little,
 * and else has coarser alpha. */
struct bytes *atlas_image_encode(const struct image *image, struct encoding encoding);

#endif
