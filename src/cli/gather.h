/* Collecting a map's files from disk. */
#ifndef ISOBAKE_CLI_GATHER_H
#define ISOBAKE_CLI_GATHER_H

#include <glib.h>

#include "base/bundle.h"

/* The file at `path`, first, and every file that it refers to, directly or not. Their paths in the
 * bundle are relative, and bundle_resolve() finds each of them. Appends to `disk_paths`, which may
 * be NULL, the absolute path (g_free) of each file that it read or looked for, even on failure. */
struct bundle *gather_files(const char *path, GPtrArray *disk_paths, struct error *err);

#endif
