#include "formats/png/alpha.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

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

enum { GROUP = 16 }; /* a fixed count, which compilers vectorise */

static bool any_translucent(const struct pixel *group)
{
    uint32_t words[GROUP];
    memcpy(words, group, sizeof words);
    uint32_t found = 0;
    for (int i = 0; i < GROUP; i++)
        found |= ((GUINT32_FROM_LE(words[i]) >> 24) + 1) & 0xfe;
    return found != 0;
}

void alpha_divide(struct pixel *pixels, size_t count)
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
