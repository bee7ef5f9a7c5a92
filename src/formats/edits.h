/* The body of POST tiles. */
#ifndef ISOBAKE_FORMATS_EDITS_H
#define ISOBAKE_FORMATS_EDITS_H

#include <jansson.h>

#include "world/edit.h"

/* Reads {"edits": [EDIT]} or one bare EDIT, and passes over "if_revision". Whether the edits suit a
 * zone is for zone_edit(). Clear the batch afterwards, also on failure. */
bool edits_read(const json_t *document, struct edit_batch *batch, struct error *err);

#endif
