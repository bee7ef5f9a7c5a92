/* The fixed limits of a zone and of its input. docs/limits.md explains them to users. */
#ifndef ISOBAKE_WORLD_LIMITS_H
#define ISOBAKE_WORLD_LIMITS_H

#define MIB ((size_t)1 << 20)

enum {
    MAX_NAME = 64, /* of a zone or a biome */
    MAX_ZONE_SIDE = 2048,
    MAX_LAYERS = 255,
    MAX_ZONE_CELLS = 1 << 24, /* over all tile layers */
    MAX_EDITS = 20000,        /* in a batch */
    MAX_EDIT_AREA = 1 << 22,  /* cells that a batch fills, counting overlaps twice */
    MAX_TILE_ID = (1 << 20) - 1,
    MAX_SPRITE_SIDE = 1024,   /* of a biome's tile, and of the pieces that props are cut into */
    MAX_TILE_ART_SIDE = 4096, /* of an imported tile, in scene pixels */
    MAX_SCENE_SIDE = 1 << 18, /* of a zone's ground, in scene pixels */
    MAX_OVERHANG = 8192,      /* scene pixels that anything may lie outside its zone */
    MAX_VIEW_SIDE = 4096,
    MAX_UPLOAD_FILES = 4096,
};

#define MAX_JSON_BYTES (2 * MIB)
#define MAX_UPLOAD_BYTES (64 * MIB)
#define MAX_ANNOTATION_BYTES (64 * MIB) /* of a map's objects, and again of its tiles' notes */
#define MAX_SPRITE_BYTES (256 * MIB)    /* all sprites of one zone or biome */

#endif
