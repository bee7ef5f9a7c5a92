/* Lists of chunks as replies and events carry them. */
#ifndef ISOBAKE_SERVICE_CHUNK_LIST_H
#define ISOBAKE_SERVICE_CHUNK_LIST_H

#include <glib.h>

#include "formats/encoding.h"
#include "formats/members.h"
#include "world/chunks.h"

/* Of struct chunk_pos. */
GArray *chunk_list_new(void);

struct chunk_list {
    const char *key;
    const GArray *chunks;
    const struct scene_rect *viewport; /* if not NULL, each chunk gets dest_x and dest_y */
    bool names_revision;               /* in each URL */
};

/* Adds the lists to the members in `text`, and ends them. A zone may have 66,000 chunks. */
struct bytes *chunk_lists_json(GString *text, const struct chunks *chunks, struct encoding encoding,
                               const struct chunk_list *lists, size_t count);

#endif
