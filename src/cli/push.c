/* `isobake push`: uploads a map or a grid, once or on every save. */
#include <curl/curl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/commands.h"
#include "cli/gather.h"
#include "cli/push_upload.h"
#include "cli/push_watch.h"
#include "cli/usage.h"
#include "http/tokens.h"
#include "world/zone.h"

enum { FIRST_RETRY_MS = 100, LONGEST_RETRY_MS = 3000 };

static int print_failure(const struct error *err, const char *remark)
{
    print_line(stderr, "%s: %s%s", g_get_prgname(), err->message, remark);
    return EXIT_FAILURE;
}

static const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

static long long number_in(const json_t *reply, const char *key)
{
    return json_integer_value(json_object_get(reply, key));
}

static bool push_files(const char *path, const struct bundle *files, const struct destination *to,
                       struct error *err)
{
    bool created;
    json_t *reply = upload(to, files, &created, err);
    if (!reply)
        return false;
    const json_t *warnings = json_object_get(reply, "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++) {
        const char *warning = json_string_value(json_array_get(warnings, i));
        if (warning)
            print_line(stderr, "%s: warning: %s", g_get_prgname(), warning);
    }
    size_t chunks = json_array_size(json_object_get(reply, created ? "chunks" : "dirty"));
    print_line(stdout, "pushed %s (%zu file%s) to %s: %lldx%lld, revision %lld, %zu chunk%s %s",
               path, files->count, plural(files->count), to->zone, number_in(reply, "width"),
               number_in(reply, "height"), number_in(reply, "revision"), chunks, plural(chunks),
               created ? "created" : "changed");
    json_decref(reply);
    return true;
}

static int push_once(const char *path, const struct destination *to)
{
    struct error err;
    struct bundle *files = gather_files(path, NULL, &err);
    bool pushed = files && push_files(path, files, to, &err);
    bundle_release(files);
    return pushed ? EXIT_SUCCESS : print_failure(&err, "");
}

/* Reads until no file has changed meanwhile, so that what goes up is one whole save. As with
 * upload(), ERROR_INVALID means that a change to the files could help. */
static struct bundle *gather_whole_save(const char *path, struct watch *watch, struct error *err)
{
    for (;;) {
        g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
        struct bundle *files = gather_files(path, paths, err);
        if (!files)
            err->kind = ERROR_INVALID;
        bool watched = watch_add(watch, paths, err);
        if (watched && !watch_wait(watch, 0))
            return files;
        bundle_release(files);
        if (!watched)
            return NULL;
    }
}

/* Returns only on a failure that neither a save nor waiting can mend. */
static void push_on_each_save(const char *path, const struct destination *to, struct watch *watch,
                              struct error *err)
{
    int retry_ms = 0;
    for (;;) {
        struct bundle *files = gather_whole_save(path, watch, err);
        bool pushed = files && push_files(path, files, to, err);
        bundle_release(files);

        if (!pushed && err->kind == ERROR_UNAVAILABLE) {
            if (retry_ms == 0)
                print_failure(err, "; trying again until it works");
            retry_ms = CLAMP(2 * retry_ms, FIRST_RETRY_MS, LONGEST_RETRY_MS);
            watch_wait(watch, retry_ms);
            continue;
        }
        if (!pushed && err->kind != ERROR_INVALID)
            return;
        if (!pushed)
            print_failure(err, "; waiting for the next save");
        retry_ms = 0;
        watch_wait(watch, -1);
    }
}

/* The daemon takes an upload whole or not at all, so there is nothing to finish. */
static void stop_watching(G_GNUC_UNUSED int signal_number)
{
    _exit(EXIT_SUCCESS);
}

static int push_and_watch(const char *path, const struct destination *to)
{
    struct error err;
    /* Waiting for a mistyped name to appear would help nobody. */
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        fail(&err, ERROR_NOT_FOUND, "cannot watch %s: there is no such file", path);
        return print_failure(&err, "");
    }
    struct watch *watch = watch_new(&err);
    if (watch) {
        signal(SIGINT, stop_watching);
        signal(SIGTERM, stop_watching);
        print_line(stdout, "watching %s and its files; Ctrl-C stops", path);
        push_on_each_save(path, to, watch, &err);
        watch_free(watch);
    }
    return print_failure(&err, "");
}

static int push(const char *path, struct destination to, const char *token_file, bool watching)
{
    struct error err;
    if (!upload_check_server(to.server, &err) || !name_check("zone", to.zone, &err) ||
        (to.biome && !name_check("biome", to.biome, &err)))
        return report_usage("%s", err.message);
    struct tokens *tokens = token_file ? tokens_load(token_file, &err) : NULL;
    if (token_file && !tokens)
        return print_failure(&err, "");
    to.token = tokens ? tokens_first(tokens) : NULL;

    curl_global_init(CURL_GLOBAL_DEFAULT);
    int status = watching ? push_and_watch(path, &to) : push_once(path, &to);
    curl_global_cleanup();
    tokens_free(tokens);
    return status;
}

int command_push(int argc, char **argv)
{
    g_autofree char *server = NULL, *zone = NULL, *biome = NULL, *token_file = NULL;
    gboolean watching = false;
    const GOptionEntry options[] = {
        {"server", 0, 0, G_OPTION_ARG_STRING, &server, "The daemon's address", "URL"},
        {"zone", 0, 0, G_OPTION_ARG_STRING, &zone, "The zone to create or replace", "NAME"},
        {"biome", 0, 0, G_OPTION_ARG_STRING, &biome,
         "The biome of a grid that names none (" DEFAULT_BIOME ")", "NAME"},
        {"token-file", 0, 0, G_OPTION_ARG_FILENAME, &token_file, "Send this file's first token",
         "FILE"},
        {"watch", 0, 0, G_OPTION_ARG_NONE, &watching,
         "Push again on each save of the map or its art", NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GOptionContext) context = g_option_context_new("FILE --server URL --zone NAME");
    g_option_context_set_summary(context, "Uploads a Tiled map with its tilesets and images, or a "
                                          "CSV or JSON grid, to a daemon.");
    g_option_context_add_main_entries(context, options, NULL);
    if (!parse_options(context, &argc, &argv, 1))
        return EXIT_USAGE;

    if (argc < 2)
        return report_usage("FILE is missing: name the map or the grid to upload");
    if (!server)
        return report_usage("--server is missing: give a URL such as http://127.0.0.1:8080");
    if (!zone)
        return report_usage("--zone is missing: name the zone to create or replace");
    return push(argv[1], (struct destination){server, zone, biome, NULL}, token_file, watching);
}
