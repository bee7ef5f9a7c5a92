/* Scanlines, deflated. Bands do not refer to each other, so several threads can make them
 * at once; png_writer joins them into a file. */
#ifndef ISOBAKE_FORMATS_PNG_PNG_BAND_H
#define ISOBAKE_FORMATS_PNG_PNG_BAND_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "formats/png/painted.h"
#include "world/raster.h"

struct scanlines {
    const uint8_t *data; /* each row starts with its filter byte */
    size_t stride, count;
    bool indexed;
    struct tile_spacing spacing;
    struct bounds clip; /* if indexed: from the first pixel; all outside is zero */
};

struct png_band {
    const uint8_t *data; /* raw deflate blocks, ending on a whole byte */
    size_t size;
    size_t scanline_bytes;
    uint32_t adler; /* of the scanlines */
    bool last;
};

/* One thread's scratch memory. */
struct deflater *deflater_new(void);
void deflater_free(struct deflater *deflater);

/* A band holds until the deflater's next use. */
struct png_band png_band_deflate(struct deflater *deflater, const struct scanlines *rows,
                                 bool last);
struct png_band png_band_of_painted(struct deflater *deflater, const struct pixel_rows *rows,
                                    bool last);

#endif
