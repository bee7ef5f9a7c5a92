/* What readers are told of zones: the list of them, and each one's manifest. Any thread, but a long
 * one is too slow for the event loop. */
#ifndef ISOBAKE_SERVICE_LISTINGS_H
#define ISOBAKE_SERVICE_LISTINGS_H

#include <jansson.h>

#include "service/service.h"

/* With both texts NULL and no limit, it is all the zones, without `total`, `next` and their
 * lineage. */
struct zone_search {
    const char *part;  /* of the name, in any letter case */
    const char *after; /* a name */
    int64_t limit;     /* 0 for none */
};

struct bytes *zone_list_json(struct service *service, struct zone_search search);

/* Takes over `extra`, an object whose members it adds. That and `dirty` may be NULL. */
struct bytes *manifest_json(struct edition *edition, struct listing listing, json_t *extra,
                            const GArray *dirty);

#endif
