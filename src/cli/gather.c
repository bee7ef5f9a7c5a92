#include "cli/gather.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "formats/map_formats.h"
#include "formats/paths.h"
#include "formats/tiled/tiled.h"

struct gathering {
    GPtrArray *paths;    /* absolute, in the order found */
    GPtrArray *contents; /* of the first paths; the rest are still to read */
    size_t size;
    unsigned missing; /* references that lead nowhere */
    GPtrArray *disk_paths;
};

static void note(const struct gathering *gathering, const char *path)
{
    if (gathering->disk_paths)
        g_ptr_array_add(gathering->disk_paths, g_strdup(path));
}

/* The entry of `folder` with that name: as spelt, or else the only one in another letter case. */
static char *find_entry(const char *folder, const char *name)
{
    g_autofree char *found = g_canonicalize_filename(name, folder);
    if (g_file_test(found, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&found);

    g_clear_pointer(&found, g_free);
    g_autofree char *wanted = path_fold(name);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *entry; entries && (entry = g_dir_read_name(entries));) {
        g_autofree char *folded = path_fold(entry);
        if (strcmp(folded, wanted) != 0)
            continue;
        if (found)
            return NULL;
        found = g_build_filename(folder, entry, NULL);
    }
    return g_steal_pointer(&found);
}

static char *find_below(const struct gathering *gathering, const char *folder, char **names)
{
    char *path = g_strdup(folder);
    for (; path && *names; names++) {
        g_autofree char *parent = path;
        path = find_entry(parent, *names);
        if (!path) {
            g_autofree char *missing = g_build_filename(parent, *names, NULL);
            note(gathering, missing);
        }
    }
    return path;
}

/* An absolute path may be from another machine. Then the longest end of it that exists beside the
 * referrer stands in. */
static char *find_file(const struct gathering *gathering, const char *referrer,
                       const char *reference)
{
    g_autofree char *folder = g_path_get_dirname(referrer);
    g_auto(GStrv) names = path_split(reference);
    if (!path_is_absolute(reference))
        return find_below(gathering, folder, names);

    char *path = find_below(gathering, "/", names);
    for (char **end = names; !path && *end; end++)
        path = find_below(gathering, folder, end);
    return path;
}

static bool follow_references(struct gathering *gathering, const char *path,
                              const struct bytes *content, struct error *err)
{
    g_autofree char *name = g_path_get_basename(path);
    g_autoptr(GPtrArray) references = g_ptr_array_new_with_free_func(g_free);
    /* Whether a broken tileset matters is for the importer to say. */
    if (!tiled_references(name, content, references, err))
        return gathering->contents->len > 1;

    for (guint i = 0; i < references->len; i++) {
        const char *reference = references->pdata[i];
        g_autofree char *found = find_file(gathering, path, reference);
        if (!found || g_file_test(found, G_FILE_TEST_IS_DIR)) {
            gathering->missing++;
            continue;
        }
        if (g_ptr_array_find_with_equal_func(gathering->paths, found, g_str_equal, NULL))
            continue;
        note(gathering, found);
        /* Reading a pipe or a device might never end. */
        if (!g_file_test(found, G_FILE_TEST_IS_REGULAR))
            return fail(err, ERROR_INVALID, "%s refers to \"%.200s\", which is not a plain file",
                        path, reference);
        if (gathering->paths->len == MAX_UPLOAD_FILES)
            return fail(err, ERROR_TOO_LARGE, "%s brings the map past the limit of %d files", found,
                        MAX_UPLOAD_FILES);
        g_ptr_array_add(gathering->paths, g_steal_pointer(&found));
    }
    return true;
}

/* Takes over `content`, which is that of the next path, or NULL if it could not be read. */
static bool take_next(struct gathering *gathering, struct bytes *content, struct error *err)
{
    if (!content)
        return false;
    bool is_first = gathering->contents->len == 0;
    const char *path = gathering->paths->pdata[gathering->contents->len];
    g_ptr_array_add(gathering->contents, content);
    gathering->size += content->size;
    if (gathering->size > MAX_UPLOAD_BYTES)
        return fail(err, ERROR_TOO_LARGE, "%s brings the map's files past the limit of %zu MiB",
                    path, MAX_UPLOAD_BYTES / MIB);

    const struct map_format *format = map_format_of_file(path, content);
    bool is_tiled = format == &map_formats[MAP_XML] ||
                    (format == &map_formats[MAP_JSON] && (!is_first || tiled_is_map(content)));
    return !is_tiled || follow_references(gathering, path, content, err);
}

/* Paths start at the deepest folder that holds all the files, so none climbs out of the bundle. */
static struct bundle *bundle_of(const struct gathering *gathering)
{
    const char *first = gathering->paths->pdata[0];
    size_t root = strlen(first);
    for (guint i = 0; i < gathering->paths->len; i++)
        while (first[root - 1] != '/' || strncmp(first, gathering->paths->pdata[i], root) != 0)
            root--;

    struct bundle *bundle = bundle_new();
    for (guint i = 0; i < gathering->paths->len; i++)
        bundle_add(bundle, (const char *)gathering->paths->pdata[i] + root,
                   gathering->contents->pdata[i]);
    return bundle;
}

/* The user's ".." is the kernel's, which follows links; a map's ".." is Tiled's, which does not. */
static char *absolute_path(const char *path, struct error *err)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *real_folder = realpath(folder, NULL);
    if (real_folder)
        return g_canonicalize_filename(name, real_folder);
    fail(err, ERROR_NOT_FOUND, "cannot open %s: %s", path, g_strerror(errno));
    return NULL;
}

/* As if `map` were the content of the file at the absolute path `first`. */
static struct bundle *gather_from(const char *first, struct bytes *map, GPtrArray *disk_paths,
                                  unsigned *missing, struct error *err)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) contents = g_ptr_array_new_with_free_func((GDestroyNotify)bytes_release);
    struct gathering gathering = {.paths = paths, .contents = contents, .disk_paths = disk_paths};
    g_ptr_array_add(paths, g_strdup(first));
    bool going = take_next(&gathering, bytes_retain(map), err);
    while (going && contents->len < paths->len)
        going = take_next(&gathering,
                          bytes_read_file(paths->pdata[contents->len], MAX_UPLOAD_BYTES, err), err);
    *missing = gathering.missing;
    return going ? bundle_of(&gathering) : NULL;
}

/* Takes over `own`, and gives it back unless more files are found from `place`. */
static struct bundle *fuller_of(struct bundle *own, const char *first, const char *place,
                                GPtrArray *disk_paths)
{
    g_autofree char *folder = g_path_get_dirname(place);
    g_autofree char *name = g_path_get_basename(first);
    g_autofree char *moved = g_build_filename(folder, name, NULL);
    struct error ignored;
    unsigned missing;
    g_autofree char *start = absolute_path(moved, &ignored);
    struct bundle *other =
        start ? gather_from(start, own->files[0].content, disk_paths, &missing, &ignored) : NULL;
    bool is_fuller = other && other->count > own->count;
    bundle_release(is_fuller ? own : other);
    return is_fuller ? other : own;
}

struct bundle *gather_files(const char *path, const char *place, GPtrArray *disk_paths,
                            struct error *err)
{
    g_autofree char *first = absolute_path(path, err);
    if (first && disk_paths)
        g_ptr_array_add(disk_paths, g_strdup(first));
    struct bytes *map = first ? bytes_read_file(first, MAX_UPLOAD_BYTES, err) : NULL;
    if (!map)
        return NULL;
    unsigned missing;
    struct bundle *files = gather_from(first, map, disk_paths, &missing, err);
    bytes_release(map);
    return files && place && missing > 0 ? fuller_of(files, first, place, disk_paths) : files;
}
