/* Finding the file that another file refers to, among those that came with it. */
#ifndef ISOBAKE_FORMATS_PATHS_H
#define ISOBAKE_FORMATS_PATHS_H

#include "base/bundle.h"

/* The file that `reference`, written in the file `referrer`, means. Backslashes and another letter
 * case resolve, and so does a bare name when the folders were lost on the way and only one file
 * fits. The error names both files. Never touches the disk. */
const struct bundle_file *bundle_resolve(const struct bundle *bundle, const char *referrer,
                                         const char *reference, struct error *err);

#endif
