/* The fields of a biome's tile that say how to draw it. */
#ifndef ISOBAKE_FORMATS_BIOME_LOOK_H
#define ISOBAKE_FORMATS_BIOME_LOOK_H

#include "formats/biome/paint.h"
#include "formats/json.h"

/* Reads colours, shape, pattern and elevation. The error's place starts at the tile. */
bool look_read(const json_t *tile, struct look *look, struct error *err);

#endif
