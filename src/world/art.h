/* What each tile id is called and looks like. Define the tiles, then share it: from then on it only
 * gains sprites, and every function is for any thread. */
#ifndef ISOBAKE_WORLD_ART_H
#define ISOBAKE_WORLD_ART_H

#include "base/error.h"
#include "world/sprite_batch.h"

/* A cell is a tile id with Tiled's flip bits. Id 0 is void. */
#define CELL_FLIP_HORIZONTAL UINT32_C(0x80000000)
#define CELL_FLIP_VERTICAL UINT32_C(0x40000000)
#define CELL_FLIP_DIAGONAL UINT32_C(0x20000000)
#define CELL_FLIP_SHIFT 29
#define CELL_ID_MASK ((UINT32_C(1) << CELL_FLIP_SHIFT) - 1)

/* Makes sprites when a cell first needs one, so that unused tiles and flips cost nothing. */
struct sprite_maker {
    /* `cell` has a defined id. May run on several threads at once. */
    struct sprite *(*make)(void *context, uint32_t cell, struct error *err);
    void (*free)(void *context);
    void *context;
    size_t bytes; /* that the context holds */
};

/* `identity` is a hash of what the art was made from. Without a maker, cells cannot be flipped. */
struct art *art_new(struct hash identity, const struct sprite_maker *maker);
/* Both accept NULL. */
struct art *art_retain(struct art *art);
void art_release(struct art *art);

/* Defines a tile of the maker's. `reach` holds its sprite in every flip. `name` may be NULL; of
 * tiles with one name, the first keeps it. */
bool art_define(struct art *art, uint32_t id, const char *name, struct bounds reach,
                struct error *err);
/* Defines a tile and takes over its sprite, even on failure. NULL draws nothing. */
bool art_define_sprite(struct art *art, uint32_t id, const char *name, struct sprite *sprite,
                       struct error *err);
/* Takes over a sprite that belongs to no tile, even on failure: a prop's. */
bool art_adopt(struct art *art, struct sprite *sprite, struct error *err);

/* Whether there is such a tile, and it can be flipped that way. The error names the value. */
bool art_check(const struct art *art, uint32_t cell, struct error *err);
/* Checks a cell that a zone is to hold, and makes its sprite if need be. */
bool art_prepare(struct art *art, uint32_t cell, struct error *err);
/* The same for all or none. On failure, `*culprit` is the index of the cell at fault. */
bool art_prepare_all(struct art *art, const uint32_t *cells, size_t count, size_t *culprit,
                     struct error *err);
/* The same for a cell that is only looked at. Such sprites have a limit of their own, so that
 * reading never takes the room that a write needs. */
bool art_show(struct art *art, uint32_t cell, struct error *err);
/* Makes `*art` one that has these cells' sprites too, or fails with the index of the cell at fault.
 */
bool art_extend(struct art **art, const uint32_t *cells, size_t count, size_t *culprit,
                struct error *err);
/* What a cell looks like, whether or not it is in use. Both last as long as the batch and the art.
 */
const struct sprite *art_still(const struct art *art, uint32_t cell, struct sprite_batch *batch,
                               struct error *err);
const struct art_frame *art_frames(const struct art *art, uint32_t cell, struct sprite_batch *batch,
                                   struct error *err);

/* A run of ids that belong together. */
struct art_tileset {
    char *name;
    uint32_t first, count;
    int columns;      /* of its sheet; 0 if it has none */
    struct hash look; /* of its tiles' images, places and animations, whatever their ids */
};

const struct art_tileset *art_tilesets(const struct art *art, size_t *count);

/* The sprite of a prepared or shown cell; NULL if it draws nothing or is unknown. */
const struct sprite *art_sprite(const struct art *art, uint32_t cell);

bool art_has(const struct art *art, uint32_t id);
/* One more than the highest id. */
uint32_t art_id_limit(const struct art *art);
/* NULL if it has none. */
const char *art_name(const struct art *art, uint32_t id);
/* The id with that name, in any letter case. The error lists the names. */
bool art_find(const struct art *art, const char *name, uint32_t *id, struct error *err);

struct hash art_identity(const struct art *art);
/* Holds the flat diamond and every tile's sprite, from the tile's centre. */
struct bounds art_reach(const struct art *art);
size_t art_bytes(const struct art *art);
/* The colours that sprites' `indices` refer to: 0 is transparent, the rest are opaque. The palette
 * only grows, so it covers every sprite that was looked up before the call. Returns its length. */
int art_palette(const struct art *art, const struct pixel **colours);

#endif
