/* The textures of drawn tiles. Each repeats with the tile, so that neighbours join without a seam,
 * and uses integers only, so that every machine draws the same pixels. */
#ifndef ISOBAKE_FORMATS_BIOME_PATTERNS_H
#define ISOBAKE_FORMATS_BIOME_PATTERNS_H

/* A tile's side on the ground. Two of these units make a line one pixel thick. */
enum { TILE_UNITS = 64 };

enum ink { INK_MAIN, INK_SIDE, INK_ACCENT, INK_COUNT };

/* One of a tile's colours, so many steps lighter or darker. */
struct texel {
    enum ink ink;
    int shade;
};

/* `x` and `y` run along the tile's axes, from 0 up to TILE_UNITS. */
typedef struct texel top_texture(int x, int y);
/* `column` is 0 to 31 across a face; `row` counts pixels down from its top. */
typedef struct texel side_texture(int column, int row);

struct pattern {
    const char *name;
    top_texture *top;
    side_texture *side;
};

/* The first is the default. Ends with a NULL name. */
extern const struct pattern tile_patterns[];

#endif
