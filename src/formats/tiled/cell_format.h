/* How a layer's cells are written down. */
#ifndef ISOBAKE_FORMATS_TILED_CELL_FORMAT_H
#define ISOBAKE_FORMATS_TILED_CELL_FORMAT_H

#include "formats/tiled/element.h"

enum { CHUNK_SIDE = 16 }; /* of the blocks in which Tiled keeps cells */

enum { CSV, BASE64 };
enum { PLAIN, GZIP, ZLIB, ZSTD };
/* By those. NULL-ended. */
extern const char *const cell_encodings[], *const cell_compressions[];

struct cell_format {
    int encoding, compression;
};

/* Of a <data>, which may be NULL. */
bool cell_format_read(const struct element *data, struct cell_format *format, struct error *err);

#endif
