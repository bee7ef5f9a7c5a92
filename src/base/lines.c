#include "base/lines.h"

#include <glib.h>
#include <string.h>

#include "base/bytes.h"

char **lines_read_file(const char *path, size_t limit, struct error *err)
{
    struct bytes *content = bytes_read_file(path, limit, err);
    if (!content)
        return NULL;
    g_autoptr(GString) text = g_string_new_len((const char *)content->data, (gssize)content->size);
    bytes_release(content);
    if (strlen(text->str) != text->len) {
        fail(err, ERROR_MALFORMED, "%s:1: this is UTF-16 or binary; save it as UTF-8", path);
        return NULL;
    }
    /* One pass, in place: g_string_replace() would move the rest of the file for each match. */
    char *out = text->str;
    for (const char *in = text->str; *in;) {
        if (strncmp(in, "\ufeff", 3) == 0) {
            in += 3;
        } else if (strncmp(in, "\u00a0", 2) == 0) {
            *out++ = ' ';
            in += 2;
        } else if (strncmp(in, "\r\n", 2) == 0) {
            in++;
        } else {
            *out++ = *in++;
        }
    }
    *out = '\0';
    return g_strsplit_set(text->str, "\r\n", -1);
}
