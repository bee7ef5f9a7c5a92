/* Small text files that people write by hand. */
#ifndef ISOBAKE_BASE_LINES_H
#define ISOBAKE_BASE_LINES_H

#include <stddef.h>

#include "base/error.h"

/* The file's lines, for g_strfreev(). Any line end will do. A byte-order mark is dropped, and a
 * no-break space, as pasted from a web page, becomes a plain one. */
char **lines_read_file(const char *path, size_t limit, struct error *err);

#endif
