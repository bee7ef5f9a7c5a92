#include "formats/zone_file.h"

#include <string.h>

#include "formats/json.h"
#include "formats/paths.h"
#include "formats/tiled/tiled.h"

static bool has_suffix(const char *path, const char *suffix)
{
    const char *dot = strrchr(path, '.');
    return dot && g_ascii_strcasecmp(dot, suffix) == 0;
}

enum file_syntax file_syntax(const char *path, const struct bytes *content)
{
    /* A spreadsheet's title may start with anything. */
    if (has_suffix(path, ".csv"))
        return SYNTAX_OTHER;

    size_t at = byte_order_mark_size(content->data, content->size);
    while (at < content->size && g_ascii_isspace(content->data[at]))
        at++;
    int first = at < content->size ? content->data[at] : 0;
    if (first == '<')
        return SYNTAX_XML;
    /* A file that starts wrongly should get the error of the reader that its name asks for. */
    if (first == '{' || first == '[' || has_suffix(path, ".json") || has_suffix(path, ".tmj"))
        return SYNTAX_JSON;
    return has_suffix(path, ".tmx") ? SYNTAX_XML : SYNTAX_OTHER;
}

static struct zone *read_json(const struct bytes *text, const char *biome,
                              struct biome_lookup biomes, struct error *err)
{
    json_t *document = json_parse(text->data, text->size, err);
    struct zone *zone = document ? grid_read_json(document, biome, biomes, err) : NULL;
    json_decref(document);
    return zone;
}

static struct zone *read_csv(const struct bytes *text, const char *biome,
                             struct biome_lookup biomes, GPtrArray *warnings, struct error *err)
{
    struct biome *found = biomes.find(biomes.context, biome ? biome : DEFAULT_BIOME, err);
    struct zone *zone = found ? grid_read_csv(text, found, warnings, err) : NULL;
    biome_release(found);
    return zone;
}

struct zone *zone_file_read(const struct bundle *files, const char *entry, const char *biome,
                            struct biome_lookup biomes, GPtrArray *warnings, struct error *err)
{
    if (!entry && files->count != 1)
        return tiled_import(files, NULL, warnings, err);
    const struct bundle_file *file =
        entry ? bundle_resolve(files, "map=", entry, err) : files->files;
    if (!file)
        return NULL;

    if (has_suffix(file->path, ".zip")) {
        fail(err, ERROR_INVALID, "%.200s is an archive; unpack it, and give the map in it",
             file->path);
        return NULL;
    }
    enum file_syntax syntax = file_syntax(file->path, file->content);
    if (syntax == SYNTAX_XML || tiled_is_map(file->content))
        return tiled_import(files, file->path, warnings, err);

    struct zone *zone = syntax == SYNTAX_JSON
                            ? read_json(file->content, biome, biomes, err)
                            : read_csv(file->content, biome, biomes, warnings, err);
    if (!zone)
        fail_in(err, "%.200s", file->path);
    return zone;
}
