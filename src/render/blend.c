#include "render/blend.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

#include "base/vectors.h"

/* The compiler maps these to whatever vectors the processor has. */
typedef uint8_t indices __attribute__((vector_size(32), aligned(1), may_alias));
typedef uint8_t few_indices __attribute__((vector_size(8), aligned(1), may_alias));
typedef uint16_t halves __attribute__((vector_size(4 * BLEND_STEP), aligned(4), may_alias));
typedef uint32_t words __attribute__((vector_size(4 * BLEND_STEP)));

enum { ALPHA_SHIFT = G_BYTE_ORDER == G_LITTLE_ENDIAN ? 24 : 0 };

/* channel_product() of each channel. Half a pixel is two channels, each with its own factor. */
static inline void multiply(halves *pixels, const halves *low_factor, const halves *high_factor)
{
    halves low = (*pixels & 255) * *low_factor + 128;
    halves high = (*pixels >> 8) * *high_factor + 128;
    *pixels = (low + (low >> 8)) >> 8 | ((high + (high >> 8)) & 0xff00);
}

static inline void draw_step(struct pixel *target, const halves *top)
{
    words rest = ~(words)*top >> ALPHA_SHIFT & 255;
    halves factor = (halves)(rest | rest << 16);
    halves below = *(halves *)target;
    multiply(&below, &factor, &factor);
    *(halves *)target = *top + below; /* premultiplied channels cannot carry */
}

/* The same for one pixel, two channels to a product. Thumbnails' sprites are narrower than a step.
 */
static inline void draw_pixel(struct pixel *target, struct pixel top)
{
    uint32_t above, below;
    memcpy(&above, &top, sizeof above);
    memcpy(&below, target, sizeof below);
    uint32_t rest = UINT8_MAX - top.a;
    uint32_t low = (below & 0xff00ff) * rest + 0x800080;
    uint32_t high = (below >> 8 & 0xff00ff) * rest + 0x800080;
    above += (low + (low >> 8 & 0xff00ff)) >> 8 & 0xff00ff;
    above += (high + (high >> 8 & 0xff00ff)) & 0xff00ff00;
    memcpy(target, &above, sizeof above);
}

WITH_AVX2 void blend(struct pixel *target, const struct pixel *source, int count)
{
    int i = 0;
    for (; i + BLEND_STEP <= count; i += BLEND_STEP)
        draw_step(target + i, (const halves *)(source + i));
    for (; i < count; i++)
        draw_pixel(target + i, source[i]);
}

/* Tiled lays a sprite over white to colour it, then gives it back its alpha. */
static inline void whiten_step(halves *pixels)
{
    words alpha = (words)*pixels >> ALPHA_SHIFT & 255;
    halves factor = (halves)(alpha | alpha << 16);
    *pixels += ~(factor | factor << 8);
    multiply(pixels, &factor, &factor);
}

WITH_AVX2 void blend_tinted(struct pixel *target, const struct pixel *source, int count,
                            struct pixel tint)
{
    bool colours = tint.r != tint.a || tint.g != tint.a || tint.b != tint.a;
    uint32_t word;
    memcpy(&word, &tint, sizeof word);
    halves tints = (halves)((words){0} + word);
    halves low = tints & 255;
    halves high = tints >> 8;
    for (int i = 0; i < count; i += BLEND_STEP) {
        int rest = count - i;
        halves top = {0};
        if (rest >= BLEND_STEP)
            top = *(const halves *)(source + i);
        else
            memcpy(&top, source + i, rest * sizeof *source);
        if (colours)
            whiten_step(&top);
        multiply(&top, &low, &high);
        if (rest >= BLEND_STEP) {
            draw_step(target + i, &top);
        } else {
            struct pixel last[BLEND_STEP];
            memcpy(last, &top, sizeof last);
            blend(target + i, last, rest);
        }
    }
}

static inline void cover(indices *result, const uint8_t *target, const uint8_t *source)
{
    indices top = *(const indices *)source;
    *result = top | (*(const indices *)target & (indices)(top == 0));
}

static inline void cover_narrow(uint8_t *target, const uint8_t *source, int width)
{
    int x = 0;
    for (; x + (int)sizeof(few_indices) <= width; x += sizeof(few_indices)) {
        few_indices top = *(const few_indices *)(source + x);
        *(few_indices *)(target + x) =
            top | (*(few_indices *)(target + x) & (few_indices)(top == 0));
    }
    for (; x < width; x++)
        target[x] = source[x] | (target[x] & -(source[x] == 0));
}

WITH_AVX2 void blend_indices(uint8_t *target, size_t target_stride, const uint8_t *source,
                             size_t source_stride, int width, int height)
{
    int last = width - (int)sizeof(indices);
    for (int y = 0; y < height; y++, target += target_stride, source += source_stride) {
        if (last < 0) {
            cover_narrow(target, source, width);
            continue;
        }
        /* The last step may overlap the one before. Reading it after that is written would stall.
         */
        indices end;
        cover(&end, target + last, source + last);
        for (int x = 0; x < last; x += sizeof(indices))
            cover((indices *)(target + x), target + x, source + x);
        *(indices *)(target + last) = end;
    }
}
