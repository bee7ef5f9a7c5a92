/* A diff as a few lines for a person to read. */
#ifndef ISOBAKE_FORMATS_DIFF_TEXT_H
#define ISOBAKE_FORMATS_DIFF_TEXT_H

#include "world/diff.h"

/* Places are as Tiled shows them. Empty if the two are the same. Free it with g_free. */
char *diff_text(const struct diff *diff);

#endif
