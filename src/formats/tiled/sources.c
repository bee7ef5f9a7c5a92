#include "formats/tiled/sources.h"

#include <string.h>

#include "formats/paths.h"

/* Each one searches all the files. */
enum { MAX_REFERENCES = 2 * MAX_UPLOAD_FILES, MAX_REFERENCE_LENGTH = 1024 };

static void use(struct sources *sources, const struct bundle_file *file)
{
    if (g_hash_table_add(sources->is_used, (void *)file))
        bundle_add(sources->used, file->path, file->content);
}

struct sources sources_new(const struct bundle *files, const struct bundle_file *map)
{
    struct sources sources = {
        .files = files,
        .used = bundle_new(),
        .found = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .is_used = g_hash_table_new(NULL, NULL),
        .budget = MAX_ELEMENT_BYTES,
    };
    use(&sources, map);
    return sources;
}

void sources_clear(struct sources *sources)
{
    bundle_release(sources->used);
    g_hash_table_destroy(sources->found);
    g_hash_table_destroy(sources->is_used);
}

const struct bundle_file *sources_find(struct sources *sources, const struct bundle_file *referrer,
                                       const char *reference, struct error *err)
{
    if (strlen(reference) > MAX_REFERENCE_LENGTH) {
        fail(err, ERROR_INVALID, "the path \"%.80s...\" is longer than the limit of %d bytes",
             reference, MAX_REFERENCE_LENGTH);
        return NULL;
    }
    g_autofree char *key = g_strdup_printf("%td %s", referrer - sources->files->files, reference);
    const struct bundle_file *file = g_hash_table_lookup(sources->found, key);
    if (file)
        return file;
    if (g_hash_table_size(sources->found) == MAX_REFERENCES) {
        fail(err, ERROR_INVALID, "\"%.150s\" passes the limit of %d different paths", reference,
             MAX_REFERENCES);
        return NULL;
    }
    file = bundle_resolve(sources->files, referrer->path, reference, err);
    if (!file)
        return NULL;
    g_hash_table_insert(sources->found, g_steal_pointer(&key), (void *)file);
    use(sources, file);
    return file;
}

struct element *sources_parse(struct sources *sources, const struct bundle_file *file,
                              const char *kind, struct error *err)
{
    struct element *root =
        document_parse(file->path, file->content, TO_READ, &sources->budget, err);
    if (!root || element_is(root, kind))
        return root;
    fail(err, ERROR_UNSUPPORTED, "%.150s is not a Tiled %s: it holds a \"%.40s\"", file->path, kind,
         root->name);
    element_free(root);
    return NULL;
}
