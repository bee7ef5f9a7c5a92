/* `isobake push`: uploads a map, a grid or a folder of them, once or on every save. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/commands.h"
#include "cli/gather.h"
#include "cli/map_file.h"
#include "cli/push_map.h"
#include "cli/push_watch.h"
#include "cli/usage.h"
#include "world/zone.h"

enum { FIRST_RETRY_MS = 100, LONGEST_RETRY_MS = 3000 };

struct push {
    const char *path;
    const char *zone; /* NULL if `path` is a folder */
    struct push_options options;

    /* For --watch. */
    struct watch *watch;
    GHashTable *settled; /* by a map's path, its last zone, and its files' hash or their fault */
    bool saved_meanwhile;
};

static void print_failure(const char *label, const struct error *err, const char *remark)
{
    print_line(stderr, "%s%s: %s%s", label, g_get_prgname(), err->message, remark);
}

/* Whether other files could succeed where these failed. */
static bool is_fault_of_map(const struct error *err)
{
    return err->kind == ERROR_INVALID || err->kind == ERROR_CONFLICT;
}

static bool list_maps(const struct push *push, GPtrArray *maps, GPtrArray *folders,
                      struct error *err)
{
    if (push->zone)
        map_list_add(maps, push->path, push->zone);
    else if (!map_list_add_folder(maps, push->path, folders, err))
        return false;
    map_list_tell_apart(maps);
    return true;
}

static struct bundle *gather(const struct listed_map *map, GPtrArray *paths, struct error *err)
{
    struct bundle *files =
        listed_map_check(map, err) ? gather_files(map->path, NULL, paths, err) : NULL;
    if (!files)
        err->kind = ERROR_INVALID;
    return files;
}

/* ---- Once ---- */

static enum push_outcome push_once(const struct push *push, const struct listed_map *map,
                                   const char *label, struct error *err)
{
    struct bundle *files = gather(map, NULL, err);
    enum push_outcome outcome =
        files ? push_map(map, files, &push->options, label, err) : PUSH_FAILED;
    bundle_release(files);
    if (outcome == PUSH_FAILED)
        print_failure(label, err, "");
    return outcome;
}

static int push_folder(const struct push *push, const GPtrArray *maps)
{
    guint counts[PUSH_OUTCOMES] = {0}, tried = 0;
    g_autoptr(GString) failures = g_string_new(NULL);
    for (bool is_worth_it = true; is_worth_it && tried < maps->len;) {
        const struct listed_map *map = maps->pdata[tried++];
        g_autofree char *label = g_strdup_printf("[%u/%u] ", tried, maps->len);
        struct error err;
        enum push_outcome outcome = push_once(push, map, label, &err);
        counts[outcome]++;
        if (outcome == PUSH_FAILED) {
            g_string_append_printf(failures, "%s%s", failures->len ? ", " : ": ", map->path);
            is_worth_it = is_fault_of_map(&err) || err.kind == ERROR_BUSY;
        }
    }
    if (tried < maps->len)
        g_string_append_printf(failures, "; %u not tried", maps->len - tried);
    print_line(stdout, "%u map%s: %u created, %u changed, %u unchanged, %u failed%s", maps->len,
               plural(maps->len), counts[PUSH_CREATED], counts[PUSH_CHANGED],
               counts[PUSH_UNCHANGED], counts[PUSH_FAILED], failures->str);
    return counts[PUSH_FAILED] ? EXIT_FAILURE : EXIT_SUCCESS;
}

static int push_all(const struct push *push)
{
    struct error err;
    g_autoptr(GPtrArray) maps = map_list_new();
    if (!list_maps(push, maps, NULL, &err))
        return report_failure(&err);
    if (!push->zone)
        return push_folder(push, maps);
    return push_once(push, maps->pdata[0], "", &err) == PUSH_FAILED ? EXIT_FAILURE : EXIT_SUCCESS;
}

/* ---- On each save ---- */

/* Reads until no file has changed meanwhile, so that what goes up is one whole save. */
static struct bundle *gather_whole_save(struct push *push, const struct listed_map *map,
                                        struct error *err)
{
    for (;;) {
        g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
        struct bundle *files = gather(map, paths, err);
        bool watched = watch_add(push->watch, paths, err);
        if (watched && !watch_wait(push->watch, 0))
            return files;
        push->saved_meanwhile = true;
        bundle_release(files);
        if (!watched)
            return NULL;
    }
}

/* A map that is as it was is left alone, so that saving another does not undo what was painted. */
static bool push_if_changed(struct push *push, const struct listed_map *map, struct error *err)
{
    struct bundle *files = gather_whole_save(push, map, err);
    g_autofree char *state =
        g_strjoin(" ", map->zone, files ? hash_text(files->hash).digits : err->message, NULL);
    bool done = g_strcmp0(state, g_hash_table_lookup(push->settled, map->path)) == 0 ||
                (files && push_map(map, files, &push->options, "", err) != PUSH_FAILED);
    bundle_release(files);
    if (!done && !is_fault_of_map(err))
        return false;
    if (!done)
        print_failure("", err, "; waiting for the next save");
    g_hash_table_insert(push->settled, g_strdup(map->path), g_steal_pointer(&state));
    return true;
}

static bool watch_for_new_maps(struct watch *watch, GPtrArray *folders, struct error *err)
{
    for (guint i = 0; i < folders->len; i++) {
        g_autofree char *folder = folders->pdata[i];
        folders->pdata[i] = g_build_filename(folder, WATCH_ANY, NULL);
    }
    return watch_add(watch, folders, err);
}

static bool push_what_changed(struct push *push, struct error *err)
{
    g_autoptr(GPtrArray) maps = map_list_new();
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    if (!list_maps(push, maps, folders, err))
        print_failure("", err, "; waiting for the next save");
    bool going = watch_for_new_maps(push->watch, folders, err);
    for (guint i = 0; going && i < maps->len; i++)
        going = push_if_changed(push, maps->pdata[i], err);
    return going;
}

/* Returns only on a failure that neither a save nor waiting can mend. */
static void push_on_each_save(struct push *push, struct error *err)
{
    for (int retry_ms = 0;;) {
        push->saved_meanwhile = false;
        if (push_what_changed(push, err)) {
            retry_ms = 0;
            if (push->saved_meanwhile)
                continue;
            watch_wait(push->watch, -1);
            /* Here every change is a save of this map, and asks for a push. */
            if (push->zone)
                g_hash_table_remove_all(push->settled);
        } else if (err->kind == ERROR_UNAVAILABLE || err->kind == ERROR_BUSY) {
            if (retry_ms == 0)
                print_failure("", err, "; trying again until it works");
            retry_ms = CLAMP(2 * retry_ms, FIRST_RETRY_MS, LONGEST_RETRY_MS);
            watch_wait(push->watch, retry_ms);
        } else {
            return;
        }
    }
}

/* The daemon takes an upload whole or not at all, so there is nothing to finish. */
static void stop_watching(G_GNUC_UNUSED int signal_number)
{
    _exit(EXIT_SUCCESS);
}

static int push_and_watch(struct push *push)
{
    struct error err;
    /* Waiting for a mistyped name to appear would help nobody. */
    if (push->zone && !g_file_test(push->path, G_FILE_TEST_IS_REGULAR)) {
        fail(&err, ERROR_NOT_FOUND, "cannot watch %s: there is no such file", push->path);
        return report_failure(&err);
    }
    push->watch = watch_new(&err);
    if (push->watch) {
        signal(SIGINT, stop_watching);
        signal(SIGTERM, stop_watching);
        print_line(stdout, "watching %s and its files; Ctrl-C stops", push->path);
        push->settled = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
        push_on_each_save(push, &err);
        g_hash_table_unref(push->settled);
        watch_free(push->watch);
    }
    return report_failure(&err);
}

/* ---- The command line ---- */

static bool check_request(const struct push *push, const char *server, struct error *err)
{
    if (!push->path)
        return fail(err, ERROR_INVALID, "FILE is missing: name the map, grid or folder to upload");
    if (!server)
        return fail(err, ERROR_INVALID,
                    "--server is missing: give a URL such as http://127.0.0.1:8080");
    bool is_folder = g_file_test(push->path, G_FILE_TEST_IS_DIR);
    if (!is_folder && !push->zone)
        return fail(err, ERROR_INVALID,
                    "--zone is missing: name the zone to create or replace, as %s is no folder",
                    push->path);
    if (is_folder && push->zone)
        return fail(err, ERROR_INVALID,
                    "%s is a folder, whose maps are named after their files; leave out --zone",
                    push->path);
    const char *biome = push->options.biome;
    return remote_check_address(server, err) &&
           (is_folder || name_check("zone", push->zone, err)) &&
           (!biome || name_check("biome", biome, err));
}

static bool read_preference(const char *side, struct push_options *options, struct error *err)
{
    if (!side)
        return true;
    if (!options->merge)
        return fail(err, ERROR_INVALID, "--prefer needs --merge");
    options->prefer = strcmp(side, "files") == 0    ? "upload"
                      : strcmp(side, "server") == 0 ? "live"
                                                    : NULL;
    return options->prefer ||
           fail(err, ERROR_INVALID, "--prefer is \"%s\"; it must be files or server", side);
}

static int run(int argc, char **argv, struct push *push)
{
    g_autofree char *server = NULL, *zone = NULL, *biome = NULL, *token_file = NULL, *side = NULL;
    gboolean watching = false, merge = false;
    const GOptionEntry options[] = {
        {"server", 0, 0, G_OPTION_ARG_STRING, &server, "The daemon's address", "URL"},
        {"zone", 0, 0, G_OPTION_ARG_STRING, &zone, "The zone that a FILE creates or replaces",
         "NAME"},
        {"biome", 0, 0, G_OPTION_ARG_STRING, &biome,
         "The biome of a grid that names none (" DEFAULT_BIOME ")", "NAME"},
        {"token-file", 0, 0, G_OPTION_ARG_FILENAME, &token_file, "Send this file's first token",
         "FILE"},
        {"watch", 0, 0, G_OPTION_ARG_NONE, &watching, "Push again on each save of a map or its art",
         NULL},
        {"merge", 0, 0, G_OPTION_ARG_NONE, &merge,
         "Keep the tiles painted on the server since the last push", NULL},
        {"prefer", 0, 0, G_OPTION_ARG_STRING, &side,
         "In a merge, who wins a tile that both changed: files or server", "SIDE"},
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GOptionContext) context = g_option_context_new("FILE|FOLDER --server URL");
    g_option_context_set_summary(
        context, "Uploads a Tiled map with its tilesets and images, or a CSV or JSON grid, to a "
                 "daemon.\nEach map in a FOLDER becomes a zone that is named after its file.");
    g_option_context_add_main_entries(context, options, NULL);
    g_option_context_add_group(context, import_option_group(&push->options.import));
    if (!parse_options(context, &argc, &argv, 1))
        return EXIT_USAGE;

    struct error err;
    push->path = argc > 1 ? argv[1] : NULL;
    push->zone = zone;
    push->options.biome = biome;
    push->options.merge = merge;
    if (!check_request(push, server, &err) || !read_preference(side, &push->options, &err))
        return report_usage("%s", err.message);
    push->options.remote = remote_new(server, token_file, &err);
    if (!push->options.remote)
        return report_failure(&err);
    return watching ? push_and_watch(push) : push_all(push);
}

int command_push(int argc, char **argv)
{
    struct push push = {0};
    int status = run(argc, argv, &push);
    remote_free(push.options.remote);
    import_options_clear(&push.options.import);
    return status;
}
