/* What each tile id is called and looks like. Its maker defines it, and from then on it never
 * changes: a zone that needs another sprite gets another art, which shares all else. Any thread. */
#ifndef ISOBAKE_WORLD_ART_H
#define ISOBAKE_WORLD_ART_H

#include "world/sprite_batch.h"

/* A cell is a tile id with Tiled's flip bits. Id 0 is void. */
#define CELL_FLIP_HORIZONTAL UINT32_C(0x80000000)
#define CELL_FLIP_VERTICAL UINT32_C(0x40000000)
#define CELL_FLIP_DIAGONAL UINT32_C(0x20000000) /* turns a hexagon by 60 degrees */
#define CELL_TURN UINT32_C(0x10000000)          /* turns one by 120, and is for hexagons alone */
#define CELL_FLIP_SHIFT 28
#define CELL_ID_MASK ((UINT32_C(1) << CELL_FLIP_SHIFT) - 1)

/* Makes sprites when a cell first needs one, so that unused tiles and flips cost nothing. Its
 * functions get the value of `context` and a defined id, on any thread. */
struct sprite_maker {
    /* Charges the batch. Frame 0 is the one that is baked. */
    struct share *(*make)(const void *context, uint32_t cell, int frame, struct sprite_batch *batch,
                          struct error *err);
    /* In milliseconds; -1 past the last frame, and for every frame of a tile that is still. */
    int (*duration)(const void *context, uint32_t id, int frame);
    struct share *context;
    struct shelf *shelf;  /* which the context holds */
    uint32_t flips;       /* the bits that a cell may have */
    struct bounds ground; /* of one tile, from its centre */
};

/* A run of ids that belong together. */
struct art_tileset {
    char *name;
    uint32_t first, count;
    int columns;      /* of its sheet; 0 if it has none */
    struct hash look; /* of its tiles' images, places and animations, whatever their ids */
};

/* ---- Making one, before anyone else has it ---- */

/* `identity` is a hash of what the art was made from. Without a maker, cells cannot be flipped. */
struct art *art_new(struct hash identity, const struct sprite_maker *maker);
/* Defines a tile of the maker's. `reach` holds its sprite in every flip. `name` may be NULL; of
 * tiles with one name, the first keeps it. */
bool art_define(struct art *art, uint32_t id, const char *name, struct bounds reach,
                struct error *err);
/* Defines a tile and takes over its sprite, even on failure. NULL draws nothing. */
bool art_define_sprite(struct art *art, uint32_t id, const char *name, struct sprite *sprite,
                       struct error *err);
void art_add_tileset(struct art *art, struct art_tileset tileset);
/* Ends the definitions, and shares them with any art of that identity on the maker's shelf. */
void art_shelve(struct art *art);
/* Takes over a prop's sprite, and gives the one to draw. */
const struct sprite *art_adopt(struct art *art, struct share *sprite);
/* Keeps what the batch holds for as long as the art. */
void art_keep(struct art *art, const struct sprite_batch *batch);

/* Both accept NULL. */
struct art *art_retain(struct art *art);
void art_release(struct art *art);

/* ---- Its tiles ---- */

bool art_has(const struct art *art, uint32_t id);
/* Whether there is such a tile, and it can be flipped that way. The error names the value. */
bool art_check(const struct art *art, uint32_t cell, struct error *err);
/* One more than the highest id. */
uint32_t art_id_limit(const struct art *art);
/* NULL if it has none. */
const char *art_name(const struct art *art, uint32_t id);
/* The id with that name, in any letter case. The error lists the names. */
bool art_find(const struct art *art, const char *name, uint32_t *id, struct error *err);
const struct art_tileset *art_tilesets(const struct art *art, size_t *count);
/* Of the tiles, whichever of them are in use. */
struct hash art_identity(const struct art *art);
/* Holds a tile's ground and every tile's sprite, from the tile's centre. */
struct bounds art_reach(const struct art *art);

/* ---- The sprites in use ---- */

/* Checks the cells, and makes `*art` one that has their sprites too. On failure it stays as it is,
 * and `*culprit` is the index of the cell at fault. */
bool art_extend(struct art **art, const uint32_t *cells, size_t count, size_t *culprit,
                struct error *err);
/* NULL if the cell draws nothing, or is not in use. */
const struct sprite *art_sprite(const struct art *art, uint32_t cell);
/* Holds every sprite that art_sprite() gives. */
struct bounds art_reach_in_use(const struct art *art);
/* The colours that sprites' `indices` refer to: 0 is transparent, the rest are opaque. Returns
 * their number. */
int art_palette(const struct art *art, const struct pixel **colours);

/* ---- Looking at any tile ---- */

/* What these give lasts while both the batch and the art do. The sprite may be 0x0. */
const struct sprite *art_still(const struct art *art, uint32_t cell, struct sprite_batch *batch,
                               struct error *err);
/* A tile that is still has one frame, of no duration. */
const struct art_frame *art_frames(const struct art *art, uint32_t cell, struct sprite_batch *batch,
                                   struct error *err);

/* ---- Its memory ---- */

struct share *art_share(const struct art *art);
/* NULL without a maker. */
struct shelf *art_shelf(const struct art *art);
/* Of an art that shares nothing: a biome's. */
size_t art_bytes(const struct art *art);

#endif
