#include "render/atlas_image.h"

#include <string.h>

#include "render/blend.h"

/* Its margin repeats its edge, so a filter that reads past the edge finds the sprite's own colour.
 */
static void draw_sprite(struct image *image, const struct atlas_sprite *packed)
{
    struct scene_rect rect = packed->slot.rect;
    bool tinted = memcmp(&packed->tint, &PIXEL_WHITE, sizeof packed->tint) != 0;
    for (int y = -PACKER_MARGIN; y < rect.height + PACKER_MARGIN; y++) {
        const struct pixel *from =
            packed->sprite->pixels + (size_t)CLAMP(y, 0, rect.height - 1) * rect.width;
        struct pixel *to = image->pixels + (size_t)(rect.top + y) * image->width + rect.left;
        if (tinted)
            blend_tinted(to, from, rect.width, packed->tint);
        else
            memcpy(to, from, sizeof *to * rect.width);
        for (int x = 1; x <= PACKER_MARGIN; x++) {
            to[-x] = to[0];
            to[rect.width - 1 + x] = to[rect.width - 1];
        }
    }
}

struct image *atlas_draw(const struct atlas *atlas, int sheet)
{
    struct sheet size = g_array_index(atlas->sheets, struct sheet, sheet);
    struct image *image = image_new(size.width, size.height);
    for (guint i = 0; i < atlas->sprites->len; i++) {
        const struct atlas_sprite *packed = &g_array_index(atlas->sprites, struct atlas_sprite, i);
        if (packed->slot.sheet == sheet)
            draw_sprite(image, packed);
    }
    return image;
}
