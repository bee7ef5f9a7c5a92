/* An atlas's sheets as pixels. */
#ifndef ISOBAKE_RENDER_ATLAS_IMAGE_H
#define ISOBAKE_RENDER_ATLAS_IMAGE_H

#include "world/atlas.h"

/* Free it with g_free. */
struct image *atlas_draw(const struct atlas *atlas, int sheet);

#endif
