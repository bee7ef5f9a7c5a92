#include "formats/biome/paint.h"

#include <glib.h>
#include <stdlib.h>

#include "world/geometry.h"

/* Shades that the light gives the two faces in view. It comes from the upper left. */
enum { LEFT_LIGHT = -2, RIGHT_LIGHT = -5, SHADOW_ALPHA = 72 };

/* Shadows lean to blue and highlights to yellow, as a painter's do. */
static struct pixel shaded(struct pixel colour, int shade)
{
    int r = colour.r << 8;
    int g = colour.g << 8;
    int b = colour.b << 8;
    for (int i = 0; i < abs(shade); i++) {
        r = r * (shade < 0 ? 234 : 276) / 256;
        g = g * (shade < 0 ? 236 : 275) / 256;
        b = b * (shade < 0 ? 241 : 271) / 256;
    }
    return (struct pixel){MIN(r >> 8, 255), MIN(g >> 8, 255), MIN(b >> 8, 255), 255};
}

/* Where on the tile a pixel of its 64x32 image lies. Off the diamond, it is off the tile. */
static struct tile_pos ground_at(int px, int py)
{
    return (struct tile_pos){px + 2 * py - 31, 2 * py - px + 32};
}

static bool on_tile(struct tile_pos at)
{
    return at.x >= 0 && at.y >= 0 && at.x < TILE_UNITS && at.y < TILE_UNITS;
}

/* A level cut through a solid. */
struct slice {
    const struct solid *solid;
    int rise, height; /* of the cut and of the solid, in pixels from the solid's bottom */
};

static bool slice_holds(struct slice slice, struct tile_pos at)
{
    const struct solid *solid = slice.solid;
    /* Doubled, to measure from the middle of a unit. */
    int dx = abs(2 * (at.x - solid->x) + 1);
    int dy = abs(2 * (at.y - solid->y) + 1);
    int distance = dx * dx + dy * dy;
    int radius = 2 * solid->radius_x;
    int whole = slice.height + 1;
    int left = whole - slice.rise;
    switch (solid->form) {
    case FORM_BOX:
        return dx < radius && dy < 2 * solid->radius_y;
    case FORM_PYRAMID:
        return dx * whole < radius * left && dy * whole < 2 * solid->radius_y * left;
    case FORM_CYLINDER:
        return distance < radius * radius;
    case FORM_CONE:
        return distance * whole * whole < radius * radius * left * left;
    case FORM_DOME:
        return distance * whole * whole < radius * radius * left * (whole + slice.rise);
    }
    return false;
}

static struct spot spot_of(struct slice slice, struct tile_pos at)
{
    const struct solid *solid = slice.solid;
    struct spot spot = {.x = at.x, .y = at.y, .row = slice.height - slice.rise};
    int dx = at.x - solid->x;
    int dy = at.y - solid->y;
    bool right = solid->radius_x - dx < solid->radius_y - dy;
    spot.on_top = spot.row == 0 && (solid->form == FORM_BOX || solid->form == FORM_CYLINDER);
    spot.column = right ? (TILE_UNITS - 1 - at.y) / 2 : at.x / 2;

    if (spot.on_top)
        spot.light = 0;
    else if (solid->form == FORM_BOX || solid->form == FORM_PYRAMID)
        spot.light = right ? RIGHT_LIGHT : LEFT_LIGHT;
    else if (solid->form == FORM_DOME)
        spot.light = 2 * floor_div(solid->radius_x - 2 * dx - dy / 2, solid->radius_x) -
                     2 * (slice.rise < 2);
    else
        spot.light = floor_div(2 * (dy - dx), solid->radius_x) - 2;
    return spot;
}

static struct texel texel_of(const struct look *look, struct slice slice, struct tile_pos at)
{
    struct spot spot = spot_of(slice, at);
    if (slice.solid->skin) {
        spot.row = spot.row * look->shape->elevation / MAX(look->elevation, 1);
        return slice.solid->skin(spot);
    }
    if (spot.on_top)
        return look->pattern->top(spot.x, spot.y);
    struct texel texel = look->pattern->side(spot.column, spot.row);
    texel.shade += spot.light;
    return texel;
}

/* The cut `z` pixels up. It misses the solid unless 0 <= rise <= height. */
static struct slice slice_at(const struct look *look, const struct solid *solid, int z)
{
    int usual = look->shape->elevation;
    int bottom = usual ? solid->bottom * look->elevation / usual : 0;
    int top = usual ? solid->top * look->elevation / usual : look->elevation;
    return (struct slice){solid, z - bottom, top - bottom};
}

/* Follows the line of sight down from the shape's top, a pixel of height at a time. */
static struct pixel trace(const struct look *look, int px, int py)
{
    for (int z = MIN(look->elevation, TILE_HEIGHT - 1 - py); z >= MAX(0, -py); z--) {
        struct tile_pos at = ground_at(px, py + z);
        struct slice hit = {0};
        for (const struct solid *solid = look->shape->solids; on_tile(at) && solid->radius_x;
             solid++) {
            struct slice slice = slice_at(look, solid, z);
            if (slice.rise >= 0 && slice.rise <= slice.height && slice_holds(slice, at))
                hit = slice;
        }
        if (hit.solid) {
            struct texel texel = texel_of(look, hit, at);
            return shaded(look->colours[texel.ink], texel.shade);
        }
    }
    return (struct pixel){0};
}

static bool in_shadow(const struct look *look, struct tile_pos at)
{
    if (!on_tile(at))
        return false;
    for (const struct solid *solid = look->shape->solids; solid->radius_x; solid++)
        if (slice_holds((struct slice){solid, 0, 0}, (struct tile_pos){at.x - 7, at.y - 1}))
            return true;
    return false;
}

struct image *paint_tile(const struct look *look, bool with_shadow)
{
    struct image *image = image_new(TILE_WIDTH, TILE_HEIGHT + look->elevation);
    struct pixel *pixel = image->pixels;
    for (int py = -look->elevation; py < TILE_HEIGHT; py++) {
        for (int px = 0; px < TILE_WIDTH; px++, pixel++) {
            *pixel = trace(look, px, py);
            if (with_shadow && pixel->a == 0 && in_shadow(look, ground_at(px, py)))
                pixel->a = SHADOW_ALPHA;
        }
    }
    return image;
}
