/* A projection as manifests and atlases describe it. */
#ifndef ISOBAKE_FORMATS_PROJECTION_JSON_H
#define ISOBAKE_FORMATS_PROJECTION_JSON_H

#include <jansson.h>

#include "world/projection.h"

json_t *projection_describe(const struct projection *projection);

#endif
