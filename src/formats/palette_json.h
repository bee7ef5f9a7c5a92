/* The tiles that a zone can be painted with, as JSON. */
#ifndef ISOBAKE_FORMATS_PALETTE_JSON_H
#define ISOBAKE_FORMATS_PALETTE_JSON_H

#include "world/zone.h"

/* {tiles, tilesets}. A tile's URL is `url_start`, its code and `url_end`, which need no escaping.
 */
struct bytes *palette_json(const struct zone *zone, const char *url_start, const char *url_end);

#endif
