/* Any rectangle of the scene, at any scale: views, previews and zoom tiles. */
#ifndef ISOBAKE_RENDER_PICTURE_H
#define ISOBAKE_RENDER_PICTURE_H

#include "world/chunks.h"

enum { MAP_TILE_SIZE = 256, MAX_PICTURE_PIXELS = 1 << 26 };

struct picture {
    struct scene_rect scene;
    int width, height; /* of the file */
    struct layer_set layers;
    bool grid; /* draw the borders between the chunks of `cut` */
    struct cut cut;
    bool objects; /* draw the outlines of visible shapes */
};

struct preview_options {
    double scale;            /* 0 if not given */
    int width;               /* 0 if not given; with neither, full size */
    struct tile_rect region; /* 0x0 for the whole zone */
    struct scene_rect crop;  /* in place of the region and its overhang; 0x0 for none */
    struct layer_set layers;
    int64_t max_pixels;
    int max_side; /* 0 for no limit */
};

/* Fails on a region outside the zone, or on too large a picture, naming the scale that would fit.
 */
bool picture_of_preview(const struct zone *zone, const struct preview_options *options,
                        struct picture *picture, struct error *err);

/* At zoom 0 one tile holds the whole zone; at `max_zoom` a pixel is a scene pixel. Edits do not
 * move it. */
struct map_layout {
    struct scene_pos corner; /* of tile (0, 0) at every zoom */
    int max_zoom;
};

struct map_layout map_layout(const struct zone *zone);
/* With the visible layers. ERROR_NOT_FOUND outside the layout. */
bool picture_of_map_tile(const struct zone *zone, int zoom, int x, int y, struct picture *picture,
                         struct error *err);

/* Changes whenever the picture's pixels do. `chunks` is any cut of the zone. Quick, and draws
 * nothing. */
struct hash picture_version(const struct chunks *chunks, const struct picture *picture);

#endif
