/* Rasters as WebP files. */
#ifndef ISOBAKE_FORMATS_WEBP_H
#define ISOBAKE_FORMATS_WEBP_H

#include "formats/encoding.h"

/* Lossless if it shows indexed art, where that is both smaller and exact. Alpha is exact, but
 * for an atlas's. */
bool webp_write(const struct raster *raster, int quality, byte_sink *sink, void *context,
                struct error *err);

#endif
