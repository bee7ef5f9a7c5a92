/* GMime reads the headers, whose grammar is where senders differ. Its parser of whole messages is
 * not used, as it builds every part and header before any can be counted. */
#include "http/multipart.h"

#include <gmime/gmime.h>
#include <pthread.h>
#include <string.h>

#include "world/limits.h"

enum { MAX_HEAD_BYTES = 16 << 10, MAX_PATH_BYTES = 1024 };

#define DISPOSITION "Content-Disposition:"

/* Guards GMime, which does not promise to be safe for threads. */
static pthread_mutex_t gmime_lock = PTHREAD_MUTEX_INITIALIZER;

/* A parameter (g_free) of a header's value, such as `form-data; name=map`. NULL if there is none,
 * or it is empty. */
static char *parameter_of(const char *value, const char *name)
{
    static pthread_once_t started = PTHREAD_ONCE_INIT;
    pthread_once(&started, g_mime_init);
    const char *list = strchr(value, ';');
    pthread_mutex_lock(&gmime_lock);
    GMimeParamList *parameters = g_mime_param_list_parse(NULL, list ? list + 1 : "");
    GMimeParam *parameter = g_mime_param_list_get_parameter(parameters, name);
    const char *text = parameter ? g_mime_param_get_value(parameter) : NULL;
    char *copy = text && *text ? g_strdup(text) : NULL;
    g_object_unref(parameters);
    pthread_mutex_unlock(&gmime_lock);
    return copy;
}

static char *name_in(const char *disposition)
{
    /* Browsers send a backslash as it is, where MIME would take it for an escape. */
    g_autoptr(GString) value = g_string_new(disposition);
    g_string_replace(value, "\\", "\\\\", 0);
    g_string_replace(value, "\\\\\"", "\\\"", 0);
    char *name = parameter_of(value->str, "filename");
    return name ? name : parameter_of(value->str, "name");
}

static char *name_of_part(const char *head, struct error *err)
{
    const char *header = strcasestr(head, "\n" DISPOSITION);
    g_autofree char *line = header ? g_strndup(header + 1, strcspn(header + 1, "\r\n")) : NULL;
    g_autofree char *name = line ? name_in(line) : NULL;
    if (!name)
        fail(err, ERROR_MALFORMED, "a part of the multipart body has no name or filename");
    else if (strlen(name) > MAX_PATH_BYTES || !g_utf8_validate(line, -1, NULL))
        fail(err, ERROR_INVALID,
             "a file is called \"%.80s\"; a name must be UTF-8, of at most %d bytes", name,
             MAX_PATH_BYTES);
    else
        return g_steal_pointer(&name);
    return NULL;
}

struct part {
    char *name;
    bool name_is_exact; /* it came as filename*, whose escapes leave no doubt */
    const uint8_t *data;
    size_t size;
};

static void clear_part(void *part)
{
    g_free(((struct part *)part)->name);
}

static const uint8_t *find(const uint8_t *from, const uint8_t *end, const char *text)
{
    return memmem(from, (size_t)(end - from), text, strlen(text));
}

static bool starts_with(const uint8_t *from, const uint8_t *end, const char *text)
{
    return (size_t)(end - from) >= strlen(text) && memcmp(from, text, strlen(text)) == 0;
}

static bool refuse_broken(const GArray *parts, struct error *err)
{
    return fail(err, ERROR_MALFORMED, "the multipart body is broken or cut short, after %u parts",
                parts->len);
}

/* `start` is just past a delimiter. */
static bool add_part(GArray *parts, const uint8_t *start, const uint8_t *end, struct error *err)
{
    if (parts->len == MAX_UPLOAD_FILES)
        return fail(err, ERROR_INVALID, "the upload has too many files; the limit is %d",
                    MAX_UPLOAD_FILES);
    /* An empty part may share its blank line's end with the next delimiter. */
    const uint8_t *gap = find(start, start + MIN(end + 2 - start, MAX_HEAD_BYTES), "\r\n\r\n");
    if (!gap)
        return refuse_broken(parts, err);
    g_autofree char *head = g_strndup((const char *)start, (size_t)(gap - start));
    const uint8_t *data = MIN(gap + 4, end);
    struct part part = {name_of_part(head, err), strcasestr(head, "filename*") != NULL, data,
                        (size_t)(end - data)};
    g_array_append_val(parts, part);
    return part.name != NULL;
}

static bool split(const struct bytes *body, const char *delimiter, GArray *parts, struct error *err)
{
    const uint8_t *end = body->data + body->size;
    /* The first needs no line end before it. */
    const uint8_t *at = find(body->data, end, delimiter + 2);
    if (!at)
        return refuse_broken(parts, err);
    for (at += strlen(delimiter + 2); !starts_with(at, end, "--");) {
        const uint8_t *next = find(at, end, delimiter);
        if (!next)
            return refuse_broken(parts, err);
        if (!add_part(parts, at, next, err))
            return false;
        at = next + strlen(delimiter);
    }
    return parts->len > 0 || fail(err, ERROR_MALFORMED, "the multipart body has no files");
}

/* Browsers and libcurl send a quote in a name as %22, and %22 as it is. Which was meant shows only
 * in how the maps and tilesets spell the files that they refer to. */
static bool spells_out_escapes(const GArray *parts)
{
    for (guint i = 0; i < parts->len; i++) {
        const struct part *part = &g_array_index(parts, struct part, i);
        if (!memchr(part->data, '\0', part->size) &&
            find(part->data, part->data + part->size, "%22"))
            return true;
    }
    return false;
}

bool multipart_read(const char *content_type, const struct bytes *body, struct bundle *files,
                    struct error *err)
{
    g_autofree char *boundary = parameter_of(content_type, "boundary");
    if (!boundary)
        return fail(err, ERROR_MALFORMED, "a multipart Content-Type needs its boundary=");
    g_autofree char *delimiter = g_strconcat("\r\n--", boundary, NULL);
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(struct part));
    g_array_set_clear_func(parts, clear_part);
    if (!split(body, delimiter, parts, err))
        return false;

    bool literal = spells_out_escapes(parts);
    for (guint i = 0; i < parts->len; i++) {
        const struct part *part = &g_array_index(parts, struct part, i);
        g_autoptr(GString) path = g_string_new(part->name);
        if (!literal && !part->name_is_exact)
            g_string_replace(path, "%22", "\"", 0);
        struct bytes *content = bytes_copy(part->data, part->size);
        bundle_add(files, path->str, content);
        bytes_release(content);
    }
    return true;
}
