#include "formats/biome/shapes.h"

#include <glib.h>
#include <stdlib.h>

#include "world/noise.h"

static struct texel lit(struct spot spot, enum ink ink, int shade)
{
    return (struct texel){ink, shade + spot.light};
}

static struct texel glowing(int shade)
{
    return (struct texel){INK_ACCENT, shade};
}

static struct texel in_main(struct spot spot)
{
    return lit(spot, INK_MAIN, 0);
}

static struct texel in_side(struct spot spot)
{
    return lit(spot, INK_SIDE, 0);
}

static struct texel in_accent(struct spot spot)
{
    return lit(spot, INK_ACCENT, 0);
}

/* Pixels from the middle of a face, 0 to 15. */
static int off_middle(struct spot spot)
{
    return abs(2 * spot.column - 31) / 2;
}

/* A tile does not know which way its wall runs, so both faces are doors. */
static struct texel door_leaf(struct spot spot)
{
    if (spot.on_top) {
        if (spot.y / 4 == 4 || spot.y / 4 == 11)
            return (struct texel){INK_MAIN, spot.x % 10 / 2 == 1 ? 3 : -8};
        return (struct texel){INK_MAIN, spot.x % 10 < 2 ? -3 : spot.x / 10 % 2};
    }
    int out = off_middle(spot);
    if (out >= 1 && out <= 2 && spot.row >= 5 && spot.row <= 7)
        return glowing(0);
    if (spot.column == 16 || spot.row == 2 || spot.row == 10)
        return (struct texel){INK_MAIN, -8};
    return lit(spot, INK_MAIN, spot.column % 4 == 0 ? -1 : 2);
}

static struct texel post(struct spot spot)
{
    return lit(spot, INK_SIDE, spot.on_top ? 2 : spot.row % 5 == 4 ? -2 : 0);
}

/* Seen from above, in screen pixels. */
static const char skull[][25] = {
    "#......................#", "##....############....##", "###.################.###",
    ".######################.", "...###....####....###...", "...###.....##.....###...",
    "...#####...##...#####...", "....#######..#######....", "......############......",
    ".......##.####.##.......", ".......##.####.##.......",
};

static struct texel portcullis(struct spot spot)
{
    if (spot.on_top) {
        int column = (spot.x - spot.y + 63) / 2 - 31 + 11;
        int row = (spot.x + spot.y) / 4 - 10;
        if (column >= 0 && column < 24 && row >= 0 && row < (int)G_N_ELEMENTS(skull) &&
            skull[row][column] == '#')
            return glowing(row < 4 ? 4 : 1);
        bool rim = MIN(spot.x, spot.y) < 4 || MAX(spot.x, spot.y) >= 60;
        return (struct texel){rim ? INK_SIDE : INK_MAIN, 0};
    }
    int out = off_middle(spot);
    int arch = 2 + out * out / 28;
    if (spot.row == 0 || (out <= 11 && spot.row == arch))
        return lit(spot, INK_SIDE, 0);
    if (out > 11 || spot.row < arch)
        return lit(spot, INK_MAIN, 0);
    if (out % 4 == 2 || spot.row == 9)
        return (struct texel){INK_MAIN, -4};
    return glowing(spot.row > 11 ? 4 : spot.row > 6 ? 1 : -3);
}

static struct texel fluted(struct spot spot)
{
    return lit(spot, INK_MAIN, (spot.x - spot.y + 64) / 2 % 4 == 0 ? -3 : -1);
}

static struct texel chest_boards(struct spot spot)
{
    if (abs(2 * spot.x - 63) / 8 == 3)
        return lit(spot, INK_ACCENT, 0);
    bool seam = spot.on_top ? spot.y % 8 < 2 : spot.row == 3;
    return lit(spot, INK_MAIN, seam ? -4 : 0);
}

static struct texel flame(struct spot spot)
{
    return glowing(spot.light == -2 || spot.light == -1 ? 7 : spot.row > 5 ? 2 : -1);
}

static struct texel bowl(struct spot spot)
{
    int dx = spot.x - 32;
    int dy = spot.y - 32;
    return spot.on_top && dx * dx + dy * dy < 150 ? glowing(-4) : lit(spot, INK_MAIN, 0);
}

static struct texel foliage(struct spot spot)
{
    uint32_t leaf = noise_at(1, (spot.x - spot.y + 64) / 4, (spot.x + spot.y) / 8 + spot.row / 2);
    if (leaf % 23 == 0)
        return glowing(0);
    return (struct texel){INK_MAIN, (spot.light + (int)(leaf % 3) + 8) / 2 * 2 - 8};
}

static struct texel undergrowth(struct spot spot)
{
    return lit(spot, INK_MAIN, -8);
}

static struct texel facets(struct spot spot)
{
    return (struct texel){INK_MAIN, 2 * spot.light + (spot.row < 4 ? 8 : 6)};
}

const struct shape tile_shapes[] = {
    {"block", 0, {{FORM_BOX, 32, 32, 32, 32, 0, 0, NULL}}},
    {"boulder",
     13,
     {{FORM_DOME, 30, 28, 21, 0, 0, 13, in_main},
      {FORM_DOME, 48, 38, 11, 0, 0, 7, in_main},
      {FORM_DOME, 24, 50, 9, 0, 0, 5, in_main}}},
    {"brazier",
     18,
     {{FORM_CYLINDER, 32, 32, 13, 0, 0, 1, in_main},
      {FORM_CYLINDER, 32, 32, 6, 0, 1, 5, in_main},
      {FORM_CYLINDER, 32, 32, 16, 0, 5, 7, bowl},
      {FORM_CONE, 35, 26, 6, 0, 8, 15, flame},
      {FORM_CONE, 26, 36, 6, 0, 8, 14, flame},
      {FORM_CONE, 32, 32, 9, 0, 8, 18, flame}}},
    {"bush",
     18,
     {{FORM_DOME, 28, 28, 22, 0, 0, 18, foliage},
      {FORM_DOME, 46, 30, 15, 0, 0, 11, foliage},
      {FORM_DOME, 30, 46, 15, 0, 0, 10, foliage}}},
    {"chest",
     12,
     {{FORM_BOX, 32, 32, 20, 13, 0, 10, chest_boards},
      {FORM_BOX, 32, 32, 20, 9, 11, 12, chest_boards},
      {FORM_BOX, 32, 45, 3, 2, 4, 7, in_accent}}},
    {"crystal",
     18,
     {{FORM_BOX, 28, 28, 7, 7, 0, 10, facets},
      {FORM_PYRAMID, 28, 28, 7, 7, 10, 18, facets},
      {FORM_BOX, 46, 26, 5, 5, 0, 5, facets},
      {FORM_PYRAMID, 46, 26, 5, 5, 5, 12, facets},
      {FORM_BOX, 26, 46, 5, 5, 0, 3, facets},
      {FORM_PYRAMID, 26, 46, 5, 5, 3, 10, facets},
      {FORM_PYRAMID, 46, 46, 5, 5, 0, 7, facets}}},
    {"door",
     16,
     {{FORM_BOX, 32, 32, 32, 32, 0, 0, in_side},
      {FORM_BOX, 32, 32, 30, 30, 0, 13, door_leaf},
      {FORM_BOX, 5, 5, 5, 5, 0, 16, post},
      {FORM_BOX, 59, 5, 5, 5, 0, 16, post},
      {FORM_BOX, 5, 59, 5, 5, 0, 16, post},
      {FORM_BOX, 59, 59, 5, 5, 0, 16, post}}},
    {"gate", 18, {{FORM_BOX, 32, 32, 32, 32, 0, 18, portcullis}}},
    {"pillar",
     18,
     {{FORM_BOX, 32, 32, 16, 16, 0, 2, in_main},
      {FORM_CYLINDER, 32, 32, 12, 0, 3, 16, fluted},
      {FORM_CYLINDER, 32, 32, 14, 0, 16, 18, in_main}}},
    {"stairs",
     16,
     {{FORM_BOX, 32, 56, 32, 8, 0, 4, in_main},
      {FORM_BOX, 32, 40, 32, 8, 0, 8, in_main},
      {FORM_BOX, 32, 24, 32, 8, 0, 12, in_main},
      {FORM_BOX, 32, 8, 32, 8, 0, 16, in_main}}},
    {"thicket",
     18,
     {{FORM_BOX, 32, 32, 32, 32, 0, 2, undergrowth},
      {FORM_DOME, 27, 27, 27, 0, 2, 18, foliage},
      {FORM_DOME, 48, 22, 16, 0, 2, 13, foliage},
      {FORM_DOME, 17, 47, 17, 0, 2, 12, foliage},
      {FORM_DOME, 47, 48, 16, 0, 2, 10, foliage}}},
    {NULL, 0, {{0}}},
};
