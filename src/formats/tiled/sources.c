#include "formats/tiled/sources.h"

#include <string.h>

#include "formats/paths.h"

/* Each one searches all the files. */
enum { MAX_REFERENCES = 2 * MAX_UPLOAD_FILES, MAX_REFERENCE_LENGTH = 1024 };

struct share *sources_share(const struct sources *sources, const struct bundle_file *file)
{
    return shelf_put(
        sources->shelf, shelf_name("file", file->hash),
        share_new(bytes_retain(file->content), file->content->size, (GDestroyNotify)bytes_release));
}

static void use(struct sources *sources, const struct bundle_file *file)
{
    if (g_hash_table_contains(sources->shares, file))
        return;
    struct share *share = sources_share(sources, file);
    g_hash_table_insert(sources->shares, (void *)file, share);
    bundle_add(sources->used, file->path, share->value);
}

struct sources sources_new(const struct bundle *files, const struct bundle_file *map,
                           struct shelf *shelf)
{
    struct sources sources = {
        .files = files,
        .shelf = shelf ? shelf_retain(shelf) : shelf_new(),
        .used = bundle_new(),
        .shares = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)share_release),
        .found = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .budget = MAX_ELEMENT_BYTES,
    };
    use(&sources, map);
    return sources;
}

void sources_clear(struct sources *sources)
{
    bundle_release(sources->used);
    g_hash_table_destroy(sources->shares);
    g_hash_table_destroy(sources->found);
    shelf_release(sources->shelf);
}

void sources_add_files(const struct sources *sources, struct share *whole)
{
    for (size_t i = 0; i < sources->used->count; i++) {
        const struct bundle_file *file = &sources->used->files[i];
        share_add_part(whole, sources_share(sources, file));
        whole->bytes += sizeof *file + strlen(file->path);
    }
}

/* Leaves NULL in `*file` if it is missing. */
static bool look_for(struct sources *sources, const struct bundle_file *referrer,
                     const char *reference, const struct bundle_file **file, struct error *err)
{
    if (strlen(reference) > MAX_REFERENCE_LENGTH)
        return fail(err, ERROR_INVALID,
                    "the path \"%.80s...\" is longer than the limit of %d bytes", reference,
                    MAX_REFERENCE_LENGTH);
    g_autofree char *key = g_strdup_printf("%td %s", referrer - sources->files->files, reference);
    if (g_hash_table_lookup_extended(sources->found, key, NULL, (void **)file))
        return true;
    if (g_hash_table_size(sources->found) == MAX_REFERENCES)
        return fail(err, ERROR_INVALID, "\"%.150s\" passes the limit of %d different paths",
                    reference, MAX_REFERENCES);
    *file = bundle_resolve(sources->files, referrer->path, reference, err);
    if (*file)
        use(sources, *file);
    else if (!bundle_lacks(sources->files, referrer->path, reference))
        return false;
    g_hash_table_insert(sources->found, g_steal_pointer(&key), (void *)*file);
    return true;
}

const struct bundle_file *sources_find(struct sources *sources, const struct bundle_file *referrer,
                                       const char *reference, struct error *err)
{
    const struct bundle_file *file = NULL;
    if (look_for(sources, referrer, reference, &file, err) && !file)
        fail(err, ERROR_NOT_FOUND, "%.150s refers to \"%.200s\", which is not among the files",
             referrer->path, reference);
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
