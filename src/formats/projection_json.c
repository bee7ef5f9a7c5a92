#include "formats/projection_json.h"

json_t *projection_describe(const struct projection *projection)
{
    const struct projection_shape *shape = &projection->shape;
    return json_pack("{ss si si ss ss ss si s{sisi} s{sisi}}",                           //
                     "orientation", orientation_names[shape->orientation],               //
                     "tile_width", shape->tile_width, "tile_height", shape->tile_height, //
                     "render_order", projection_render_order(projection),                //
                     "stagger_axis", shape->stagger_x ? "x" : "y",                       //
                     "stagger_index", shape->stagger_even ? "even" : "odd",              //
                     "side_length", shape->side_length,                                  //
                     "step", "x", projection->step.x, "y", projection->step.y,           //
                     "origin", "x", projection->origin.x, "y", projection->origin.y);
}
