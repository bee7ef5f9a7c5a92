#include "base/error.h"

#include <glib.h>
#include <stdarg.h>

bool fail(struct error *err, enum error_kind kind, const char *format, ...)
{
    /* Formatted aside, since an argument may be the old message. */
    struct error fresh = {.kind = kind};
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
    va_end(arguments);
    *err = fresh;
    return false;
}

bool fail_in(struct error *err, const char *format, ...)
{
    char place[sizeof err->message / 2];
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(place, sizeof place, format, arguments);
    va_end(arguments);
    return fail(err, err->kind, "%s: %s", place, err->message);
}
