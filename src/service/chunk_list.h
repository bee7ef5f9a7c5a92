/* Lists of chunks as replies and events carry them. */
#ifndef ISOBAKE_SERVICE_CHUNK_LIST_H
#define ISOBAKE_SERVICE_CHUNK_LIST_H

#include <glib.h>
#include <jansson.h>

#include "formats/encoding.h"
#include "world/chunks.h"

/* Of struct chunk_pos. */
GArray *chunk_list_new(void);

struct chunk_list {
    const char *key;
    const GArray *chunks;
    const struct scene_rect *viewport; /* if not NULL, each chunk gets dest_x and dest_y */
    bool names_revision;               /* in each URL */
};

/* The text of `object`, which it takes over, with the lists added. A zone may have 66,000 chunks,
 * so they are written straight to text. */
struct bytes *chunk_lists_json(json_t *object, const struct chunks *chunks,
                               struct encoding encoding, const struct chunk_list *lists,
                               size_t count);

#endif
