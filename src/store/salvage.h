/* Reads what is sound in a damaged log. */
#ifndef ISOBAKE_STORE_SALVAGE_H
#define ISOBAKE_STORE_SALVAGE_H

#include "store/records.h"

/* As records_read_all(), in another order, and without damaged records or the deltas that rest on
 * them. Adds to `losses` a line for each run of revisions that it leaves out. */
bool salvage_read(struct sql *sql, struct visitor visitor, GString *losses, struct error *err);

#endif
