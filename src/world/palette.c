#include "world/palette.h"

#include <glib.h>
#include <string.h>

void palette_init(struct palette *palette)
{
    palette->colours[0] = (struct pixel){0};
    palette->count = 1;
}

static bool same_colour(struct pixel a, struct pixel b)
{
    return memcmp(&a, &b, sizeof a) == 0;
}

uint8_t *palette_index(struct palette *palette, const struct sprite *sprite)
{
    if (sprite->blends)
        return NULL;
    size_t size = (size_t)sprite->rect.width * sprite->rect.height;
    uint8_t *indices = g_malloc(size);
    uint8_t guesses[1024] = {0}; /* where each colour was last found, by a hash of it */
    int count = palette->count;

    for (size_t i = 0; i < size; i++) {
        struct pixel pixel = sprite->pixels[i].a ? sprite->pixels[i] : (struct pixel){0};
        uint8_t *guess = &guesses[(pixel.r * 961U + pixel.g * 31U + pixel.b) % sizeof guesses];
        if (!same_colour(palette->colours[*guess], pixel)) {
            int index = 0;
            while (index < count && !same_colour(palette->colours[index], pixel))
                index++;
            if (index == PALETTE_SIZE) {
                g_free(indices);
                return NULL;
            }
            if (index == count)
                palette->colours[count++] = pixel;
            *guess = (uint8_t)index;
        }
        indices[i] = *guess;
    }
    palette->count = count;
    return indices;
}
