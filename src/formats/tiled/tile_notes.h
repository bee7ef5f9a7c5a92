/* A tile's name, class, properties and collision shapes. */
#ifndef ISOBAKE_FORMATS_TILED_TILE_NOTES_H
#define ISOBAKE_FORMATS_TILED_TILE_NOTES_H

#include "formats/tiled/tileset.h"

/* From a <tile>, without its frames. `grid` is its tileset's <grid>, or NULL. Adds their memory to
 * `bytes`. */
struct tile_notes *tile_notes_read(const struct element *element, const struct element *grid,
                                   const struct tileset_tile *tile, const struct map_frame *frame,
                                   size_t *bytes);
/* Accepts NULL. */
void tile_notes_free(struct tile_notes *notes);

#endif
