#include "cli/map_list.h"

#include <stdint.h>
#include <string.h>

#include "cli/pack_folder.h"
#include "formats/json.h"
#include "formats/tiled/tiled.h"
#include "world/zone.h"

static void free_map(void *data)
{
    struct listed_map *map = data;
    g_free(map->path);
    g_free(map->absolute);
    g_free(map->zone);
    g_free(map);
}

GPtrArray *map_list_new(void)
{
    return g_ptr_array_new_with_free_func(free_map);
}

static char *zone_named_after(const char *path)
{
    g_autofree char *name = g_filename_display_name(path);
    char *suffix = strrchr(name, '.');
    if (suffix && !strchr(suffix, '/'))
        *suffix = '\0';
    g_autofree char *ascii = g_str_to_ascii(name, "C");
    GString *zone = g_string_new(NULL);
    bool after_gap = false;
    for (const char *next = ascii; *next; next++) {
        bool fits = g_ascii_isalnum(*next) || (zone->len > 0 && strchr("_-.", *next));
        if (fits)
            g_string_append_printf(zone, "%s%c", after_gap ? "-" : "", *next);
        after_gap = !fits && zone->len > 0;
    }
    return g_string_free(zone, false);
}

void map_list_add(GPtrArray *maps, const char *path, const char *zone)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    for (guint i = 0; i < maps->len; i++)
        if (strcmp(((struct listed_map *)maps->pdata[i])->absolute, absolute) == 0)
            return;
    struct listed_map *map = g_new0(struct listed_map, 1);
    map->path = g_strdup(path);
    map->zone = zone ? g_strdup(zone) : zone_named_after(strrchr(absolute, '/') + 1);
    map->absolute = g_steal_pointer(&absolute);
    g_ptr_array_add(maps, map);
}

/* The length of the deepest folder that holds both, with its slash. */
static size_t shared_folder_length(const char *a, const char *b)
{
    size_t length = 0;
    for (size_t i = 0; a[i] && a[i] == b[i]; i++)
        if (a[i] == '/')
            length = i + 1;
    return length;
}

/* The map's path from the folder that holds it and all others that ask for its zone, or NULL if
 * there are no others. */
static const char *path_among_namesakes(const GPtrArray *maps, const struct listed_map *map)
{
    size_t shared = SIZE_MAX;
    for (guint i = 0; i < maps->len; i++) {
        const struct listed_map *other = maps->pdata[i];
        if (other != map && strcmp(other->zone, map->zone) == 0) {
            size_t length = shared_folder_length(map->absolute, other->absolute);
            shared = MIN(shared, length);
        }
    }
    return shared == SIZE_MAX ? NULL : map->absolute + shared;
}

static void find_rivals(GPtrArray *maps)
{
    g_autoptr(GHashTable) by_zone = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < maps->len; i++) {
        struct listed_map *map = maps->pdata[i], *other = g_hash_table_lookup(by_zone, map->zone);
        if (other) {
            map->rival = other->path;
            other->rival = map->path;
        }
        g_hash_table_insert(by_zone, map->zone, map);
    }
}

void map_list_tell_apart(GPtrArray *maps)
{
    g_autofree const char **paths = g_new(const char *, maps->len);
    for (guint i = 0; i < maps->len; i++)
        paths[i] = path_among_namesakes(maps, maps->pdata[i]);
    for (guint i = 0; i < maps->len; i++) {
        struct listed_map *map = maps->pdata[i];
        /* A file whose name gives no zone is refused for that, wherever it lies. */
        if (paths[i] && *map->zone) {
            g_free(map->zone);
            map->zone = zone_named_after(paths[i]);
        }
    }
    find_rivals(maps);
}

static bool has_suffix(const char *path, const char *suffix)
{
    const char *dot = strrchr(path, '.');
    return dot && g_ascii_strcasecmp(dot, suffix) == 0;
}

/* Much else is called .json, so the content decides. */
static bool is_json_that(const char *path, bool (*fits)(const struct bytes *content))
{
    struct error ignored;
    struct bytes *content =
        has_suffix(path, ".json") ? bytes_read_file(path, MAX_UPLOAD_BYTES, &ignored) : NULL;
    bool does_fit = content && fits(content);
    bytes_release(content);
    return does_fit;
}

/* A broken .tmx or .tmj counts, so that it is reported. */
static bool is_tiled_map(const char *path)
{
    return has_suffix(path, ".tmx") || has_suffix(path, ".tmj") || is_json_that(path, tiled_is_map);
}

/* A tileset has "tiles" too, but they are objects. */
static bool has_cells(const struct bytes *content)
{
    struct error ignored;
    json_auto_t *json = json_parse(content->data, content->size, &ignored);
    const json_t *first = json_array_get(json_object_get(json, "tiles"), 0);
    return first && !json_is_object(first);
}

static bool is_grid(const char *path)
{
    return has_suffix(path, ".csv") || is_json_that(path, has_cells);
}

/* A link could lead round in a circle, and a pack's files look like maps. */
static bool is_searched(const char *path)
{
    return g_file_test(path, G_FILE_TEST_IS_DIR) && !g_file_test(path, G_FILE_TEST_IS_SYMLINK) &&
           !is_pack_folder(path) && !g_str_has_suffix(path, "/node_modules");
}

static bool find_files(const char *folder, GPtrArray *files, GPtrArray *folders, struct error *err)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GDir) entries = g_dir_open(folder, 0, &error);
    if (!entries)
        return fail(err, ERROR_INVALID, "%s", error->message);
    if (folders)
        g_ptr_array_add(folders, g_canonicalize_filename(folder, NULL));
    for (const char *name; (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (name[0] == '.')
            continue;
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            g_ptr_array_add(files, g_steal_pointer(&path));
        else if (is_searched(path) && !find_files(path, files, folders, err))
            return false;
    }
    return true;
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* Whether there are any, even if they were listed already. */
static bool add_those(GPtrArray *maps, const GPtrArray *files, bool (*is_wanted)(const char *path))
{
    bool found = false;
    for (guint i = 0; i < files->len; i++) {
        if (is_wanted(files->pdata[i])) {
            map_list_add(maps, files->pdata[i], NULL);
            found = true;
        }
    }
    return found;
}

bool map_list_add_folder(GPtrArray *maps, const char *folder, GPtrArray *folders, struct error *err)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    if (!find_files(folder, files, folders, err))
        return false;
    g_ptr_array_sort(files, compare_paths);
    /* Beside Tiled's maps, a CSV file is an exported layer or a table of something else. */
    return add_those(maps, files, is_tiled_map) || add_those(maps, files, is_grid) ||
           fail(err, ERROR_INVALID,
                "%s holds no map: no .tmx, .tmj or .csv file, nor a map as .json", folder);
}

bool listed_map_check(const struct listed_map *map, struct error *err)
{
    if (!name_check("zone", map->zone, err))
        return fail(err, ERROR_INVALID,
                    "%s cannot name a zone; give it a name of 1 to %d Latin letters and digits",
                    map->path, MAX_NAME);
    return !map->rival ||
           fail(err, ERROR_INVALID, "%s and %s would both be the zone %s; rename one", map->path,
                map->rival, map->zone);
}
