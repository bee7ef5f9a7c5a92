/* How a map lies in its zone. Three kinds of place meet here: those of the map's objects, the
 * pixels of Tiled's screen, and the scene's. */
#ifndef ISOBAKE_FORMATS_TILED_MAP_FRAME_H
#define ISOBAKE_FORMATS_TILED_MAP_FRAME_H

#include "formats/tiled/layers.h"
#include "world/import_options.h"
#include "world/projection.h"

struct map_frame {
    int rules;
    bool infinite;
    struct tile_rect declared; /* the map's own size */
    struct tile_rect written;  /* what its layers cover */
    struct tile_rect area;     /* the zone, in the map's tiles */
    struct projection projection;
    bool own_grid;              /* else it is scaled to the game's */
    struct point grid;          /* the size of a tile on the screen */
    struct point written_grid;  /* the same, before a staggered one is made even */
    struct point scale;         /* from the screen to the scene */
    struct point corner;        /* where the screen's (0, 0) lies in the scene */
    struct affine slant;        /* from an object's place to the screen */
    struct point before, after; /* how far the layers' offsets reach on the screen, in each way */
};

/* `layers` are those of the <map>. */
bool map_frame_read(struct map_frame *frame, const struct element *map, const GArray *layers,
                    const struct import_options *options, struct remarks *remarks,
                    struct error *err);

/* From an object's place to the screen, on an isometric grid of that size. */
struct affine isometric_slant(struct point grid, double origin);
/* From the screen to the scene. */
struct affine map_frame_to_scene(const struct map_frame *frame);
/* A layer's offset in scene pixels. The zone's layer takes it rounded. */
struct point map_frame_offset(const struct map_frame *frame, const struct flat_layer *layer);
/* The rectangle around the zone's ground, wherever the layers' offsets move that. */
struct scene_rect map_frame_cover(const struct map_frame *frame);
/* What tmxrasterizer shows of a map that has those tiles, in scene pixels. */
struct scene_rect map_frame_crop(const struct map_frame *frame, struct tile_rect tiles);
/* How far things move, on the screen and in objects' terms, if the map becomes just its area. */
void map_frame_moves(const struct map_frame *frame, struct point *on_screen, struct point *in_map);

/* Tiled rounds halves upwards. */
double nearest(double value);

#endif
