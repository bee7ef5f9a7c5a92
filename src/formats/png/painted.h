/* Deflates rows of painted art, in which hardly a pixel equals its neighbour. Searching them byte
 * by byte finds nothing but the same tile again. So each row goes through PNG's Sub or Up filter,
 * is searched for just those repeats, eight pixels at a time, and is otherwise only Huffman-coded.
 */
#ifndef ISOBAKE_FORMATS_PNG_PAINTED_H
#define ISOBAKE_FORMATS_PNG_PAINTED_H

#include "formats/png/huffman.h"
#include "world/geometry.h"
#include "world/image.h"

/* Of straight alpha. The row before the first can be read too, and is zero above a picture. */
struct pixel_rows {
    struct pixel *pixels;
    size_t width, count;
    struct bounds clip; /* from the first pixel; all outside is zero */
};

/* Whether, by a sample, they are such art. On flat colours ISA-L's search saves far more. */
bool rows_are_painted(const struct pixel_rows *rows);

/* Writes their scanlines as one block, and returns the Adler-32 of those. It spoils the pixels. */
uint32_t painted_deflate(const struct pixel_rows *rows, struct bit_stream *stream);

#endif
