#include "render/blend.h"

static struct pixel over(struct pixel top, struct pixel below)
{
    unsigned rest = UINT8_MAX - top.a;
    return (struct pixel){
        top.r + channel_product(below.r, rest), top.g + channel_product(below.g, rest),
        top.b + channel_product(below.b, rest), top.a + channel_product(below.a, rest)};
}

void blend(struct pixel *target, const struct pixel *source, int count)
{
    for (int i = 0; i < count; i++)
        target[i] = over(source[i], target[i]);
}

void blend_tinted(struct pixel *target, const struct pixel *source, int count, struct pixel tint)
{
    for (int i = 0; i < count; i++) {
        struct pixel p = source[i];
        target[i] = over((struct pixel){channel_product(p.r, tint.r), channel_product(p.g, tint.g),
                                        channel_product(p.b, tint.b), channel_product(p.a, tint.a)},
                         target[i]);
    }
}
