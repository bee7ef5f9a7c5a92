#include "formats/bleed.h"

#include <glib.h>

#include "world/geometry.h"

enum {
    FAINT = 24,       /* below this alpha, a colour is mostly the noise of rounding */
    CODEC_BLOCK = 4,  /* which costs least when it is of one colour */
    CHROMA_REACH = 2, /* how far a decoder looks for a pixel's chroma */
    WIDEST_FILL = 128,
};

struct plane {
    struct pixel *pixels;
    uint8_t *weights; /* of each colour in a mean; 0 for a pixel that has none yet */
    int width, height;
};

static struct scene_rect square_at(const struct plane *plane, int left, int top, int side)
{
    int x = MAX(left, 0), y = MAX(top, 0);
    return (struct scene_rect){x, y, MIN(left + side, plane->width) - x,
                               MIN(top + side, plane->height) - y};
}

/* Its alpha is 0 if no pixel there has a colour. */
static struct pixel mean_colour(const struct plane *plane, struct scene_rect rect)
{
    uint32_t r = 0, g = 0, b = 0, total = 0;
    for (int y = rect.top; y < rect.top + rect.height; y++) {
        size_t first = (size_t)y * plane->width + rect.left;
        for (size_t i = first; i < first + rect.width; i++) {
            uint32_t weight = plane->weights[i];
            r += plane->pixels[i].r * weight;
            g += plane->pixels[i].g * weight;
            b += plane->pixels[i].b * weight;
            total += weight;
        }
    }
    if (total == 0)
        return (struct pixel){0};
    return (struct pixel){(uint8_t)((r + total / 2) / total), (uint8_t)((g + total / 2) / total),
                          (uint8_t)((b + total / 2) / total), UINT8_MAX};
}

static void recolour(struct pixel *pixel, struct pixel colour)
{
    *pixel = (struct pixel){colour.r, colour.g, colour.b, pixel->a};
}

/* In each square of a grid, the pixels with a weight in that span take the square's mean. */
static void flatten(const struct plane *plane, int side, struct span weights)
{
    for (int top = 0; top < plane->height; top += side) {
        for (int left = 0; left < plane->width; left += side) {
            struct scene_rect rect = square_at(plane, left, top, side);
            struct pixel mean = mean_colour(plane, rect);
            for (int y = top; mean.a && y < top + rect.height; y++) {
                size_t first = (size_t)y * plane->width + left;
                for (size_t i = first; i < first + rect.width; i++) {
                    if (plane->weights[i] < weights.min || plane->weights[i] > weights.max)
                        continue;
                    recolour(&plane->pixels[i], mean);
                    plane->weights[i] = MAX(plane->weights[i], 1);
                }
            }
        }
    }
}

/* By one pixel. */
static void spread(struct plane *plane)
{
    uint8_t *after = g_memdup2(plane->weights, (size_t)plane->width * plane->height);
    for (int y = 0; y < plane->height; y++) {
        for (int x = 0; x < plane->width; x++) {
            size_t i = (size_t)y * plane->width + x;
            if (after[i])
                continue;
            struct pixel mean = mean_colour(plane, square_at(plane, x - 1, y - 1, 3));
            recolour(&plane->pixels[i], mean);
            after[i] = mean.a > 0;
        }
    }
    g_free(plane->weights);
    plane->weights = after;
}

void bleed_colours(struct pixel *pixels, int width, int height)
{
    size_t count = (size_t)width * height;
    struct plane plane = {pixels, g_malloc0(count), width, height};
    for (size_t i = 0; i < count; i++)
        plane.weights[i] = pixels[i].a;

    flatten(&plane, CODEC_BLOCK, (struct span){1, FAINT - 1});
    for (int i = 0; i < CHROMA_REACH; i++)
        spread(&plane);
    for (int side = CODEC_BLOCK; side <= WIDEST_FILL; side *= 2)
        flatten(&plane, side, (struct span){0, 0});
    g_free(plane.weights);
}
