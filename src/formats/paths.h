/* Finding the file that another file refers to, among those that came with it. */
#ifndef ISOBAKE_FORMATS_PATHS_H
#define ISOBAKE_FORMATS_PATHS_H

#include "base/bundle.h"

/* The file that `reference`, written in the file `referrer`, means. Backslashes and another letter
 * case resolve, and so does a bare name when the folders were lost on the way and only one file
 * fits. The error names both files. Never touches the disk. */
const struct bundle_file *bundle_resolve(const struct bundle *bundle, const char *referrer,
                                         const char *reference, struct error *err);
/* Whether no file at all could be meant. */
bool bundle_lacks(const struct bundle *bundle, const char *referrer, const char *reference);

/* On Windows or on Unix. */
bool path_is_absolute(const char *path);
/* The names (g_strfreev) between slashes of either kind. ".." is left only at the start. */
char **path_split(const char *path);
/* The same text (g_free) for all names that are one to a file system that ignores letter case. */
char *path_fold(const char *name);

#endif
