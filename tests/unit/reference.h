/* The scene, drawn the plain way: every sprite in order, pixel by pixel. It shares no drawing code
 * with the renderer. */
#ifndef ISOBAKE_TESTS_REFERENCE_H
#define ISOBAKE_TESTS_REFERENCE_H

#include "base/bytes.h"
#include "world/cut.h"
#include "world/zone.h"

/* Images are freed with g_free. */
struct image *reference_draw(const struct zone *zone, struct layer_set layers,
                             struct scene_rect rect);
/* The pixels that the chunk owns, on transparency. */
struct image *reference_chunk(const struct zone *zone, struct cut cut, struct chunk_pos chunk);

/* Reads a PNG file through libpng, and releases it. */
struct image *decoded(struct bytes *png);
/* Names the first pixel that differs. */
void assert_same_image(const struct image *actual, const struct image *expected, const char *what);

#endif
