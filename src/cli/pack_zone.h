/* Packing one zone, from a map on disk or from a daemon. Both give the files that the daemon's
 * routes would, with the URLs in them changed. */
#ifndef ISOBAKE_CLI_PACK_ZONE_H
#define ISOBAKE_CLI_PACK_ZONE_H

#include "cli/map_file.h"
#include "cli/map_list.h"
#include "cli/pack_folder.h"
#include "cli/remote.h"
#include "formats/encoding.h"

struct pack {
    struct pack_folder *folder;
    struct encoding encoding;
    bool with_squares;
    bool with_spare; /* the tiles that a zone does not use, for a player's own */
};

/* These append strings (g_free) to `warnings`. */
bool pack_map_file(const struct pack *pack, const struct listed_map *map,
                   const struct map_options *options, GPtrArray *warnings, struct error *err);
/* All its files are of one revision, whatever is edited meanwhile. */
bool pack_served_zone(const struct pack *pack, struct remote *remote, const char *name,
                      GPtrArray *warnings, struct error *err);

/* A zone is whole without its spare tiles, so what is wrong with those is only a warning. */
static inline bool forgive_spare(const struct error *err, GPtrArray *warnings)
{
    if (err->kind != ERROR_INVALID)
        return false;
    g_ptr_array_add(warnings, g_strdup_printf("the unused tiles are left out: %s", err->message));
    return true;
}

#endif
