#include "base/bundle.h"

#include <glib.h>
#include <string.h>

struct bundle *bundle_new(void)
{
    struct bundle *bundle = g_new0(struct bundle, 1);
    g_atomic_ref_count_init(&bundle->refs);
    return bundle;
}

void bundle_add(struct bundle *bundle, const char *path, struct bytes *content)
{
    struct bundle_file file = {g_strdup(path), bytes_retain(content),
                               hash_of(content->data, content->size)};
    bundle->files = g_renew(struct bundle_file, bundle->files, bundle->count + 1);
    bundle->files[bundle->count++] = file;
    bundle->size += content->size;
    bundle->hash = hash_mix(hash_mix(bundle->hash, hash_of(path, strlen(path))), file.hash);
}

struct bundle *bundle_retain(struct bundle *bundle)
{
    if (bundle)
        g_atomic_ref_count_inc(&bundle->refs);
    return bundle;
}

void bundle_release(struct bundle *bundle)
{
    if (!bundle || !g_atomic_ref_count_dec(&bundle->refs))
        return;
    for (size_t i = 0; i < bundle->count; i++) {
        g_free(bundle->files[i].path);
        bytes_release(bundle->files[i].content);
    }
    g_free(bundle->files);
    g_free(bundle);
}
