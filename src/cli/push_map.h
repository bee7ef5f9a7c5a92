/* Sending one map's files to a daemon, and telling what came of it. */
#ifndef ISOBAKE_CLI_PUSH_MAP_H
#define ISOBAKE_CLI_PUSH_MAP_H

#include "cli/map_list.h"
#include "cli/remote.h"
#include "world/import_options.h"

struct push_options {
    struct remote *remote;
    struct import_options import;
    const char *biome; /* may be NULL */
    bool merge;
    const char *prefer; /* in the daemon's word; NULL if a conflict is an error */
};

enum push_outcome { PUSH_FAILED, PUSH_CREATED, PUSH_CHANGED, PUSH_UNCHANGED, PUSH_OUTCOMES };

/* The first of `files` is the map. Prints the outcome after `label`, and any warnings; a failure is
 * left to the caller, with the kinds that remote.h describes. */
enum push_outcome push_map(const struct listed_map *map, const struct bundle *files,
                           const struct push_options *options, const char *label,
                           struct error *err);

#endif
