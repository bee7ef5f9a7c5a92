/* The sprite of a biome's tile: drawn or cut from a PNG, and laid over its ground. */
#ifndef ISOBAKE_FORMATS_BIOME_TILE_SPRITE_H
#define ISOBAKE_FORMATS_BIOME_TILE_SPRITE_H

#include "base/bundle.h"
#include "formats/json.h"
#include "world/sprite.h"

/* The PNGs among `files`, each decoded on first use. `referrer` is the biome file's path. Borrows
 * both. */
struct sheets *sheets_new(const struct bundle *files, const char *referrer);
void sheets_free(struct sheets *sheets);

/* `ground` may be NULL. The error's place starts at the tile. */
struct sprite *tile_sprite(const json_t *tile, const struct sprite *ground, struct sheets *sheets,
                           struct error *err);

#endif
