/* The first step of each route in routes.c, by the file that holds it. */
#ifndef ISOBAKE_HTTP_HANDLERS_HANDLERS_H
#define ISOBAKE_HTTP_HANDLERS_HANDLERS_H

#include "http/request.h"

step get_chunk, get_square, get_view, post_dirty;              /* chunks.c */
step get_atlas, get_atlas_image;                               /* atlas.c */
step put_zone, put_layer;                                      /* upload.c */
step get_zones, get_zone;                                      /* zones.c */
step post_tiles, post_resize, delete_zone;                     /* edits.c */
step get_tiles_raw, get_tiles_json, get_tiles_csv, get_export; /* downloads.c */
step get_objects;                                              /* objects.c */
step get_history, post_revert, post_take_back, post_publish;   /* history.c */
step get_diff, get_diff_picture;                               /* diff.c */
step get_view_picture, get_preview, get_map_tile;              /* pictures.c */
step get_palette, get_palette_tile;                            /* palette.c */
step get_biomes, get_biome, put_biome, delete_biome;           /* biomes.c */
step get_stats, get_health, get_readiness;                     /* status.c */
step get_metrics;                                              /* metrics.c */
step get_events;                                               /* ../subscribers.c */
step get_access;                                               /* ../access.c */
step get_asset;                                                /* ../assets.c */

#endif
