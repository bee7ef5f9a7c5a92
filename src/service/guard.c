#include "service/guard.h"

#include <inttypes.h>

void guard_list_add(GArray **list, int64_t revision)
{
    if (!*list)
        *list = g_array_new(FALSE, FALSE, sizeof revision);
    g_array_append_val(*list, revision);
}

void guard_clear(struct guard *guard)
{
    g_clear_pointer(&guard->one_of, g_array_unref);
    g_clear_pointer(&guard->none_of, g_array_unref);
}

static bool lists(const GArray *list, int64_t revision)
{
    for (guint i = 0; list && i < list->len; i++)
        if (g_array_index(list, int64_t, i) == revision)
            return true;
    return false;
}

bool guard_check(const struct guard *guard, const char *what, const char *name, bool exists,
                 int64_t revision, struct error *err)
{
    if (guard->one_of && !exists)
        return fail(err, ERROR_UNMET, "there is no %s \"%s\" to match", what, name);
    if (guard->one_of && !lists(guard->one_of, ANY_REVISION) && !lists(guard->one_of, revision))
        return fail(err, ERROR_UNMET,
                    "%s \"%s\" is at revision %" PRId64 ", which is not the one to match", what,
                    name, revision);
    if (exists && lists(guard->none_of, ANY_REVISION))
        return fail(err, ERROR_UNMET, "%s \"%s\" exists already", what, name);
    if (exists && lists(guard->none_of, revision))
        return fail(err, ERROR_UNMET, "%s \"%s\" is still at revision %" PRId64, what, name,
                    revision);
    if (guard->revision == ANY_REVISION || guard->revision == (exists ? revision : 0))
        return true;
    if (!exists)
        return fail(err, ERROR_CONFLICT, "if_revision is %" PRId64 ", but there is no %s \"%s\"",
                    guard->revision, what, name);
    return fail(err, ERROR_CONFLICT,
                "if_revision is %" PRId64 ", but the %s is at revision %" PRId64, guard->revision,
                what, revision);
}
