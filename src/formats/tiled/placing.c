#include "formats/tiled/placing.h"

#include <math.h>

static bool is_hexagonal(const struct map_frame *frame)
{
    return frame->projection.shape.orientation == ORIENTATION_HEXAGONAL;
}

uint32_t flips_of(const struct map_frame *frame)
{
    return ~CELL_ID_MASK & ~(is_hexagonal(frame) ? 0 : CELL_TURN);
}

struct affine tile_in_box(const struct map_frame *frame, const struct tileset_tile *shown,
                          uint32_t cell, struct point box)
{
    const struct tileset *tileset = shown->tileset;
    struct point scale = {box.x / shown->part.width, box.y / shown->part.height};
    if (tileset->keeps_aspect)
        scale.x = scale.y = MIN(scale.x, scale.y);
    struct point centre = {box.x / 2 + tileset->offset.x * scale.x,
                           box.y / 2 + tileset->offset.y * scale.y};

    struct affine placing =
        affine_then(affine_move(-shown->part.width / 2.0, -shown->part.height / 2.0),
                    affine_scale(scale.x, scale.y));
    if (cell & CELL_FLIP_DIAGONAL && !is_hexagonal(frame)) {
        placing = affine_then(placing, (struct affine){{0, 1}, {1, 0}, {0, 0}});
        /* The transposed box keeps its bottom left corner. */
        centre.x += (box.y - box.x) / 2;
        centre.y += (box.y - box.x) / 2;
    }
    placing = affine_then(placing, affine_scale(cell & CELL_FLIP_HORIZONTAL ? -1 : 1,
                                                cell & CELL_FLIP_VERTICAL ? -1 : 1));
    if (is_hexagonal(frame))
        placing = affine_then(placing, affine_turn((cell & CELL_FLIP_DIAGONAL ? 60 : 0) +
                                                   (cell & CELL_TURN ? 120 : 0)));
    return affine_then(placing, affine_move(centre.x, centre.y));
}

/* It stands on the bottom left corner of the tile's box. */
struct affine tile_on_grid(const struct map_frame *frame, const struct tileset_tile *tile,
                           const struct tileset_tile *shown, uint32_t cell)
{
    struct point grid = frame->grid, centre = {grid.x / 2, grid.y / 2};
    if (frame->own_grid)
        centre = (struct point){floor(centre.x), floor(centre.y)};
    struct point box =
        tile->tileset->fills_grid ? grid : (struct point){tile->part.width, tile->part.height};
    struct affine placing = affine_then(tile_in_box(frame, shown, cell, box),
                                        affine_move(-centre.x, grid.y - centre.y - box.y));
    return affine_then(placing, affine_scale(frame->scale.x, frame->scale.y));
}

bool stamp_of_cell(const struct map_frame *frame, const struct tileset_tile *tile,
                   const struct tileset_tile *shown, uint32_t cell, struct stamp *stamp,
                   struct error *err)
{
    struct point grid = frame->grid, scale = frame->scale;
    struct resampling how = {.placing = tile_on_grid(frame, tile, shown, cell)};
    if (frame->own_grid) {
        how.filter = affine_keeps_pixels(how.placing)                           ? FILTER_NEAREST
                     : tile->tileset->fills_grid && affine_shrinks(how.placing) ? FILTER_MEAN
                                                                                : FILTER_TILED;
    } else if (!affine_keeps_pixels(how.placing)) {
        how.filter = frame->rules == FIRST_IMPORT_RULES ? FILTER_SOLID : FILTER_GROUND;
        /* On a grid of odd size, art is drawn to fit rows that Tiled shifts by half a pixel. */
        how.slack =
            (struct point){fmod(grid.x, 2) * scale.x * 0.26, fmod(grid.y, 2) * scale.y * 0.26};
    } else {
        how.filter = FILTER_NEAREST;
    }
    *stamp = (struct stamp){shown->image, shown->part, how, .opacity = UINT8_MAX};
    if (!stamp_frame(stamp, err))
        return false;
    return MAX(stamp->window.width, stamp->window.height) <= MAX_TILE_ART_SIDE ||
           fail(err, ERROR_INVALID, "its art in %s is %dx%d%s; the limit is %d px a side",
                shown->image->name, stamp->window.width, stamp->window.height,
                frame->own_grid ? "" : " on a 64x32 grid", MAX_TILE_ART_SIDE);
}
