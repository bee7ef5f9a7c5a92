#include "formats/png/alpha.h"

#include <glib.h>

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

void alpha_divide(struct pixel *pixels, size_t count)
{
    for (struct pixel *p = pixels; p < pixels + count; p++)
        if (p->a != UINT8_MAX && p->a != 0)
            *p = (struct pixel){quotient(p->r, p->a), quotient(p->g, p->a), quotient(p->b, p->a),
                                p->a};
}
