/* An atlas as the JSON of docs/atlas.md. */
#ifndef ISOBAKE_FORMATS_ATLAS_JSON_H
#define ISOBAKE_FORMATS_ATLAS_JSON_H

#include "base/bytes.h"
#include "world/atlas.h"

/* `urls` has one for each sheet. */
struct bytes *atlas_json(const struct atlas *atlas, const char *const *urls);

#endif
