#include "formats/map_formats.h"

#include <string.h>

#include "formats/archive.h"
#include "formats/json.h"
#include "formats/paths.h"
#include "formats/tiled/tiled.h"

/* `file` is NULL for the only map among the files. */
static struct zone *read_tiled(const struct map_reading *reading, const struct bundle_file *file,
                               struct error *err)
{
    return tiled_read(reading->files, file ? file->path : NULL, &reading->options, reading->shelf,
                      reading->warnings, err);
}

/* A request's body, whose format is given, has no name to put before an error. */
static struct zone *from_file(struct zone *zone, const struct map_reading *reading,
                              const struct bundle_file *file, struct error *err)
{
    if (!zone && !reading->format)
        fail_in(err, "%.200s", file->path);
    return zone;
}

static struct zone *read_json(const struct map_reading *reading, const struct bundle_file *file,
                              struct error *err)
{
    if (tiled_is_map(file->content))
        return read_tiled(reading, file, err);
    json_auto_t *document = json_parse(file->content->data, file->content->size, err);
    return from_file(
        document ? grid_read_json(document, reading->biome, reading->biomes, reading->replaced, err)
                 : NULL,
        reading, file, err);
}

static struct biome *find_biome(const struct map_reading *reading, struct error *err)
{
    return reading->biomes.find(reading->biomes.context,
                                reading->biome ? reading->biome : DEFAULT_BIOME, err);
}

static struct zone *read_csv(const struct map_reading *reading, const struct bundle_file *file,
                             struct error *err)
{
    struct biome *biome = find_biome(reading, err);
    struct zone *zone =
        biome ? grid_read_csv(file->content, biome, reading->replaced, reading->warnings, err)
              : NULL;
    biome_release(biome);
    return from_file(zone, reading, file, err);
}

static struct zone *read_raw(const struct map_reading *reading, const struct bundle_file *file,
                             struct error *err)
{
    if (!reading->format && !reading->width) {
        fail(err, ERROR_INVALID, "%.200s holds raw bytes, which do not say the grid's size",
             file->path);
        return NULL;
    }
    struct biome *biome = find_biome(reading, err);
    struct zone *zone = biome ? grid_read_raw(file->content, reading->width, reading->height, biome,
                                              reading->replaced, err)
                              : NULL;
    biome_release(biome);
    return from_file(zone, reading, file, err);
}

static struct zone *read_zip(const struct map_reading *reading, const struct bundle_file *file,
                             struct error *err)
{
    struct bundle *files = archive_unpack(file->content, err);
    if (!files)
        return from_file(NULL, reading, file, err);
    bool names_the_zip = reading->entry && strcmp(reading->entry, file->path) == 0;
    struct zone *zone = tiled_read(files, names_the_zip ? NULL : reading->entry, &reading->options,
                                   reading->shelf, reading->warnings, err);
    bundle_release(files);
    return zone;
}

const struct map_format map_formats[] = {
    [MAP_XML] = {{".tmx"}, {"application/xml", "text/xml"}, {"<"}, read_tiled, NULL},
    /* curl and fetch() give a body the last two types unless told otherwise. */
    [MAP_JSON] = {{".json", ".tmj"},
                  {"application/json", "text/json", "application/x-www-form-urlencoded",
                   "text/plain"},
                  {"{", "["},
                  read_json,
                  grid_write_json},
    /* The last type is what Windows calls a .csv file. */
    [MAP_CSV] = {{".csv"},
                 {"text/csv", "text/tab-separated-values", "application/vnd.ms-excel"},
                 {NULL},
                 read_csv,
                 grid_write_csv},
    [MAP_RAW] = {{".bin"}, {"application/octet-stream"}, {NULL}, read_raw, grid_write_raw},
    [MAP_ZIP] =
        {{".zip"}, {"application/zip", "application/x-zip-compressed"}, {"PK\3\4"}, read_zip, NULL},
};

static bool lists(const char *const *names, const char *name)
{
    while (*names && g_ascii_strcasecmp(*names, name) != 0)
        names++;
    return *names != NULL;
}

const struct map_format *map_format_of_type(const char *media_type)
{
    for (int i = 0; i < MAP_FORMATS; i++)
        if (lists(map_formats[i].media_types, media_type))
            return &map_formats[i];
    return NULL;
}

const struct map_format *map_format_of_path(const char *path)
{
    const char *suffix = strrchr(path, '.');
    for (int i = 0; suffix && i < MAP_FORMATS; i++)
        if (lists(map_formats[i].suffixes, suffix))
            return &map_formats[i];
    return NULL;
}

static bool recognises(const struct map_format *format, const struct bytes *content)
{
    size_t at = bytes_text_start(content);
    for (const char *const *start = format->starts; *start; start++)
        if (content->size - at >= strlen(*start) &&
            memcmp(content->data + at, *start, strlen(*start)) == 0)
            return true;
    return false;
}

const struct map_format *map_format_of_file(const char *path, const struct bytes *content)
{
    const struct map_format *named = map_format_of_path(path);
    /* A spreadsheet's title, like a grid's first byte, may be anything. */
    if (named && !named->starts[0])
        return named;
    for (int i = 0; i < MAP_FORMATS; i++)
        if (recognises(&map_formats[i], content))
            return &map_formats[i];
    /* A file that starts wrongly should get the error of the reader that its name asks for. */
    return named ? named : &map_formats[MAP_CSV];
}

struct zone *map_read(const struct map_reading *reading, struct error *err)
{
    const struct bundle *files = reading->files;
    if (!reading->entry && files->count != 1)
        return read_tiled(reading, NULL, err);

    /* Beside a lone zip, the entry is a path inside it. */
    const struct bundle_file *file = files->files;
    bool is_archive =
        files->count == 1 && map_format_of_file(file->path, file->content) == &map_formats[MAP_ZIP];
    if (reading->entry && !is_archive)
        file = bundle_resolve(files, "map=", reading->entry, err);
    if (!file)
        return NULL;
    const struct map_format *format =
        reading->format ? reading->format : map_format_of_file(file->path, file->content);
    return format->read(reading, file, err);
}
