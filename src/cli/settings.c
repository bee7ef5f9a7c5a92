#include "cli/settings.h"

#include <stddef.h>
#include <string.h>

#define FIELD(name) offsetof(struct settings, name)
#define MAX_SIZE (INT64_C(1024) << 30)

/* Each worker keeps scratch memory, and past this many the event loop is the limit. */
enum { MAX_DEFAULT_WORKERS = 8 };

const struct setting setting_table[] = {
    {"listen", &address_type, FIELD(listen), "127.0.0.1:8080",
     .help = "Address to serve on; port 0 picks a free one"},
    {"data", &folder_type, FIELD(data),
     .help = "Folder of the SQLite store (default: $STATE_DIRECTORY, or ~/.local/state/isobake)"},
    {"database", &database_type, FIELD(database),
     .help = "Keep everything in PostgreSQL instead: postgresql://USER@HOST/NAME"},
    {"history", &count_type, FIELD(history), "1000", .min = 1, .max = 1000000000,
     .help = "Revisions kept of each zone"},
    {"biomes", &folder_type, FIELD(biomes), .reloads = true,
     .help = "Folder of NAME.json biomes to add to the built-in ones"},
    {"demo", &switch_type, FIELD(demo), .help = "Create the zone \"demo\" if it is absent"},
    {"chunk-size", &chunk_size_type, FIELD(chunk_size), "16", .help = "Tiles along a chunk's side"},
    {"cache-bytes", &size_type, FIELD(cache_bytes), "128M", .min = 1, .max = MAX_SIZE,
     .reloads = true, .help = "Memory for baked chunks, squares, atlases and pictures"},
    {"cache-slots", &count_type, FIELD(cache_slots), "0", .max = 1000000000, .reloads = true,
     .help = "Most chunks and squares to cache; 0 for no limit"},
    {"webp-quality", &count_type, FIELD(webp_quality), "80", .min = 1, .max = 100,
     .help = "Quality of lossy WebP, from 1 to 100"},
    {"workers", &count_type, FIELD(workers), .min = 1, .max = 256,
     .help = "Threads that bake (default: one a core, at most 8)"},
    {"bake-queue", &count_type, FIELD(bake_queue), "1024", .min = 1, .max = 1000000,
     .help = "Bakes that may wait for a worker"},
    {"token-file", &file_type, FIELD(token_file), .reloads = true,
     .help = "Writes need a bearer token from this file; a line is TOKEN or NAME TOKEN"},
    {"read-token-file", &file_type, FIELD(read_token_file), .reloads = true,
     .help = "Tokens that may read and never write, in the same form"},
    {"private-reads", &switch_type, FIELD(private_reads), .help = "Reads need a token too"},
    {"allow-origin", &origins_type, FIELD(allow_origin),
     .help = "Let pages of this origin use the API; * for any; may be repeated"},
    {"zone-memory", &size_type, FIELD(zone_memory), "1G", .min = 1, .max = MAX_SIZE,
     .help = "Memory for all zones and their art"},
    {"body-memory", &size_type, FIELD(body_memory), "256M", .min = 1, .max = MAX_SIZE,
     .help = "Memory for all request bodies in flight"},
    {"max-connections", &count_type, FIELD(max_connections), "8192", .min = 1, .max = 1000000,
     .help = "Most connections at once"},
    {"request-timeout", &seconds_type, FIELD(request_timeout), "30", .min = 1, .max = 86400,
     .help = "Time for a request to arrive, and for its reply to leave"},
    {"drain-timeout", &seconds_type, FIELD(drain_timeout), "10", .max = 3600,
     .help = "Time that requests in flight get after SIGTERM"},
    {"access-log", &switch_type, FIELD(access_log), .help = "Log a line for each request"},
    {0},
};

const struct setting *setting_named(const char *name)
{
    for (const struct setting *setting = setting_table; setting->name; setting++) {
        if (strcmp(setting->name, name) == 0)
            return setting;
    }
    return NULL;
}

char *default_data_folder(void)
{
    const char *folders = g_getenv("STATE_DIRECTORY"); /* systemd joins several with colons */
    if (folders && folders[0] != '\0')
        return g_strndup(folders, strcspn(folders, ":"));
    return g_build_filename(g_get_user_state_dir(), "isobake", NULL);
}

/* A credential that the service unit loads, or NULL if the operator has not made it. */
static char *find_credential(const char *name)
{
    const char *folder = g_getenv("CREDENTIALS_DIRECTORY");
    if (!folder)
        return NULL;
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS) ? g_steal_pointer(&path) : NULL;
}

struct settings *settings_new(void)
{
    struct settings *settings = g_new0(struct settings, 1);
    for (const struct setting *setting = setting_table; setting->name; setting++) {
        struct error err;
        if (setting->initial && !settings_set(settings, setting, setting->initial, &err))
            g_error("%s", err.message);
    }
    settings->data = default_data_folder();
    settings->token_file = find_credential("isobake.tokens");
    settings->read_token_file = find_credential("isobake.read-tokens");
    settings->workers = MIN(g_get_num_processors(), MAX_DEFAULT_WORKERS);
    return settings;
}

void settings_free(struct settings *settings)
{
    if (!settings)
        return;
    for (const struct setting *setting = setting_table; setting->name; setting++)
        settings_unset(settings, setting);
    g_free(settings);
}

bool settings_set(struct settings *settings, const struct setting *setting, const char *text,
                  struct error *err)
{
    return setting->type->parse(setting, text, (char *)settings + setting->offset, err);
}

void settings_unset(struct settings *settings, const struct setting *setting)
{
    if (setting->type->clear)
        setting->type->clear((char *)settings + setting->offset);
}

bool settings_check(const struct settings *settings, struct error *err)
{
    if (settings->private_reads && !settings->token_file && !settings->read_token_file)
        return fail(err, ERROR_INVALID,
                    "private-reads needs token-file or read-token-file, or no one could read");
    return true;
}

static char *format_setting(const struct settings *settings, const struct setting *setting)
{
    return setting->type->format((const char *)settings + setting->offset);
}

void settings_print(const struct settings *settings, FILE *out)
{
    for (const struct setting *setting = setting_table; setting->name; setting++) {
        g_autofree char *value = format_setting(settings, setting);
        if (value)
            fprintf(out, "%s = %s\n", setting->name, value);
        else
            fprintf(out, "# %s is not set\n", setting->name);
    }
}

bool settings_differ(const struct settings *a, const struct settings *b,
                     const struct setting *setting)
{
    if (setting->type == &database_type) /* every URL is formatted alike */
        return g_strcmp0(a->database, b->database) != 0;
    g_autofree char *first = format_setting(a, setting);
    g_autofree char *second = format_setting(b, setting);
    return g_strcmp0(first, second) != 0;
}
