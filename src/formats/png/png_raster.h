/* Rasters as PNG files. They are drawn and deflated in bands of rows, which bounds the memory,
 * keeps the pixels in the processor's cache, and lets threads share the work. */
#ifndef ISOBAKE_FORMATS_PNG_PNG_RASTER_H
#define ISOBAKE_FORMATS_PNG_PNG_RASTER_H

#include "formats/png/png_writer.h"
#include "world/raster.h"

/* One thread's scratch memory. */
struct png_scratch *png_scratch_new(void);
void png_scratch_free(struct png_scratch *scratch);

/* On up to `threads` threads, the caller's among them. `scratch` is the caller's, or NULL. */
bool png_write(const struct raster *raster, struct png_scratch *scratch, int threads,
               byte_sink *sink, void *context, struct error *err);

#endif
