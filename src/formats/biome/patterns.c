#include "formats/biome/patterns.h"

#include <glib.h>
#include <stdbool.h>
#include <stdlib.h>

#include "world/geometry.h"
#include "world/noise.h"

static struct texel main_ink(int shade)
{
    return (struct texel){INK_MAIN, shade};
}

static struct texel side_ink(int shade)
{
    return (struct texel){INK_SIDE, shade};
}

static struct texel accent_ink(int shade)
{
    return (struct texel){INK_ACCENT, shade};
}

static int wrap(int units)
{
    return units & (TILE_UNITS - 1);
}

/* From 0 to 255, in soft patches `size` units across. */
static int patches(uint32_t seed, int x, int y, int size)
{
    return noise_smooth(seed, wrap(x), wrap(y), size, TILE_UNITS / size);
}

/* Whether a speck, of which there is one in `odds` pixels, lies `right` and `down` of here on the
 * screen. Grass and pebbles are made of these, since they do not lean with the ground. */
static bool speck(uint32_t seed, int odds, int x, int y, int right, int down)
{
    return noise_at(seed, wrap(x + right + 2 * down), wrap(y - right + 2 * down)) % odds == 0;
}

static bool dash(uint32_t seed, int odds, int x, int y, int down, int length)
{
    for (int i = 0; i < length; i++)
        if (speck(seed, odds, x, y, i, down))
            return true;
    return false;
}

/* A point's place among irregular stones: the cells of a Voronoi diagram. */
struct stone {
    uint32_t id;
    int to_edge; /* in quarter units */
    int dx, dy;  /* from the stone's middle */
};

static struct stone stone_at(uint32_t seed, int x, int y, int size)
{
    struct stone stone = {0};
    int nearest = G_MAXINT;
    int second = G_MAXINT;
    for (int i = 0; i < 9; i++) {
        int left = (x / size + i % 3 - 1) * size;
        int top = (y / size + i / 3 - 1) * size;
        uint32_t id = noise_at(seed, wrap(left), wrap(top));
        int dx = x - left - size / 8 - (int)(id % 256) * size * 3 / 1024;
        int dy = y - top - size / 8 - (int)(id / 256 % 256) * size * 3 / 1024;
        int distance = dx * dx + dy * dy;
        second = MIN(second, MAX(nearest, distance));
        if (distance < nearest)
            stone = (struct stone){id >> 16, 0, dx, dy};
        nearest = MIN(nearest, distance);
    }
    stone.to_edge = (second - nearest) * 2 / size;
    return stone;
}

/* Large cells with wavy edges, as on a liquid. */
static struct stone bent_stone_at(uint32_t seed, int x, int y)
{
    return stone_at(seed, wrap(x + patches(1, x, y, 16) / 24), wrap(y + patches(2, x, y, 16) / 24),
                    32);
}

static int to_rim(int x, int y)
{
    return MIN(MIN(x, y), TILE_UNITS - 1 - MAX(x, y));
}

static struct texel plain(int x, int y)
{
    return main_ink(MAX(x, y) >= TILE_UNITS - 2 ? -1 : 0);
}

static struct texel flagstones(int x, int y)
{
    static const struct tile_rect slabs[] = {
        {0, 0, 40, 28}, {40, 0, 24, 40}, {0, 28, 24, 36}, {24, 40, 40, 24}, {24, 28, 16, 12}};
    static const int tones[] = {0, 0, 0, 0, -1};
    size_t i = 0;
    while (x < slabs[i].x || y < slabs[i].y || x >= slabs[i].x + slabs[i].width ||
           y >= slabs[i].y + slabs[i].height)
        i++;
    int across = x - slabs[i].x;
    int along = y - slabs[i].y;
    if (across >= slabs[i].width - 2 || along >= slabs[i].height - 2)
        return main_ink(-3);
    if (across < 2 || along < 2)
        return main_ink(tones[i] + 1);
    return main_ink(tones[i] - dash(3, 70, x, y, 0, 2));
}

static struct texel rubble(int x, int y)
{
    if (to_rim(x, y) > 5 && dash(17, 60, x, y, 1, 3))
        return accent_ink(2);
    if (to_rim(x, y) > 5 && dash(17, 60, x, y, 0, 4))
        return accent_ink(0);
    if (to_rim(x, y) > 5 && dash(17, 60, x, y, -1, 4))
        return main_ink(-3);
    return main_ink(-(patches(5, x, y, 8) < 80));
}

static struct texel cobbles(int x, int y)
{
    struct stone stone = stone_at(11, x, y, 16);
    if (stone.to_edge < 5)
        return main_ink(-3);
    int tone = -(int)(stone.id % 2);
    return main_ink(stone.to_edge < 13 && stone.dx + stone.dy < 0 ? tone + 1 : tone);
}

static struct texel checks(int x, int y)
{
    enum ink ink = (x / 32 + y / 32) % 2 ? INK_ACCENT : INK_MAIN;
    if (x % 32 >= 30 || y % 32 >= 30)
        return accent_ink(-2);
    return (struct texel){ink, x % 32 < 2 || y % 32 < 2};
}

static struct texel planks(int x, int y)
{
    int board = x / 16;
    int along = wrap(y + board * 24);
    if (x % 16 >= 14 || along >= 62)
        return main_ink(-5);
    if ((along / 2 == 2 || along / 2 == 28) && x % 16 / 2 == 3)
        return main_ink(-5);
    int grain = noise_at(7, x / 2, along / 16) % 5 == 0;
    return main_ink(x % 16 < 2 ? 1 : -(board % 2) - grain);
}

static struct texel carpet(int x, int y)
{
    int dx = abs(2 * x - 63) / 4;
    int dy = abs(2 * y - 63) / 4;
    int out = MAX(dx, dy);
    if (out < 2 || (out == 7 && MIN(dx, dy) > 2))
        return accent_ink(out < 2 ? 0 : -2);
    return main_ink(out < 5 || out == 10 || MIN(dx, dy) > 12 ? -2 : 0);
}

static struct texel rune(int x, int y)
{
    int dx = abs(2 * x - 63);
    int dy = abs(2 * y - 63);
    int ring = dx * dx + dy * dy;
    bool star = (dx + 3 * dy < 44) || (dy + 3 * dx < 44);
    if (star || (ring >= 46 * 46 && ring < 53 * 53))
        return accent_ink(ring < 14 * 14 ? 4 : 0);
    return main_ink(ring < 58 * 58 ? -2 : to_rim(x, y) < 2);
}

static struct texel grass(int x, int y)
{
    if (speck(2, 75, x, y, 0, 1) || speck(2, 75, x, y, 0, 2) || speck(2, 75, x, y, 2, 1) ||
        speck(2, 75, x, y, -2, 1))
        return main_ink(2);
    if (speck(2, 75, x, y, 0, 0) || speck(2, 75, x, y, 1, 0) || speck(2, 75, x, y, -1, 0))
        return main_ink(-2);
    return main_ink(0);
}

static struct texel flowers(int x, int y)
{
    if (dash(23, 340, x, y, 0, 2) || dash(23, 340, x, y, 1, 2))
        return accent_ink(-1);
    return dash(23, 340, x, y, -1, 2) ? main_ink(-3) : grass(x, y);
}

static struct texel sand(int x, int y)
{
    int ripple = (x + y + patches(4, x, y, 32) / 7) % 32;
    if (ripple < 4 && patches(9, x, y, 16) > 105)
        return main_ink(-1);
    return main_ink(speck(6, 90, x, y, 0, 0));
}

static struct texel waves(int x, int y)
{
    int to_edge = bent_stone_at(8, x, y).to_edge;
    if (to_edge < 2 && patches(3, x, y, 16) > 165)
        return accent_ink(-2);
    return main_ink(to_edge < 6 ? 2 : to_edge < 40 ? 0 : -1);
}

static struct texel magma(int x, int y)
{
    int to_edge = bent_stone_at(5, x, y).to_edge;
    if (to_edge < 9)
        return accent_ink(to_edge < 4 ? 2 : -1);
    return main_ink(to_edge < 19 ? 3 : to_edge < 36 ? 0 : -3);
}

static struct texel capstone(int x, int y)
{
    if (MAX(x, y) >= TILE_UNITS - 2)
        return main_ink(2);
    if (MIN(x, y) < 2)
        return main_ink(-2);
    if (to_rim(x, y) / 2 == 5)
        return main_ink(x + y < TILE_UNITS ? -1 : 1);
    return main_ink(-dash(12, 60, x, y, 0, 2));
}

static struct texel crags(int x, int y)
{
    struct stone stone = stone_at(21, x, y, 32);
    if (stone.to_edge < 5)
        return main_ink(-2);
    if (stone.to_edge < 16)
        return main_ink(stone.dx + stone.dy < 0 ? 1 : -1);
    return main_ink(-dash(14, 50, x, y, 0, 2));
}

static struct texel plain_side(int column, int row)
{
    return side_ink(row == 0 || column == 0);
}

static struct texel brick_side(int column, int row)
{
    int course = row / 5;
    int along = (column + course % 2 * 8 + 4) % 32;
    if (row % 5 == 0 || along % 16 == 0)
        return side_ink(-3);
    return side_ink(row % 5 == 1 ? 1 : -(int)(noise_at(2, along / 16, course) % 2));
}

static struct texel plank_side(int column, int row)
{
    return side_ink(column % 8 == 7 ? -4 : row == 0);
}

static struct texel crag_side(int column, int row)
{
    struct stone stone = stone_at(6, wrap(2 * column), wrap(2 * row), 16);
    return side_ink(stone.to_edge < 5 ? -3 : stone.dy < -2);
}

const struct pattern tile_patterns[] = {
    {"plain", plain, plain_side},
    {"bricks", capstone, brick_side},
    {"carpet", carpet, plain_side},
    {"checks", checks, plain_side},
    {"cobbles", cobbles, crag_side},
    {"crags", crags, crag_side},
    {"flagstones", flagstones, brick_side},
    {"flowers", flowers, crag_side},
    {"grass", grass, crag_side},
    {"magma", magma, crag_side},
    {"planks", planks, plank_side},
    {"rubble", rubble, crag_side},
    {"rune", rune, brick_side},
    {"sand", sand, crag_side},
    {"waves", waves, plain_side},
    {NULL, NULL, NULL},
};
