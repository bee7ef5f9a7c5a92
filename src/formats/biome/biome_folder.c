/* The configured biomes: those in the binary, and those in a folder. */
#include "formats/biome/biome_file.h"

#include <string.h>

#include "base/embedded.h"
#include "formats/json.h"

#define EMBEDDED_FOLDER "biomes/"
#define SUFFIX ".json"

static void release_biome(void *biome)
{
    biome_release(biome);
}

/* Reads the biome whose file is the bundle's first, and releases the bundle. */
static bool add_biome(GPtrArray *biomes, struct bundle *files, struct error *err)
{
    const char *path = files->files[0].path;
    g_autofree char *name = g_strndup(path, strlen(path) - strlen(SUFFIX));
    struct biome *biome = biome_read(name, files, err);
    bundle_release(files);
    if (!biome)
        return false;
    for (guint i = biomes->len; i-- > 0;)
        if (strcmp(((struct biome *)biomes->pdata[i])->name, name) == 0)
            g_ptr_array_remove_index(biomes, i);
    g_ptr_array_add(biomes, biome);
    return true;
}

static bool add_embedded(GPtrArray *biomes, struct error *err)
{
    for (const struct embedded_file *file = embedded_files; file->name; file++) {
        if (!g_str_has_prefix(file->name, EMBEDDED_FOLDER))
            continue;
        struct bundle *files = bundle_new();
        struct bytes *content = bytes_static(file->data, file->size);
        bundle_add(files, file->name + strlen(EMBEDDED_FOLDER), content);
        bytes_release(content);
        if (!add_biome(biomes, files, err))
            return false;
    }
    return true;
}

static bool add_file(struct bundle *files, const char *folder, const char *name, struct error *err)
{
    g_autofree char *relative = g_strdelimit(g_strdup(name), "\\", '/');
    for (size_t i = 0; i < files->count; i++)
        if (strcmp(files->files[i].path, relative) == 0)
            return true;
    g_autofree char *path = g_build_filename(folder, relative, NULL);
    struct bytes *content = bytes_read_file(path, MAX_UPLOAD_BYTES - files->size, err);
    if (!content)
        return false;
    bundle_add(files, relative, content);
    bytes_release(content);
    return true;
}

/* Whatever is wrong with the JSON is left for biome_read() to say. */
static bool add_sprites(struct bundle *files, const char *folder, struct error *err)
{
    const struct bytes *text = files->files[0].content;
    struct error ignored;
    json_auto_t *root = json_parse(text->data, MIN(text->size, MAX_JSON_BYTES), &ignored);
    const json_t *tiles = json_object_get(root, "tiles");
    for (size_t i = 0; i < json_array_size(tiles); i++) {
        const char *path = json_string_value(json_object_get(json_array_get(tiles, i), "sprite"));
        if (path && !add_file(files, folder, path, err))
            return fail_in(err, "%s: tiles[%zu]", files->files[0].path, i);
    }
    return true;
}

static bool add_folder(GPtrArray *biomes, const char *folder, struct error *err)
{
    g_autoptr(GError) problem = NULL;
    g_autoptr(GDir) dir = g_dir_open(folder, 0, &problem);
    if (!dir)
        return fail(err, ERROR_INVALID, "cannot read the biomes: %s", problem->message);

    for (const char *name; (name = g_dir_read_name(dir));) {
        /* Editors keep their locks and drafts in hidden files. */
        const char *dot = strrchr(name, '.');
        if (name[0] == '.' || !dot || g_ascii_strcasecmp(dot, SUFFIX) != 0)
            continue;
        struct bundle *files = bundle_new();
        if (!add_file(files, folder, name, err) || !add_sprites(files, folder, err)) {
            bundle_release(files);
            return false;
        }
        if (!add_biome(biomes, files, err))
            return fail_in(err, "%s", folder);
    }
    return true;
}

GPtrArray *biomes_load(const char *folder, struct error *err)
{
    g_autoptr(GPtrArray) biomes = g_ptr_array_new_with_free_func(release_biome);
    if (!add_embedded(biomes, err) || (folder && !add_folder(biomes, folder, err)))
        return NULL;
    return g_steal_pointer(&biomes);
}
