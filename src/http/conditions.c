#include "http/conditions.h"

#include <string.h>

/* A revision's tag is "r7-" and a hash. It counts even if it is weak, since proxies weaken the tags
 * of what they compress. */
int64_t request_matched_revision(const struct request *request)
{
    const char *tags = request_header(request, "If-Match");
    if (!tags || strcmp(tags, "*") == 0)
        return 0;
    int64_t newest = -1;
    for (const char *at = tags; (at = strstr(at, "\"r")); at++) {
        char *end;
        int64_t revision = g_ascii_strtoll(at + 2, &end, 10);
        if (revision > 0 && *end == '-')
            newest = MAX(newest, revision);
    }
    return newest;
}
