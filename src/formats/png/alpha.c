#include "formats/png/alpha.h"

#include <glib.h>
#include <stdbool.h>

#include "base/vectors.h"

void alpha_multiply(struct pixel *pixels, size_t count)
{
    for (struct pixel *p = pixels; p < pixels + count; p++)
        if (p->a != UINT8_MAX)
            *p = (struct pixel){channel_product(p->r, p->a), channel_product(p->g, p->a),
                                channel_product(p->b, p->a), p->a};
}

static uint8_t quotient(unsigned channel, unsigned alpha)
{
    return (uint8_t)MIN((channel * UINT8_MAX + alpha / 2) / alpha, UINT8_MAX);
}

enum { GROUP = 16 };

typedef uint32_t words __attribute__((vector_size(4 * GROUP / 2), aligned(4), may_alias));
typedef uint64_t pairs __attribute__((vector_size(4 * GROUP / 2)));

static bool any_translucent(const struct pixel *group)
{
    enum { ALPHA_SHIFT = G_BYTE_ORDER == G_LITTLE_ENDIAN ? 24 : 0 };
    const words *halves = (const words *)group;
    pairs found =
        (pairs)((((halves[0] >> ALPHA_SHIFT) + 1) | ((halves[1] >> ALPHA_SHIFT) + 1)) & 0xfe);
    return (found[0] | found[1] | found[2] | found[3]) != 0;
}

WITH_AVX2 void alpha_divide(struct pixel *pixels, size_t count)
{
    for (size_t first = 0; first < count; first += GROUP) {
        size_t end = MIN(first + GROUP, count);
        if (end - first == GROUP && !any_translucent(pixels + first))
            continue;
        for (struct pixel *p = pixels + first; p < pixels + end; p++)
            if (p->a != UINT8_MAX && p->a != 0)
                *p = (struct pixel){quotient(p->r, p->a), quotient(p->g, p->a),
                                    quotient(p->b, p->a), p->a};
    }
}
