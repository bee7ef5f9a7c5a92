#include "formats/tiled/export.h"

#include <string.h>

#include "formats/image_file.h"
#include "formats/paths.h"
#include "formats/tiled/cells.h"
#include "formats/tiled/map_frame.h"
#include "formats/tiled/sources.h"

struct rewrite {
    const struct zone *zone;
    struct sources sources;
    GPtrArray *paths; /* in the zip, by the file's index */
    const struct bundle_file *file;
    bool changed;
};

/* Without anything that would climb out of the folder, or that Windows would refuse. */
static char *safe_path(const char *path)
{
    g_autofree char *valid = g_utf8_make_valid(path, -1);
    g_auto(GStrv) names = path_split(valid);
    char **first = names;
    while (*first && (strcmp(*first, "..") == 0 || g_str_has_suffix(*first, ":")))
        first++;
    char *safe = *first ? g_strjoinv("/", first) : g_strdup("file");
    for (char *at = safe; *at; at++)
        if (g_ascii_iscntrl(*at) || strchr("<>:\"|?*", *at))
            *at = '_';
    return safe;
}

/* Tiled chooses its reader by the suffix. */
static char *map_path(const struct bundle_file *map)
{
    g_autofree char *path = safe_path(map->path);
    g_autofree char *lower = g_ascii_strdown(path, -1);
    if (!document_is_json(map->content))
        return g_strconcat(path, g_str_has_suffix(lower, ".tmx") ? "" : ".tmx", NULL);
    bool known = g_str_has_suffix(lower, ".tmj") || g_str_has_suffix(lower, ".json");
    return g_strconcat(path, known ? "" : ".tmj", NULL);
}

static GPtrArray *choose_paths(const struct bundle *source)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < source->count; i++) {
        char *path = i == 0 ? map_path(source->files) : safe_path(source->files[i].path);
        while (!g_hash_table_add(taken, path_fold(path))) {
            g_autofree char *clash = path;
            path = g_strdup_printf("%zu/%s", i, clash);
        }
        g_ptr_array_add(paths, path);
    }
    return paths;
}

static char *relative_path(const char *from, const char *to)
{
    size_t shared = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++)
        shared = from[i] == '/' ? i + 1 : shared;
    GString *path = g_string_new(NULL);
    for (from += shared; (from = strchr(from, '/')); from++)
        g_string_append(path, "../");
    return g_string_free(g_string_append(path, to + shared), FALSE);
}

static const char *path_of(const struct rewrite *rewrite, const struct bundle_file *file)
{
    return rewrite->paths->pdata[file - rewrite->zone->source->files];
}

/* The import forgave backslashes, letter case and lost folders; Tiled does not. */
static bool mend_reference(void *context, struct element *element, const char *key,
                           struct error *err)
{
    struct rewrite *rewrite = context;
    const char *written = element_get(element, key, NULL);
    const struct bundle_file *target = sources_find(&rewrite->sources, rewrite->file, written, err);
    if (!target)
        return true; /* the import had no use for it */
    g_autofree char *path =
        relative_path(path_of(rewrite, rewrite->file), path_of(rewrite, target));
    rewrite->changed |= strcmp(path, written) != 0;
    element_set(element, key, path);
    return true;
}

/* Adds to a number that the import has read, or that is absent and so 0. */
static void add_to(struct element *element, const char *key, double more)
{
    double value = 0;
    struct error unused;
    element_number(element, key, -G_MAXDOUBLE, G_MAXDOUBLE, &value, &unused);
    if (more != 0)
        element_put_number(element, key, value + more);
}

/* Makes the map as large as the resized zone. Objects and images keep their places among the tiles.
 */
static void move_edges(struct element *map, const GArray *layers, const struct map_frame *frame)
{
    const struct projection_shape *shape = &frame->projection.shape;
    struct point on_screen, in_map;
    map_frame_moves(frame, &on_screen, &in_map);
    element_put_number(map, "width", frame->area.width);
    element_put_number(map, "height", frame->area.height);
    if (shape->orientation >= ORIENTATION_STAGGERED)
        element_put_text(map, "staggerindex", shape->stagger_even ? "even" : "odd");
    for (guint i = 0; i < layers->len; i++) {
        struct element *layer = g_array_index(layers, struct flat_layer, i).element;
        for (struct element *at = element_child(layer, "object"); at; at = element_next(at)) {
            add_to(at, "x", in_map.x);
            add_to(at, "y", in_map.y);
        }
        if (element_is(layer, "imagelayer"))
            layer_move(&g_array_index(layers, struct flat_layer, i), on_screen);
    }
}

static bool write_cells(struct element *map, const struct zone *zone, struct error *err)
{
    struct map_frame frame;
    struct remarks unheard = {0};
    g_autoptr(GArray) layers = layers_flatten(map, zone_options(zone), &unheard, err);
    if (!layers || !map_frame_read(&frame, map, layers, zone_options(zone), &unheard, err))
        return false;
    /* An infinite map has no edges, so its cells stay where they were. */
    bool moves = zone_options(zone)->area.width && !frame.infinite;
    if (moves)
        move_edges(map, layers, &frame);
    int index = 0;
    for (guint i = 0; i < layers->len; i++) {
        struct element *element = g_array_index(layers, struct flat_layer, i).element;
        if (!element_is(element, "layer"))
            continue;
        while (!zone->layers[index].grid)
            index++;
        cells_write(element, frame.infinite, moves ? (struct tile_pos){0, 0} : zone->origin, zone,
                    index++);
    }
    return true;
}

static struct bytes *rewrite_file(struct rewrite *rewrite, const struct bundle_file *file,
                                  struct error *err)
{
    if (image_file_is_known(file->content))
        return bytes_retain(file->content);
    bool is_map = file == rewrite->zone->source->files;
    size_t budget = MAX_ELEMENT_BYTES;
    struct element *root = document_parse(file->path, file->content, TO_WRITE_BACK, &budget, err);
    if (!root) /* the import forgave it */
        return is_map ? NULL : bytes_retain(file->content);
    rewrite->file = file;
    rewrite->changed = is_map;
    document_visit_references(root, mend_reference, rewrite, err);
    struct bytes *content = NULL;
    if (!is_map || write_cells(root, rewrite->zone, err))
        content =
            rewrite->changed ? document_write(root, file->content) : bytes_retain(file->content);
    element_free(root);
    return content;
}

struct bundle *export_source(const struct zone *zone, struct error *err)
{
    const struct bundle *source = zone->source;
    g_autoptr(GPtrArray) paths = choose_paths(source);
    struct rewrite rewrite = {
        .zone = zone, .sources = sources_new(source, source->files, NULL), .paths = paths};
    struct bundle *files = bundle_new();
    for (size_t i = 0; files && i < source->count; i++) {
        struct bytes *content = rewrite_file(&rewrite, &source->files[i], err);
        if (content)
            bundle_add(files, paths->pdata[i], content);
        else
            g_clear_pointer(&files, bundle_release);
        bytes_release(content);
    }
    sources_clear(&rewrite.sources);
    return files;
}
