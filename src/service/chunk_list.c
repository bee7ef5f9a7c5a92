#include "service/chunk_list.h"

#include "base/decimal.h"

GArray *chunk_list_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(struct chunk_pos));
}

/* A zone's name needs no escaping, in JSON or in a URL. */
static void append_chunk(GString *text, const struct chunks *chunks, struct encoding encoding,
                         struct chunk_pos chunk, const struct chunk_list *list)
{
    const struct scene_rect *viewport = list->viewport;
    static const char *const folders[CUT_KINDS] = {"/chunks/", "/squares/"};
    struct hash_text version = hash_text(encoding_version(encoding, chunks_version(chunks, chunk)));
    char item[MAX_NAME + 2 * sizeof version + 7 * MAX_DECIMAL + 128];
    char *end = put_decimal(item, "{\"cx\":", chunk.cx);
    end = put_decimal(end, ",\"cy\":", chunk.cy);
    end = stpcpy(stpcpy(end, ",\"version\":\""), version.digits);
    end = stpcpy(stpcpy(end, "\",\"url\":\"/v1/zones/"), chunks->zone->name);
    end = put_decimal(end, folders[chunks->cut.kind], chunk.cx);
    end = put_decimal(end, "/", chunk.cy);
    end = stpcpy(stpcpy(end, "."), encodings[encoding.kind].name);
    end = stpcpy(stpcpy(end, "?v="), version.digits);
    if (list->names_revision)
        end = put_decimal(end, "&revision=", chunks->zone->revision);
    *end++ = '"';
    if (viewport) {
        struct scene_rect rect = chunk_rect(chunks->cut, chunk);
        end = put_decimal(end, ",\"dest_x\":", rect.left - viewport->left);
        end = put_decimal(end, ",\"dest_y\":", rect.top - viewport->top);
    }
    *end++ = '}';
    g_string_append_len(text, item, end - item);
}

struct bytes *chunk_lists_json(GString *text, const struct chunks *chunks, struct encoding encoding,
                               const struct chunk_list *lists, size_t count)
{
    for (const struct chunk_list *list = lists; list < lists + count; list++) {
        members_add_key(text, list->key);
        g_string_append_c(text, '[');
        for (guint i = 0; i < list->chunks->len; i++) {
            if (i > 0)
                g_string_append_c(text, ',');
            append_chunk(text, chunks, encoding, g_array_index(list->chunks, struct chunk_pos, i),
                         list);
        }
        g_string_append_c(text, ']');
    }
    return members_end(text);
}
