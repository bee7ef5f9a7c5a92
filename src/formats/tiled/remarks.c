#include "formats/tiled/remarks.h"

/* A tileset whose folder was left behind has a fault for each of its tiles. */
enum { MAX_LISTED_FAULTS = 40 };

void remark(struct remarks *remarks, const char *format, ...)
{
    if (!remarks->warnings)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_ptr_array_add(remarks->warnings, g_utf8_make_valid(text, -1));
}

void forgive(struct remarks *remarks, const char *format, ...)
{
    if (++remarks->fault_count > MAX_LISTED_FAULTS)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (remarks->fault_count == 1)
        fail(&remarks->first_fault, ERROR_INVALID, "%s", text);
    remark(remarks, "%s", text);
}

bool remarks_close(struct remarks *remarks, bool strict, struct error *err)
{
    int count = remarks->fault_count;
    if (count > MAX_LISTED_FAULTS)
        remark(remarks, "the map has %d faults; the first %d are listed", count, MAX_LISTED_FAULTS);
    return !strict || count == 0 ||
           fail(err, ERROR_INVALID, "%.400s (a strict import refuses the map for %d %s)",
                remarks->first_fault.message, count, count == 1 ? "fault" : "faults");
}
