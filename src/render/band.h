/* A picture is drawn and deflated in bands of rows. That bounds its memory, keeps the pixels in the
 * processor's cache, and lets threads share the work. */
#ifndef ISOBAKE_RENDER_BAND_H
#define ISOBAKE_RENDER_BAND_H

#include "formats/png/png_writer.h"
#include "render/picture.h"

struct band_plan {
    const struct zone *zone;
    struct picture picture;
    struct bounds clip;
    struct png_header header;
    int band_rows, band_count;
};

/* `clip` lies in the picture's rectangle. At full size, what is outside it stays transparent. */
struct band_plan band_plan(const struct zone *zone, const struct picture *picture,
                           struct bounds clip);

/* One thread's scratch memory. */
struct band_scratch *band_scratch_new(void);
void band_scratch_free(struct band_scratch *scratch);

/* The band holds until the scratch memory's next use. */
struct png_band band_make(struct band_scratch *scratch, const struct band_plan *plan, int index);

/* A png_sink that appends to a GByteArray. */
bool band_collect(void *array, const void *data, size_t size, struct error *err);

#endif
