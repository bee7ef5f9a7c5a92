/* Collecting a map's files from disk. */
#ifndef ISOBAKE_CLI_GATHER_H
#define ISOBAKE_CLI_GATHER_H

#include <glib.h>

#include "base/bundle.h"

/* The file at `path`, first, and every file that it refers to, directly or not. One that is not
 * there is left out, as only the importer knows whether the map needs it. Paths in the bundle are
 * relative, and bundle_resolve() finds each of them.
 *
 * A map that lies away from its art, as an old version from git does, is read as if it lay beside
 * the file `place`, which may be NULL. Appends to `disk_paths`, which may be NULL, the absolute
 * path (g_free) of each file that it read or looked for, even on failure. */
struct bundle *gather_files(const char *path, const char *place, GPtrArray *disk_paths,
                            struct error *err);

#endif
