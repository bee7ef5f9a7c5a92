#include "cli/pack_folder.h"

#include <pthread.h>
#include <string.h>
#include <unistd.h>

#include "base/embedded.h"
#include "base/hash.h"
#include "cli/output_file.h"
#include "formats/json.h"
#include "http/assets.h"
#include "world/limits.h"

#define HASHED "files"
#define ZONES "zones"
#define INDEX "pack.json"
#define PAGE "index.html"
/* A page without this is the user's own. */
#define PAGE_MARK "<meta name=\"generator\" content=\"isobake\">"

struct pack_folder {
    char *path;
    json_t *earlier; /* the names of the zones that were packed here, or NULL */
    json_t *zones;   /* manifests, by name */

    pthread_mutex_t lock; /* guards the rest */
    GHashTable *stored;   /* their URLs */
    GPtrArray *made;      /* paths of the files and folders that were not there before */
    struct pack_totals totals;
};

/* NULL if it cannot be read. */
static struct bytes *read_in(const struct pack_folder *folder, const char *name)
{
    struct error ignored;
    g_autofree char *path = g_build_filename(folder->path, name, NULL);
    return bytes_read_file(path, MAX_UPLOAD_BYTES, &ignored);
}

static bool has_file(const struct pack_folder *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder->path, name, NULL);
    return access(path, F_OK) == 0;
}

static bool make_parent(struct pack_folder *folder, const char *path, struct error *err)
{
    g_autofree char *parent = g_path_get_dirname(path);
    if (g_file_test(parent, G_FILE_TEST_IS_DIR))
        return true;
    if (!make_parent(folder, parent, err))
        return false;
    if (g_mkdir_with_parents(parent, 0777) != 0)
        return fail_to_write(parent, err);
    g_ptr_array_add(folder->made, g_steal_pointer(&parent));
    return true;
}

/* Takes over `content`. A file that is right already keeps its time, which tools that sync go by.
 */
static bool put(struct pack_folder *folder, const char *name, struct bytes *content,
                struct error *err)
{
    g_autofree char *path = g_build_filename(folder->path, name, NULL);
    struct bytes *old = read_in(folder, name);
    bool is_right =
        old && old->size == content->size && memcmp(old->data, content->data, old->size) == 0;
    bool is_new = !has_file(folder, name);
    bool done =
        is_right || (make_parent(folder, path, err) && output_file_save_bytes(path, content, err));
    if (done && is_new)
        g_ptr_array_add(folder->made, g_steal_pointer(&path));
    folder->totals.files++;
    folder->totals.bytes += content->size;
    bytes_release(old);
    bytes_release(content);
    return done;
}

static bool check_nothing_is_lost(const struct pack_folder *folder, struct error *err)
{
    const char *const names[] = {INDEX, "client.js", "client.mjs", "viewer.js"};
    for (size_t i = 0; !folder->earlier && i < G_N_ELEMENTS(names); i++)
        if (has_file(folder, names[i]))
            return fail(err, ERROR_INVALID,
                        "%s is not a pack, and its %s would be overwritten; give -o a new folder",
                        folder->path, names[i]);
    return true;
}

/* A list of their names, or NULL if the folder is no pack. */
static json_t *zones_packed_in(const char *path)
{
    g_autofree char *file = g_build_filename(path, INDEX, NULL);
    json_auto_t *index = json_load_file(file, 0, NULL);
    json_t *zones = json_object_get(index, ZONES);
    return json_is_array(zones) ? json_incref(zones) : NULL;
}

bool is_pack_folder(const char *path)
{
    json_auto_t *zones = zones_packed_in(path);
    return zones != NULL;
}

struct pack_folder *pack_folder_open(const char *path, struct error *err)
{
    if (access(path, F_OK) == 0 && !g_file_test(path, G_FILE_TEST_IS_DIR)) {
        fail(err, ERROR_INVALID, "%s is a file; give -o a folder", path);
        return NULL;
    }
    struct pack_folder *folder = g_new(struct pack_folder, 1);
    *folder = (struct pack_folder){
        .path = g_strdup(path),
        .earlier = zones_packed_in(path),
        .zones = json_object(),
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .stored = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .made = g_ptr_array_new_with_free_func(g_free),
    };
    if (check_nothing_is_lost(folder, err))
        return folder;
    pack_folder_close(folder);
    return NULL;
}

static char *url_of(const char *name)
{
    return g_strconcat("../" HASHED "/", name, NULL);
}

const char *pack_folder_store(struct pack_folder *folder, struct bytes *content, const char *suffix,
                              struct error *err)
{
    if (!content)
        return NULL;
    g_autofree char *name =
        g_strconcat(hash_text(hash_of(content->data, content->size)).digits, ".", suffix, NULL);
    g_autofree char *place = g_build_filename(HASHED, name, NULL);
    g_autofree char *url = url_of(name);
    pthread_mutex_lock(&folder->lock);
    char *stored = g_hash_table_lookup(folder->stored, url);
    if (!stored && put(folder, place, bytes_retain(content), err))
        g_hash_table_add(folder->stored, stored = g_steal_pointer(&url));
    pthread_mutex_unlock(&folder->lock);
    bytes_release(content);
    return stored;
}

bool pack_folder_link(struct pack_folder *folder, json_t *manifest, const char *key,
                      struct bytes *content, struct error *err)
{
    const char *url = pack_folder_store(folder, content, "json", err);
    if (!url)
        return false;
    json_auto_t *more = json_pack("{s:{s:s}}", "files", key, url);
    json_object_update_recursive(manifest, more);
    return true;
}

void pack_folder_add_zone(struct pack_folder *folder, const char *name, json_t *manifest)
{
    json_object_set(folder->zones, name, manifest);
}

/* ---- Finishing ---- */

static char *manifest_file(const char *zone)
{
    return g_strconcat(ZONES "/", zone, ".json", NULL);
}

/* The index is sorted, so that the order of the arguments changes no byte. */
static bool put_zones(struct pack_folder *folder, struct error *err)
{
    g_autoptr(GList) names = NULL;
    for (void *at = json_object_iter(folder->zones); at;
         at = json_object_iter_next(folder->zones, at))
        names = g_list_prepend(names, (void *)json_object_iter_key(at));
    names = g_list_sort(names, (GCompareFunc)strcmp);

    json_auto_t *list = json_array();
    for (GList *name = names; name; name = name->next) {
        json_array_append_new(list, json_string(name->data));
        g_autofree char *file = manifest_file(name->data);
        json_t *manifest = json_object_get(folder->zones, name->data);
        if (!put(folder, file, json_to_bytes(json_incref(manifest)), err))
            return false;
    }
    return put(folder, INDEX, json_to_bytes(json_pack("{s:O}", ZONES, list)), err);
}

static bool has_own_page(const struct pack_folder *folder)
{
    struct bytes *page = read_in(folder, PAGE);
    bool is_own = page && !memmem(page->data, page->size, PAGE_MARK, strlen(PAGE_MARK));
    bytes_release(page);
    return is_own;
}

static bool put_programs(struct pack_folder *folder, struct error *err)
{
    static const char *const copies[][2] = {
        {"web/client.mjs", "client.mjs"},
        {"web/client.d.ts", "client.d.ts"},
        {"web/client.d.ts", "client.d.mts"},
        {"web/pack/viewer.js", "viewer.js"},
        {"web/pack/" PAGE, PAGE},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(copies); i++) {
        if (strcmp(copies[i][1], PAGE) == 0 && has_own_page(folder))
            continue;
        for (const struct embedded_file *file = embedded_files; file->name; file++)
            if (strcmp(file->name, copies[i][0]) == 0 &&
                !put(folder, copies[i][1], bytes_static(file->data, file->size), err))
                return false;
    }
    return put(folder, "client.js", assets_client_script(), err);
}

static void remove_old_zones(const struct pack_folder *folder)
{
    for (size_t i = 0; i < json_array_size(folder->earlier); i++) {
        const char *name = json_string_value(json_array_get(folder->earlier, i));
        if (!name || strchr(name, '/') || json_object_get(folder->zones, name))
            continue;
        g_autofree char *file = manifest_file(name);
        g_autofree char *path = g_build_filename(folder->path, file, NULL);
        unlink(path);
    }
}

static void remove_old_files(const struct pack_folder *folder)
{
    g_autofree char *hashed = g_build_filename(folder->path, HASHED, NULL);
    g_autoptr(GDir) names = g_dir_open(hashed, 0, NULL);
    g_autoptr(GRegex) ours = g_regex_new("^[0-9a-f]{32}\\.(json|png|webp)$", 0, 0, NULL);
    for (const char *name; names && (name = g_dir_read_name(names));) {
        g_autofree char *path = g_build_filename(hashed, name, NULL);
        g_autofree char *url = url_of(name);
        if (!g_hash_table_contains(folder->stored, url) && g_regex_match(ours, name, 0, NULL))
            unlink(path);
    }
}

bool pack_folder_finish(struct pack_folder *folder, struct pack_totals *totals, struct error *err)
{
    /* From here on, manifests may name the new files. */
    if (folder->earlier)
        g_ptr_array_set_size(folder->made, 0);
    if (!put_zones(folder, err) || !put_programs(folder, err))
        return false;
    g_ptr_array_set_size(folder->made, 0);
    if (folder->earlier) {
        remove_old_zones(folder);
        remove_old_files(folder);
    }
    *totals = folder->totals;
    return true;
}

void pack_folder_close(struct pack_folder *folder)
{
    if (!folder)
        return;
    for (guint i = folder->made->len; i > 0; i--)
        remove(folder->made->pdata[i - 1]);
    g_ptr_array_unref(folder->made);
    g_hash_table_unref(folder->stored);
    pthread_mutex_destroy(&folder->lock);
    json_decref(folder->zones);
    json_decref(folder->earlier);
    g_free(folder->path);
    g_free(folder);
}
