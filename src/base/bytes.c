#include "base/bytes.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

struct bytes *bytes_static(const void *data, size_t size)
{
    struct bytes *bytes = g_new(struct bytes, 1); /* calloc() passes by the thread's cache */
    *bytes = (struct bytes){.data = data ? data : (const void *)"", .size = size};
    g_atomic_ref_count_init(&bytes->refs);
    return bytes;
}

struct bytes *bytes_take(void *data, size_t size)
{
    struct bytes *bytes = bytes_static(data, size);
    bytes->allocation = data;
    return bytes;
}

struct bytes *bytes_take_string(GString *text)
{
    size_t size = text->len;
    return bytes_take(g_realloc(g_string_free(text, FALSE), size), size);
}

struct bytes *bytes_take_array(GByteArray *array)
{
    size_t size = array->len;
    return bytes_take(g_realloc(g_byte_array_free(array, FALSE), size), size);
}

struct bytes *bytes_copy(const void *data, size_t size)
{
    return bytes_take(g_memdup2(data, size), size);
}

struct bytes *bytes_read_file(const char *path, size_t limit, struct error *err)
{
    FILE *file = fopen(path, "rbe");
    if (!file) {
        fail(err, errno == ENOENT ? ERROR_NOT_FOUND : ERROR_SYSTEM, "cannot open %s: %s", path,
             g_strerror(errno));
        return NULL;
    }

    /* Read to the end, not by its size: it may be a pipe, or still growing. */
    GString *content = g_string_new(NULL);
    char buffer[16384];
    while (content->len <= limit && !feof(file) && !ferror(file))
        g_string_append_len(content, buffer, (gssize)fread(buffer, 1, sizeof buffer, file));

    struct bytes *bytes = NULL;
    if (ferror(file))
        fail(err, ERROR_SYSTEM, "cannot read %s: %s", path, g_strerror(errno));
    else if (content->len > limit)
        fail(err, ERROR_TOO_LARGE, "%s is larger than the limit of %zu bytes", path, limit);
    else
        bytes = bytes_take(content->str, content->len);
    g_string_free(content, bytes == NULL);
    (void)fclose(file);
    return bytes;
}

size_t byte_order_mark_size(const void *text, size_t size)
{
    return size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}

size_t bytes_text_start(const struct bytes *content)
{
    size_t at = byte_order_mark_size(content->data, content->size);
    while (at < content->size && g_ascii_isspace(content->data[at]))
        at++;
    return at;
}

struct bytes *bytes_retain(struct bytes *bytes)
{
    if (bytes)
        g_atomic_ref_count_inc(&bytes->refs);
    return bytes;
}

void bytes_release(struct bytes *bytes)
{
    if (!bytes || !g_atomic_ref_count_dec(&bytes->refs))
        return;
    g_free(bytes->allocation);
    g_free(bytes);
}
