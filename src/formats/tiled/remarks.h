/* What an import has to say about a map that it accepts. */
#ifndef ISOBAKE_FORMATS_TILED_REMARKS_H
#define ISOBAKE_FORMATS_TILED_REMARKS_H

#include <glib.h>

#include "base/error.h"

struct remarks {
    GPtrArray *warnings; /* of strings; may be NULL */
    int fault_count;
    struct error first_fault;
};

/* Something that is sound, but is not drawn as Tiled's editor draws it. */
G_GNUC_PRINTF(2, 3) void remark(struct remarks *remarks, const char *format, ...);
/* Something wrong with the map, which Tiled forgives. */
G_GNUC_PRINTF(2, 3) void forgive(struct remarks *remarks, const char *format, ...);

/* The last call. If `strict`, it fails with the first fault. */
bool remarks_close(struct remarks *remarks, bool strict, struct error *err);

#endif
