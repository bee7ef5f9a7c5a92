#include "cli/daemon.h"

#include <fcntl.h>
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
    struct tokens *tokens; /* of both files; NULL if there is neither */
    GPtrArray *biomes;
};

struct daemon {
    const struct serve_flags *flags;
    void (*wake)(void);
    struct configuration config; /* in force: as at the start, but for what reloads have changed */
    int listener;                /* stays open from one server to the next */
    char *url;
    struct store *store;
    struct service *service;
    struct server *server;
};

static struct tokens *load_token_file(const char *path, struct error *err)
{
    struct tokens *tokens = tokens_load(path, err);
    /* Most often it is the last word of a heading that lacks its #. */
    int line = tokens ? tokens_weak_line(tokens) : 0;
    if (line)
        log_line(LOG_LEVEL_WARNING,
                 "%s:%d: the last word is a token, and at under %d characters easy to guess; "
                 "a comment starts with #",
                 path, line, STRONG_TOKEN_LENGTH);
    return tokens;
}

static bool load_tokens(struct configuration *config, struct error *err)
{
    const struct settings *settings = config->settings;
    if (settings->token_file && !(config->tokens = load_token_file(settings->token_file, err)))
        return false;
    if (!settings->read_token_file)
        return true;
    struct tokens *readers = load_token_file(settings->read_token_file, err);
    if (readers)
        config->tokens = tokens_with_readers(config->tokens, readers);
    return readers != NULL;
}

/* Clear it afterwards, even on failure. */
static bool configuration_load(struct configuration *config, const struct serve_flags *flags,
                               struct error *err)
{
    *config = (struct configuration){.settings = serve_flags_settings(flags, err)};
    if (!config->settings || !load_tokens(config, err))
        return false;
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

static bool start_service(struct daemon *daemon, struct error *err)
{
    const struct settings *settings = daemon->config.settings;
    const struct store_options where = {settings->data, settings->database, daemon->wake};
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
        .webp_quality = (int)settings->webp_quality,
    };
    daemon->service = service_new(&options, daemon->store, daemon->config.biomes, err);
    if (!daemon->service)
        return false;
    if (settings->demo && !service_create_demo(daemon->service, err))
        return fail_in(err, "cannot create the demo zone");
    return true;
}

static bool start_server(struct daemon *daemon, struct error *err)
{
    const struct settings *settings = daemon->config.settings;
    const struct server_options options = {
        .listener = daemon->listener,
        .tokens = tokens_retain(daemon->config.tokens),
        .private_reads = settings->private_reads,
        .origins = (const char *const *)settings->allow_origin,
        .max_connections = (int)settings->max_connections,
        .request_timeout = (int)settings->request_timeout,
        .body_memory = (size_t)settings->body_memory,
        .access_log = settings->access_log,
    };
    daemon->server = server_start(&options, daemon->service, err);
    if (daemon->server) /* it has taken that descriptor over */
        daemon->listener = fcntl(daemon->listener, F_DUPFD_CLOEXEC, 0);
    return daemon->server != NULL;
}

/* Once the server has stopped, or if it never started. */
static void *close_service(void *argument)
{
    struct daemon *daemon = argument;
    g_clear_pointer(&daemon->service, service_free);
    g_clear_pointer(&daemon->store, store_close);
    return NULL;
}

/* False if threads were still busy at the deadline. */
static bool stop_serving(struct daemon *daemon)
{
    int drain_seconds = (int)daemon->config.settings->drain_timeout;
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += drain_seconds + TEARDOWN_SECONDS;
    /* A database that has stopped answering would hold the teardown for ever. */
    return server_stop(g_steal_pointer(&daemon->server), drain_seconds) &&
           pthread_timedjoin_np(thread_start(close_service, daemon), NULL, &deadline) == 0;
}

static void daemon_free(struct daemon *daemon)
{
    if (daemon->listener >= 0)
        close(daemon->listener);
    close_service(daemon);
    configuration_clear(&daemon->config);
    g_free(daemon->url);
    g_free(daemon);
}

static const char *describe_access(const struct settings *settings)
{
    if (settings->token_file)
        return "writes need a token";
    return settings->read_token_file ? "no token may write" : "there is no token file";
}

struct daemon *daemon_start(const struct serve_flags *flags, void (*wake)(void), struct error *err)
{
    struct daemon *daemon = g_new(struct daemon, 1);
    *daemon = (struct daemon){.flags = flags, .wake = wake, .listener = -1};
    /* The socket comes first, so that clients wait in its backlog while the zones load. */
    if (configuration_load(&daemon->config, flags, err))
        daemon->listener = listener_open(daemon->config.settings->listen, err);
    if (daemon->listener < 0 || !start_service(daemon, err) || !start_server(daemon, err)) {
        daemon_free(daemon);
        return NULL;
    }
    const struct settings *settings = daemon->config.settings;
    daemon->url = listener_url(daemon->listener);
    log_line(LOG_LEVEL_INFO, "%s started; zones are kept in %s; %s", PACKAGE_STRING,
             settings->database ? "PostgreSQL" : settings->data, describe_access(settings));
    return daemon;
}

/* Snapshots, histories, events and caches all rest on revisions that are gone, and whose numbers
 * will be given again. Only a new start is sure to be rid of them all. */
bool daemon_recover(struct daemon *daemon, struct error *err)
{
    if (!store_has_lost(daemon->store))
        return true;
    log_line(LOG_LEVEL_WARNING, "the database has lost changes that this daemon had seen; loading "
                                "all zones again");
    server_disown(daemon->server);
    if (!stop_serving(daemon))
        return fail(err, ERROR_SYSTEM, "work on the old zones has not finished");
    if (!start_service(daemon, err) || !start_server(daemon, err))
        return false;
    log_line(LOG_LEVEL_INFO, "serving what the database holds");
    return true;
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
    struct configuration *running = &daemon->config;
    /* A half-saved file must not open the daemon to everyone. */
    if (running->tokens && !config->tokens)
        return fail(err, ERROR_INVALID, "%s is gone; turning tokens off takes a restart",
                    running->settings->token_file ? "token-file" : "read-token-file");

    /* The only step that can still fail goes first. */
    if (!service_set_biomes(daemon->service, config->biomes, err))
        return false;
    g_ptr_array_unref(running->biomes);
    running->biomes = g_steal_pointer(&config->biomes);

    if (config->tokens) {
        tokens_free(running->tokens);
        running->tokens = g_steal_pointer(&config->tokens);
        server_set_tokens(daemon->server, tokens_retain(running->tokens));
        g_free(running->settings->token_file);
        running->settings->token_file = g_steal_pointer(&config->settings->token_file);
        g_free(running->settings->read_token_file);
        running->settings->read_token_file = g_steal_pointer(&config->settings->read_token_file);
    }
    running->settings->cache_bytes = config->settings->cache_bytes;
    running->settings->cache_slots = config->settings->cache_slots;
    service_set_cache_limits(daemon->service, (size_t)running->settings->cache_bytes,
                             (size_t)running->settings->cache_slots);
    warn_of_unapplied(running->settings, config->settings);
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

bool daemon_stop(struct daemon *daemon)
{
    close(daemon->listener); /* so that the port is free once the server lets go of it */
    daemon->listener = -1;
    if (!stop_serving(daemon))
        return false;
    daemon_free(daemon);
    return true;
}
