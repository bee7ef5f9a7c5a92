/* The conditions that a write sets on the zone or biome that it is for. */
#ifndef ISOBAKE_SERVICE_GUARD_H
#define ISOBAKE_SERVICE_GUARD_H

#include <glib.h>

#include "base/error.h"

enum { ANY_REVISION = -1 };

struct guard {
    int64_t revision; /* or ANY_REVISION. What does not exist is at 0 */
    /* Of int64_t, among which ANY_REVISION stands for all; NULL for no condition. */
    GArray *one_of, *none_of;
};

/* Appends to one of those lists, making it if need be. */
void guard_list_add(GArray **list, int64_t revision);
void guard_clear(struct guard *guard);

/* `what` is "zone" or "biome". A wrong `revision` is an ERROR_CONFLICT, and a wrong list an
 * ERROR_UNMET. */
bool guard_check(const struct guard *guard, const char *what, const char *name, bool exists,
                 int64_t revision, struct error *err);

#endif
