/* The body of POST tiles. */
#ifndef ISOBAKE_FORMATS_EDITS_H
#define ISOBAKE_FORMATS_EDITS_H

#include <jansson.h>

#include "world/edit.h"

/* Reads {"edits": [EDIT], "if_revision"?} or one bare EDIT. Whether the edits suit a zone is for
 * zone_edit(). Clear the batch afterwards, also on failure. */
bool edits_read(const json_t *document, struct edit_batch *batch, struct error *err);

/* The document's optional "if_revision"; -1 without one. */
bool edits_read_condition(const json_t *document, int64_t *if_revision, struct error *err);

#endif
