#include "cli/daemon.h"

#include <unistd.h>

#include "base/log.h"
#include "base/pool.h"
#include "cli/listener.h"
#include "formats/biome/biome_file.h"
#include "http/server.h"

enum { TEARDOWN_SECONDS = 2 };

/* The settings, with the files that they name. */
struct configuration {
    struct settings *settings;
    struct tokens *tokens; /* NULL if there is no token file */
    GPtrArray *biomes;
};

struct daemon {
    const struct serve_flags *flags;
    struct settings *settings; /* as at the start */
    bool has_tokens;
    int listener;
    char *url;
    struct store *store;
    struct service *service;
    struct server *server;
};

/* Most often it is the last word of a heading that lacks its #. */
static void warn_of_weak_token(const char *path, const struct tokens *tokens)
{
    int line = tokens_weak_line(tokens);
    if (line)
        log_line(LOG_LEVEL_WARNING,
                 "%s:%d: the last word is a token, and at under %d characters easy to guess; "
                 "a comment starts with #",
                 path, line, STRONG_TOKEN_LENGTH);
}

/* Clear it afterwards, even on failure. */
static bool configuration_load(struct configuration *config, const struct serve_flags *flags,
                               struct error *err)
{
    *config = (struct configuration){.settings = serve_flags_settings(flags, err)};
    if (!config->settings)
        return false;
    if (config->settings->token_file) {
        config->tokens = tokens_load(config->settings->token_file, err);
        if (!config->tokens)
            return false;
        warn_of_weak_token(config->settings->token_file, config->tokens);
    }
    config->biomes = biomes_load(config->settings->biomes, err);
    return config->biomes != NULL;
}

static void configuration_clear(struct configuration *config)
{
    settings_free(config->settings);
    tokens_free(config->tokens);
    g_clear_pointer(&config->biomes, g_ptr_array_unref);
}

bool daemon_check(const struct serve_flags *flags, FILE *out, struct error *err)
{
    struct configuration config;
    bool valid = configuration_load(&config, flags, err);
    if (valid)
        settings_print(config.settings, out);
    configuration_clear(&config);
    return valid;
}

static bool start_service(struct daemon *daemon, GPtrArray *biomes, struct error *err)
{
    const struct settings *settings = daemon->settings;
    const struct store_options where = {.folder = settings->data, .url = settings->database};
    daemon->store = store_open(&where, err);
    if (!daemon->store)
        return false;

    const struct service_options options = {
        .chunk_size = (int)settings->chunk_size,
        .workers = (int)settings->workers,
        .bake_queue = (size_t)settings->bake_queue,
        .cache_bytes = (size_t)settings->cache_bytes,
        .cache_slots = (size_t)settings->cache_slots,
        .zone_memory = (size_t)settings->zone_memory,
        .history = settings->history,
        .webp_quality = DEFAULT_WEBP_QUALITY,
    };
    daemon->service = service_new(&options, daemon->store, biomes, err);
    if (!daemon->service)
        return false;
    if (settings->demo && !service_create_demo(daemon->service, err))
        return fail_in(err, "cannot create the demo zone");
    return true;
}

static bool start_parts(struct daemon *daemon, struct configuration *config, struct error *err)
{
    const struct settings *settings = daemon->settings = g_steal_pointer(&config->settings);
    /* The socket comes first, so that clients wait in its backlog while the zones load. */
    daemon->listener = listener_open(settings->listen, err);
    if (daemon->listener < 0 || !start_service(daemon, config->biomes, err))
        return false;
    daemon->url = listener_url(daemon->listener);
    daemon->has_tokens = config->tokens != NULL;

    const struct server_options options = {
        .listener = daemon->listener,
        .tokens = g_steal_pointer(&config->tokens),
        .private_reads = settings->private_reads,
        .origins = (const char *const *)settings->allow_origin,
        .max_connections = (int)settings->max_connections,
        .request_timeout = (int)settings->request_timeout,
        .body_memory = (size_t)settings->body_memory,
        .access_log = settings->access_log,
    };
    daemon->server = server_start(&options, daemon->service, err);
    if (daemon->server)
        daemon->listener = -1; /* the server's now */
    return daemon->server != NULL;
}

/* Once the server has stopped, or if it never started. */
static void free_parts(struct daemon *daemon)
{
    if (daemon->listener >= 0)
        close(daemon->listener);
    service_free(daemon->service);
    store_close(daemon->store);
    settings_free(daemon->settings);
    g_free(daemon->url);
    g_free(daemon);
}

struct daemon *daemon_start(const struct serve_flags *flags, struct error *err)
{
    struct daemon *daemon = g_new(struct daemon, 1);
    *daemon = (struct daemon){.flags = flags, .listener = -1};
    struct configuration config;
    bool started = configuration_load(&config, flags, err) && start_parts(daemon, &config, err);
    configuration_clear(&config);
    if (!started) {
        free_parts(daemon);
        return NULL;
    }
    log_line(LOG_LEVEL_INFO, "%s started; zones are kept in %s; %s", PACKAGE_STRING,
             daemon->settings->database ? "PostgreSQL" : daemon->settings->data,
             daemon->has_tokens ? "writes need a token" : "there is no token file");
    return daemon;
}

const char *daemon_url(const struct daemon *daemon)
{
    return daemon->url;
}

bool daemon_is_alive(const struct daemon *daemon)
{
    return server_is_alive(daemon->server);
}

static void warn_of_unapplied(const struct settings *running, const struct settings *wanted)
{
    for (const struct setting *setting = setting_table; setting->name; setting++) {
        if (!setting->reloads && settings_differ(running, wanted, setting))
            log_line(LOG_LEVEL_WARNING, "%s has changed, but that takes a restart", setting->name);
    }
}

static bool apply_configuration(struct daemon *daemon, struct configuration *config,
                                struct error *err)
{
    /* A half-saved file must not open the daemon to everyone. */
    if (daemon->has_tokens && !config->tokens)
        return fail(err, ERROR_INVALID, "token-file is gone; turning tokens off takes a restart");
    /* The only step that can still fail goes first. */
    if (!service_set_biomes(daemon->service, config->biomes, err))
        return false;

    if (config->tokens) {
        server_set_tokens(daemon->server, g_steal_pointer(&config->tokens));
        daemon->has_tokens = true;
    }
    service_set_cache_limits(daemon->service, (size_t)config->settings->cache_bytes,
                             (size_t)config->settings->cache_slots);
    warn_of_unapplied(daemon->settings, config->settings);
    return true;
}

bool daemon_reload(struct daemon *daemon, struct error *err)
{
    struct configuration config;
    bool applied = configuration_load(&config, daemon->flags, err) &&
                   apply_configuration(daemon, &config, err);
    configuration_clear(&config);
    return applied;
}

static void *run_teardown(void *daemon)
{
    free_parts(daemon);
    return NULL;
}

bool daemon_stop(struct daemon *daemon)
{
    int drain_seconds = (int)daemon->settings->drain_timeout;
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += drain_seconds + TEARDOWN_SECONDS;
    /* A database that has stopped answering would hold the teardown for ever. */
    return server_stop(daemon->server, drain_seconds) &&
           pthread_timedjoin_np(thread_start(run_teardown, daemon), NULL, &deadline) == 0;
}
