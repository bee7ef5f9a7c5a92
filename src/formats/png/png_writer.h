/* A PNG file, written band by band. One thread at a time. */
#ifndef ISOBAKE_FORMATS_PNG_PNG_WRITER_H
#define ISOBAKE_FORMATS_PNG_PNG_WRITER_H

#include "formats/encoding.h"
#include "formats/png/png_band.h"
#include "world/image.h"

struct png_header {
    int width, height;
    /* NULL for RGBA. Colour 0 is transparent, and the rest are opaque. */
    const struct pixel *palette;
    int colours;
};

/* Writes all that comes before the pixels. `err` is the sink's, until the writer is closed. */
struct png_writer *png_writer_open(const struct png_header *header, byte_sink *sink, void *context,
                                   struct error *err);
/* Bands go from the top down, and the last one ends the file. False once the sink has given up. */
bool png_writer_add(struct png_writer *writer, const struct png_band *band);
/* Frees the writer. False if the sink gave up. */
bool png_writer_close(struct png_writer *writer);

#endif
