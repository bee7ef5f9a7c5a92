#include "formats/tiled/document.h"

#include "formats/tiled/syntax.h"
#include "formats/tiled/tiled.h"

bool document_is_json(const struct bytes *content)
{
    size_t at = bytes_text_start(content);
    return at < content->size && content->data[at] == '{';
}

bool tiled_is_map(const struct bytes *content)
{
    if (content->size == 0)
        return false;
    return document_is_json(content) ? tmj_is_map(content) : tmx_is_map(content);
}

struct element *document_parse(const char *path, const struct bytes *content, enum document_use use,
                               size_t *budget, struct error *err)
{
    struct element *root = NULL;
    if (content->size == 0)
        fail(err, ERROR_MALFORMED, "the file is empty");
    else if (document_is_json(content))
        root = tmj_parse(content, use == TO_WRITE_BACK, budget, err);
    else
        root = tmx_parse(content, budget, err);
    if (!root)
        fail_in(err, "%.150s", path);
    return root;
}

struct bytes *document_write(const struct element *root, const struct bytes *original)
{
    return root->json ? tmj_write(root, original) : tmx_write(root);
}

bool document_visit_references(struct element *root, reference_visitor *visit, void *context,
                               struct error *err)
{
    const char *key = element_is(root, "object")                                 ? "template"
                      : element_is(root, "tileset") || element_is(root, "image") ? "source"
                                                                                 : NULL;
    if (key && element_get(root, key, NULL) && !visit(context, root, key, err))
        return false;
    for (struct element *child = root->first; child; child = child->next)
        if (!document_visit_references(child, visit, context, err))
            return false;
    return true;
}

static bool note_reference(void *context, struct element *element, const char *key,
                           struct error *err)
{
    (void)err;
    g_ptr_array_add(context, (char *)element_get(element, key, NULL));
    return true;
}

bool tiled_references(const char *path, const struct bytes *content, GPtrArray *references,
                      struct error *err)
{
    size_t budget = MAX_ELEMENT_BYTES;
    struct element *root = document_parse(path, content, TO_READ, &budget, err);
    if (!root)
        return false;
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    document_visit_references(root, note_reference, found, err);
    for (guint i = 0; i < found->len; i++)
        if (g_hash_table_add(seen, found->pdata[i]))
            g_ptr_array_add(references, g_strdup(found->pdata[i]));
    element_free(root);
    return true;
}
