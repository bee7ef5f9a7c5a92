#include "formats/biome/biome_file.h"

#include <string.h>

#include "formats/biome/look.h"
#include "formats/biome/tile_sprite.h"
#include "world/zone.h"

/* A code is one byte of the game's grid. */
enum { MAX_CODE = 255 };

static bool is_json(const struct bundle_file *file)
{
    const char *dot = strrchr(file->path, '.');
    return dot && g_ascii_strcasecmp(dot, ".json") == 0;
}

/* A lone file is the biome whatever its name, as a request's body has none. */
static const struct bundle_file *find_definition(const struct bundle *files, struct error *err)
{
    const struct bundle_file *found = NULL;
    for (size_t i = 0; i < files->count; i++) {
        if (files->count > 1 && !is_json(&files->files[i]))
            continue;
        if (found) {
            fail(err, ERROR_INVALID, "a biome has one .json file, but here are %.128s and %.128s",
                 found->path, files->files[i].path);
            return NULL;
        }
        found = &files->files[i];
    }
    if (!found)
        fail(err, ERROR_INVALID, "none of the %zu files is the biome's .json file", files->count);
    return found;
}

static json_t *parse_definition(const struct bundle_file *file, struct error *err)
{
    if (file->content->size <= MAX_JSON_BYTES)
        return json_parse(file->content->data, file->content->size, err);
    fail(err, ERROR_TOO_LARGE, "it has %zu bytes; the limit for JSON is %zu MiB",
         file->content->size, MAX_JSON_BYTES / MIB);
    return NULL;
}

/* Grids and edits take a code or a name in the same place, so a name must not read as a number. */
static bool is_tile_name(const char *name)
{
    size_t length = strlen(name);
    for (const char *c = name; *c; c++)
        if (g_ascii_iscntrl(*c))
            return false;
    return length <= MAX_NAME && strspn(name, "0123456789+-.") < length && name[0] != ' ' &&
           name[length - 1] != ' ';
}

static bool read_identity(const json_t *tile, const struct art *art, uint32_t *code,
                          const char **name, struct error *err)
{
    static const char *const keys[] = {"code",    "name",   "colours", "elevation",
                                       "pattern", "shape",  "ground",  "sprite",
                                       "region",  "offset", NULL};
    const json_t *name_value = json_object_get(tile, "name");
    int64_t number;
    if (!json_expect_object(tile, "it", keys, err) ||
        !json_expect_integer(json_object_get(tile, "code"), "code", 0, MAX_CODE, &number, err) ||
        !json_expect_string(name_value, "name", name, err))
        return false;
    *code = (uint32_t)number;
    if (!is_tile_name(*name))
        return json_refuse(name_value, "name",
                           "1 to 64 bytes on one line, with no space at its ends, and not a number",
                           err);
    if (*code != 0 && art_has(art, *code))
        return fail(err, ERROR_INVALID, "code %u is taken by \"%s\"", *code, art_name(art, *code));

    uint32_t namesake;
    struct error unknown;
    if (art_find(art, *name, &namesake, &unknown) && namesake != *code)
        return fail(err, ERROR_INVALID, "that name is taken by code %u", namesake);
    if (*code == 0 && json_object_size(tile) > 2)
        return fail(err, ERROR_INVALID, "code 0 is always empty, so it takes nothing but a name");
    return true;
}

static bool find_ground(const json_t *tile, const struct art *art, const struct sprite **ground,
                        struct error *err)
{
    const json_t *value = json_object_get(tile, "ground");
    const char *name = json_string_value(value);
    uint32_t code = 0;
    struct error unknown;
    if (value && (!name || !art_find(art, name, &code, &unknown) || code == 0))
        return json_refuse(value, "ground", "the name of a tile that is listed before this one",
                           err);
    *ground = art_sprite(art, code);
    return true;
}

static bool read_tile(const json_t *tile, struct art *art, struct sheets *sheets, struct error *err)
{
    uint32_t code;
    const char *name;
    const struct sprite *ground = NULL;
    if (!read_identity(tile, art, &code, &name, err) || !find_ground(tile, art, &ground, err))
        return false;
    if (code == 0)
        return art_define_sprite(art, code, name, NULL, err);
    struct sprite *sprite = tile_sprite(tile, ground, sheets, err);
    return sprite && art_define_sprite(art, code, name, sprite, err);
}

static bool read_tiles(const json_t *root, struct art *art, struct sheets *sheets,
                       struct error *err)
{
    static const char *const keys[] = {"name", "description", "tiles", NULL};
    if (!json_expect_object(root, "the biome", keys, err))
        return false;
    for (int i = 0; i < 2; i++) {
        const json_t *value = json_object_get(root, keys[i]);
        if (value && !json_is_string(value))
            return json_refuse(value, keys[i], "a string", err);
    }
    const json_t *tiles = json_object_get(root, "tiles");
    if (json_array_size(tiles) == 0)
        return json_refuse(tiles, "tiles", "a list of at least one tile", err);

    for (size_t i = 0; i < json_array_size(tiles); i++) {
        const json_t *tile = json_array_get(tiles, i);
        const char *name = json_string_value(json_object_get(tile, "name"));
        if (!read_tile(tile, art, sheets, err))
            return name && is_tile_name(name) ? fail_in(err, "tiles[%zu] (%s)", i, name)
                                              : fail_in(err, "tiles[%zu]", i);
    }
    return true;
}

struct biome *biome_read(const char *name, struct bundle *files, struct error *err)
{
    const struct bundle_file *file =
        name_check("biome", name, err) ? find_definition(files, err) : NULL;
    if (!file)
        return NULL;

    json_auto_t *root = parse_definition(file, err);
    struct art *art = art_new(files->hash, NULL);
    struct sheets *sheets = sheets_new(files, file->path);
    struct biome *biome = NULL;
    if (root && read_tiles(root, art, sheets, err))
        biome = biome_new(name, art, files);
    else if (is_json(file))
        fail_in(err, "%.128s", file->path);
    sheets_free(sheets);
    art_release(art);
    return biome;
}

json_t *biome_describe(const struct biome *biome)
{
    /* The source has been read once, so nothing here can fail. */
    struct error err;
    json_auto_t *root = parse_definition(find_definition(biome->source, &err), &err);
    json_t *tiles = json_object_get(root, "tiles");
    bool lists_void = false;
    for (size_t i = 0; i < json_array_size(tiles); i++) {
        json_t *tile = json_array_get(tiles, i);
        int code = (int)json_number_value(json_object_get(tile, "code"));
        struct look look;
        json_object_set_new(tile, "code", json_integer(code));
        if (look_read(tile, &look, &err))
            json_object_set_new(tile, "elevation", json_integer(look.elevation));
        lists_void |= code == 0;
    }
    if (!lists_void)
        json_array_insert_new(tiles, 0, json_pack("{siss}", "code", 0, "name", "void"));
    return json_pack("{sssO*sO}", "name", biome->name, "description",
                     json_object_get(root, "description"), "tiles", tiles);
}
