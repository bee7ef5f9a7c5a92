/* `isobake pack`: writes maps, or a daemon's zones, as files for any static host. */
#include <limits.h>
#include <stdlib.h>

#include "cli/commands.h"
#include "cli/pack_zone.h"
#include "cli/usage.h"

struct request {
    char **operands; /* files, or else more zones; borrowed, and NULL-ended */
    char *output, *server, *token_file, *source, *format;
    char **zones;
    gboolean used_only;
    struct map_options map;
};

static bool list_files(const struct request *request, GPtrArray *maps, struct error *err)
{
    for (char **path = request->operands; *path; path++) {
        if (!g_file_test(*path, G_FILE_TEST_IS_DIR))
            map_list_add(maps, *path, NULL);
        else if (!map_list_add_folder(maps, *path, NULL, err))
            return false;
    }
    return true;
}

static bool list_zones(char **names, GPtrArray *maps, struct error *err)
{
    for (; *names; names++) {
        if (!name_check("zone", *names, err))
            return false;
        map_list_add(maps, *names, *names);
    }
    return true;
}

static bool list_maps(const struct request *request, GPtrArray *maps, struct error *err)
{
    bool listed = request->server ? list_zones(request->zones, maps, err) &&
                                        list_zones(request->operands, maps, err)
                                  : list_files(request, maps, err);
    map_list_tell_apart(maps);
    for (guint i = 0; listed && i < maps->len; i++)
        listed = listed_map_check(maps->pdata[i], err);
    return listed;
}

static bool add_all(const struct pack *pack, const struct request *request, const GPtrArray *maps,
                    struct remote *remote, struct error *err)
{
    for (guint i = 0; i < maps->len; i++) {
        const struct listed_map *map = maps->pdata[i];
        g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
        if (remote ? !pack_served_zone(pack, remote, map->zone, warnings, err)
                   : !pack_map_file(pack, map, &request->map, warnings, err))
            return false;
        for (guint w = 0; w < warnings->len; w++)
            print_line(stderr, "%s: warning: %s: %s", g_get_prgname(), map->path,
                       (char *)warnings->pdata[w]);
        print_line(stdout, "[%u/%u] packed %s%s%s", i + 1, maps->len, map->path,
                   remote ? "" : " as ", remote ? "" : map->zone);
    }
    return true;
}

static bool write_pack(struct pack *pack, const struct request *request, struct error *err)
{
    g_autoptr(GPtrArray) maps = map_list_new();
    if (!list_maps(request, maps, err))
        return false;
    struct remote *remote = NULL;
    if (request->server && !(remote = remote_new(request->server, request->token_file, err)))
        return false;

    struct pack_totals totals;
    pack->folder = pack_folder_open(request->output, err);
    bool done = pack->folder && add_all(pack, request, maps, remote, err) &&
                pack_folder_finish(pack->folder, &totals, err);
    pack_folder_close(pack->folder);
    remote_free(remote);
    if (done) {
        g_autofree char *size = g_format_size(totals.bytes);
        print_line(stdout, "%s: %u zone%s in %zu files, %s", request->output, maps->len,
                   plural(maps->len), totals.files, size);
    }
    return done;
}

static bool check_inputs(const struct request *request, struct error *err)
{
    const struct map_options *map = &request->map;
    if (!request->server && (request->zones || request->token_file))
        return fail(err, ERROR_INVALID, "--zone and --token-file need --server");
    if (!request->server)
        return request->operands[0] ||
               fail(err, ERROR_INVALID, "FILE is missing: name the maps to pack, or a --server");
    if (request->operands[0] &&
        (!request->zones || g_file_test(request->operands[0], G_FILE_TEST_IS_REGULAR)))
        return fail(err, ERROR_INVALID, "give files, or --server and --zone, but not both");
    if (!request->zones)
        return fail(err, ERROR_INVALID, "--zone is missing: name each zone to pack");
    if (map->import.native || map->import.strict || map->import.hidden || map->biome ||
        map->biome_folder)
        return fail(err, ERROR_INVALID,
                    "a server's zones are packed as they were pushed; --native, --hide, --strict, "
                    "--biome and --biomes are for files");
    return remote_check_address(request->server, err);
}

static bool read_choices(const struct request *request, struct pack *pack, struct error *err)
{
    *pack =
        (struct pack){.encoding.quality = DEFAULT_WEBP_QUALITY, .with_spare = !request->used_only};
    const char *source = request->source ? request->source : "atlas";
    pack->with_squares = g_ascii_strcasecmp(source, "squares") == 0;
    if (!pack->with_squares && g_ascii_strcasecmp(source, "atlas") != 0)
        return fail(err, ERROR_INVALID, "--source is \"%s\"; it must be atlas or squares", source);
    if (request->format && !encoding_named(request->format, &pack->encoding.kind))
        return fail(err, ERROR_INVALID, "--format is \"%s\"; it must be png or webp",
                    request->format);
    return (request->output && *request->output) ||
           fail(err, ERROR_INVALID, "-o is missing: name the folder to write");
}

static int run(int argc, char **argv, struct request *request)
{
    const GOptionEntry options[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &request->output,
         "The folder to write; an earlier pack in it is replaced", "DIR"},
        {"server", 0, 0, G_OPTION_ARG_STRING, &request->server,
         "Pack a daemon's zones, in place of files", "URL"},
        {"zone", 0, 0, G_OPTION_ARG_STRING_ARRAY, &request->zones,
         "The zones of that daemon; may be repeated", "NAME..."},
        {"token-file", 0, 0, G_OPTION_ARG_FILENAME, &request->token_file,
         "Send this file's first token", "FILE"},
        {"source", 0, 0, G_OPTION_ARG_STRING, &request->source,
         "atlas, the default, or squares to add those too", "SOURCE"},
        {"format", 0, 0, G_OPTION_ARG_STRING, &request->format,
         "Of the images: png, the default, or webp", "FORMAT"},
        {"used-only", 0, 0, G_OPTION_ARG_NONE, &request->used_only,
         "Leave out the tiles that a map does not use", NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GOptionContext) context = g_option_context_new("[FILE|FOLDER...] -o DIR");
    g_option_context_set_summary(
        context, "Writes maps, or a daemon's zones, as files for any static host, with the game's "
                 "client and\nan index.html that shows them. A zone is named after its file.");
    g_option_context_add_main_entries(context, options, NULL);
    g_option_context_add_group(context, import_option_group(&request->map.import));
    g_option_context_add_group(context, biome_option_group(&request->map));
    if (!parse_options(context, &argc, &argv, INT_MAX - 1))
        return EXIT_USAGE;

    request->operands = argv + 1;
    struct error err;
    struct pack pack;
    if (!check_inputs(request, &err) || !read_choices(request, &pack, &err))
        return report_usage("%s", err.message);
    return write_pack(&pack, request, &err) ? EXIT_SUCCESS : report_failure(&err);
}

int command_pack(int argc, char **argv)
{
    struct request request = {0};
    int status = run(argc, argv, &request);
    g_free(request.output);
    g_free(request.server);
    g_free(request.token_file);
    g_free(request.source);
    g_free(request.format);
    g_strfreev(request.zones);
    map_options_clear(&request.map);
    return status;
}
