/* Looking at rectangles and sprites in tests. */
#ifndef ISOBAKE_TESTS_SHAPE_CHECKS_H
#define ISOBAKE_TESTS_SHAPE_CHECKS_H

#include <glib.h>

#include "runner.h"
#include "world/sprite.h"

static inline char *rect_text(struct scene_rect rect)
{
    return g_strdup_printf("%dx%d at (%d, %d)", rect.width, rect.height, rect.left, rect.top);
}

/* The rest are the expected left, top, width and height. */
#define assert_rect(actual, ...)                                                 \
    do {                                                                         \
        g_autofree char *found = rect_text(actual);                              \
        g_autofree char *expected = rect_text((struct scene_rect){__VA_ARGS__}); \
        ck_assert_str_eq(found, expected);                                       \
    } while (0)

/* `x` and `y` count from the anchor, and may lie outside the sprite. */
static inline struct pixel pixel_at(const struct sprite *sprite, int x, int y)
{
    struct scene_rect rect = sprite->rect;
    if (x < rect.left || y < rect.top || x >= rect.left + rect.width || y >= rect.top + rect.height)
        return (struct pixel){0};
    return sprite->pixels[(y - rect.top) * rect.width + x - rect.left];
}

#endif
