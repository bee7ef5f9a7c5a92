/* What the service is made of. The parts are set at the start, and each guards itself. Only
 * this folder's .c files include it. */
#ifndef ISOBAKE_SERVICE_PARTS_H
#define ISOBAKE_SERVICE_PARTS_H

#include "base/pool.h"
#include "cache/cache.h"
#include "service/biomes.h"
#include "service/stats.h"
#include "service/zones.h"

struct service {
    struct service_options options;
    struct store *store;
    struct zones *zones;
    struct biomes *biomes;
    struct cache *cache;
    struct shelf *shelf; /* of the art that imported zones share */
    struct past *past;
    struct receipts *receipts;
    struct writer *writer;
    struct pool *bakers[ENCODING_KINDS]; /* chunks; a slow encoding holds up no other */
    struct pool *painters;               /* other pictures, which must not hold chunks up */
    struct pool *poster_painters;        /* those of many pixels */
    struct pool *packers;                /* atlases */
    struct pool *janitor;                /* folds old history */
    struct service_counters counters;
};

#endif
