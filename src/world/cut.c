#include "world/cut.h"

#include <glib.h>

const char *const cut_names[CUT_KINDS] = {"diamonds", "squares"};

bool cut_named(const char *name, enum cut_kind *kind)
{
    for (int i = 0; i < CUT_KINDS; i++) {
        if (g_ascii_strcasecmp(name, cut_names[i]) == 0) {
            *kind = i;
            return true;
        }
    }
    return false;
}

enum cut_kind default_cut(const struct projection *projection)
{
    return projection_has_diamonds(projection) ? CUT_DIAMONDS : CUT_SQUARES;
}

bool cut_suits(enum cut_kind kind, const struct projection *projection)
{
    return kind == CUT_SQUARES || projection_has_diamonds(projection);
}

bool cut_check(enum cut_kind kind, const struct projection *projection, enum error_kind fault,
               struct error *err)
{
    const struct projection_shape *shape = &projection->shape;
    return cut_suits(kind, projection) ||
           fail(err, fault,
                "this zone is %s with %dx%d tiles, so it has squares and no diamonds; ask for "
                "squares/{cx}/{cy}.png",
                orientation_names[shape->orientation], shape->tile_width, shape->tile_height);
}

struct bounds chunk_bounds(struct cut cut, struct chunk_pos chunk)
{
    if (cut.kind == CUT_SQUARES)
        return bounds_of_rect((struct scene_rect){chunk.cx * SQUARE_SIDE, chunk.cy * SQUARE_SIDE,
                                                  SQUARE_SIDE, SQUARE_SIDE});
    int size = cut.chunk_size;
    return bounds_of_tiles((struct tile_rect){chunk.cx * size, chunk.cy * size, size, size});
}

struct scene_rect chunk_rect(struct cut cut, struct chunk_pos chunk)
{
    return bounds_rect(chunk_bounds(cut, chunk));
}

/* The chunks that `wanted` meets, along an axis on which chunk 0 spans `first`. */
static struct span along(struct span wanted, struct span first)
{
    int length = first.max - first.min + 1;
    return (struct span){floor_div(wanted.min - first.min, length),
                         floor_div(wanted.max - first.min, length)};
}

struct chunk_range chunks_under(struct cut cut, struct bounds bounds)
{
    struct bounds first = chunk_bounds(cut, (struct chunk_pos){0, 0});
    bool upright = cut.kind == CUT_SQUARES;
    struct span cx = upright ? along(bounds.x, first.x) : along(bounds.u, first.u);
    struct span cy = upright ? along(bounds.y, first.y) : along(bounds.v, first.v);
    return (struct chunk_range){{cx.min, cy.min}, {cx.max, cy.max}};
}

struct chunk_pos chunk_of_tile(struct cut cut, const struct projection *projection,
                               struct tile_pos tile)
{
    if (cut.kind == CUT_DIAMONDS)
        return (struct chunk_pos){floor_div(tile.x, cut.chunk_size),
                                  floor_div(tile.y, cut.chunk_size)};
    struct scene_pos centre = projection_centre(projection, tile);
    return (struct chunk_pos){floor_div(centre.x, SQUARE_SIDE), floor_div(centre.y, SQUARE_SIDE)};
}
