/* Atlases, through the cache. These answer as the functions of images.h do. Any thread. */
#ifndef ISOBAKE_SERVICE_ATLASES_H
#define ISOBAKE_SERVICE_ATLASES_H

#include "cache/cache.h"
#include "service/service.h"
#include "world/atlas.h"

enum { MAX_ORDERED_TILES = 256 };

struct atlas_order {
    enum atlas_kind kind;
    const struct zone *zone; /* for ATLAS_OF_BIOME, any zone of that biome */
    bool is_past;            /* so its URLs name its revision */
    struct encoding encoding;

    /* Of ATLAS_OF_TILES. */
    bool unused; /* all that the zone's own atlas lacks, in the place of the rest here */
    int look;
    int tile_count;
    uint32_t tiles[MAX_ORDERED_TILES];
};

bool atlases_get_json(struct service *service, const struct atlas_order *order,
                      struct cache_waiter *waiter);

/* `version`, which may be NULL for any, is the one in the sheet's URL. The error is ERROR_NOT_FOUND
 * if the atlas now has another and the cache has lost that one, as no other would fit the JSON that
 * the asker holds. */
bool atlases_get_sheet(struct service *service, const struct atlas_order *order, int sheet,
                       const struct hash *version, struct cache_waiter *waiter);

#endif
