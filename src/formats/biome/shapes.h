/* The shapes of drawn tiles, each a few solids. */
#ifndef ISOBAKE_FORMATS_BIOME_SHAPES_H
#define ISOBAKE_FORMATS_BIOME_SHAPES_H

#include <stdbool.h>

#include "formats/biome/patterns.h"

enum form { FORM_BOX, FORM_PYRAMID, FORM_CYLINDER, FORM_CONE, FORM_DOME };

/* A point of a solid's surface. */
struct spot {
    bool on_top;
    int x, y;   /* on the tile, as for a top_texture */
    int column; /* as for a side_texture */
    int row;    /* pixels down from the solid's top, were the shape at its usual height */
    int light;  /* the shade that the light gives it */
};

typedef struct texel skin(struct spot spot);

struct solid {
    enum form form;
    int x, y;               /* its middle, in tile units */
    int radius_x, radius_y; /* a round form has the first only */
    int bottom, top;        /* in pixels, were the shape at its usual height */
    skin *skin;             /* NULL for the tile's pattern */
};

enum { MAX_SOLIDS = 10 };

struct shape {
    const char *name;
    int elevation; /* its usual height */
    /* Where two overlap, the later shows. Ends with a radius of 0. */
    struct solid solids[MAX_SOLIDS + 1];
};

/* The first is the default: a block, flat unless it is given a height. Ends with a NULL name. */
extern const struct shape tile_shapes[];

#endif
