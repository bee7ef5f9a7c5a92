/* Pixels in memory. */
#ifndef ISOBAKE_WORLD_IMAGE_H
#define ISOBAKE_WORLD_IMAGE_H

#include <stddef.h>
#include <stdint.h>

/* Premultiplied by alpha. On every machine the bytes lie in PNG's order. */
struct pixel {
    _Alignas(4) uint8_t r;
    uint8_t g, b, a;
};

/* As a tint, leaves pixels as they are. */
#define PIXEL_WHITE ((struct pixel){255, 255, 255, 255})

/* a * b / 255, rounded to nearest: the one product that tints and blends use. */
static inline uint8_t channel_product(unsigned a, unsigned b)
{
    unsigned product = a * b + 128;
    return (uint8_t)((product + (product >> 8)) >> 8);
}

struct image {
    int width, height;
    struct pixel pixels[]; /* row-major, no padding */
};

/* Transparent. The caller has bounded the size; free it with g_free. */
struct image *image_new(int width, int height);

#endif
