#include "service/chunk_list.h"

#include <inttypes.h>

#include "formats/json.h"

GArray *chunk_list_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(struct chunk_pos));
}

/* A zone's name needs no escaping, in JSON or in a URL. */
static void append_chunk(GString *text, const struct chunks *chunks, struct encoding encoding,
                         struct chunk_pos chunk, const struct chunk_list *list)
{
    const struct scene_rect *viewport = list->viewport;
    static const char *const folders[CUT_KINDS] = {"chunks", "squares"};
    struct hash_text version = hash_text(encoding_version(encoding, chunks_version(chunks, chunk)));
    g_string_append_printf(
        text, "{\"cx\":%d,\"cy\":%d,\"version\":\"%s\",\"url\":\"/v1/zones/%s/%s/%d/%d.%s?v=%s",
        chunk.cx, chunk.cy, version.digits, chunks->zone->name, folders[chunks->cut.kind], chunk.cx,
        chunk.cy, encodings[encoding.kind].name, version.digits);
    if (list->names_revision)
        g_string_append_printf(text, "&revision=%" PRId64, chunks->zone->revision);
    g_string_append_c(text, '"');
    if (viewport) {
        struct scene_rect rect = chunk_rect(chunks->cut, chunk);
        g_string_append_printf(text, ",\"dest_x\":%d,\"dest_y\":%d", rect.left - viewport->left,
                               rect.top - viewport->top);
    }
    g_string_append_c(text, '}');
}

struct bytes *chunk_lists_json(json_t *object, const struct chunks *chunks,
                               struct encoding encoding, const struct chunk_list *lists,
                               size_t count)
{
    struct bytes *head = json_to_bytes(object);
    GString *text = g_string_new_len((const char *)head->data, (gssize)head->size - 1);
    bytes_release(head);
    for (const struct chunk_list *list = lists; list < lists + count; list++) {
        g_string_append_printf(text, "%s\"%s\":[", text->len > 1 ? "," : "", list->key);
        for (guint i = 0; i < list->chunks->len; i++) {
            if (i > 0)
                g_string_append_c(text, ',');
            append_chunk(text, chunks, encoding, g_array_index(list->chunks, struct chunk_pos, i),
                         list);
        }
        g_string_append_c(text, ']');
    }
    g_string_append_c(text, '}');
    return bytes_take_string(text);
}
