#include "http/server.h"

#include <errno.h>
#include <malloc.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/this_thread.h"
#include "http/access.h"
#include "http/assets.h"
#include "http/compression.h"
#include "http/conditions.h"
#include "http/connections.h"
#include "http/exchange.h"
#include "http/large_replies.h"
#include "http/subscribers.h"
#include "http/traffic.h"

enum {
    SWEEP_MS = 250, /* how often deadlines are looked at */
    MAX_TURN_SECONDS = 5,
    IMPORT_QUEUE = 256,
};

/* The loop's own. */
struct loop {
    struct server *server;
    int events; /* libmicrohttpd's epoll descriptor */
    int64_t sweep_ns, stop_by_ns;
    uint64_t swept_requests, trimmed_requests;
};

static void read_mail(struct loop *loop)
{
    struct server *server = loop->server;
    struct mail mail = mailbox_take(&server->mailbox);
    for (GList *link; (link = g_queue_pop_head_link(&mail.woken));)
        exchange_resume(link->data);
    if (mail.tokens) {
        tokens_free(server->tokens);
        server->tokens = mail.tokens;
        subscribers_recheck_access(server->subscribers);
    }
    if (mail.zones_changed)
        subscribers_notify(server->subscribers);
    if (mail.stop_by_ns) {
        /* If systemd holds the socket too, new clients wait in its backlog for the next daemon.
         * If not, they are refused at once, and the port is free. */
        close(MHD_quiesce_daemon(server->mhd));
        server->draining = true;
        loop->stop_by_ns = mail.stop_by_ns;
        subscribers_end(server->subscribers);
    }
}

static void sweep(struct loop *loop, int64_t now)
{
    struct server *server = loop->server;
    loop->sweep_ns = now + SWEEP_MS * NS_PER_MS;
    atomic_store(&server->turned_ns, now);
    subscribers_sweep(server->subscribers, now);
    connections_expire(server->connections, now, exchange_time_out);

    /* Once a burst is over, what it freed goes back to the system. */
    uint64_t requests = traffic_total(server->traffic);
    if (requests == loop->swept_requests && requests != loop->trimmed_requests && !server->parked) {
        malloc_trim(0);
        loop->trimmed_requests = requests;
    }
    loop->swept_requests = requests;
}

static int64_t turn(struct loop *loop)
{
    struct server *server = loop->server;
    struct pollfd watched[2 + MAX_LINGERING];
    watched[0] = (struct pollfd){.fd = loop->events, .events = POLLIN};
    watched[1] = (struct pollfd){.fd = server->mailbox.bell, .events = POLLIN};
    int lingering = connections_watch_lingering(server->connections, watched + 2);

    MHD_UNSIGNED_LONG_LONG wait_ms = SWEEP_MS;
    MHD_get_timeout(server->mhd, &wait_ms);
    poll(watched, 2 + (nfds_t)lingering, (int)MIN(wait_ms, SWEEP_MS));

    int64_t now = clock_now_ns();
    connections_drain_lingering(server->connections, watched + 2, lingering, now);
    if (watched[1].revents)
        read_mail(loop);
    if (now >= loop->sweep_ns)
        sweep(loop, now);
    MHD_run(server->mhd);
    return now;
}

static void *run_loop(void *argument)
{
    struct server *server = argument;
    this_thread_name("http");
    struct loop loop = {
        server, .events = MHD_get_daemon_info(server->mhd, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd};
    int64_t now;
    do
        now = turn(&loop);
    while (!server->draining ||
           (now < loop.stop_by_ns && connections_are_busy(server->connections, now)));
    return NULL;
}

static void zones_changed(void *context)
{
    struct server *server = context;
    mailbox_open(&server->mailbox)->zones_changed = true;
    mailbox_close(&server->mailbox);
}

static struct pool *start_pool(const char *name, int threads, int large_threads, int queue_limit)
{
    return pool_new(&(struct pool_options){name, threads, (size_t)queue_limit, PRIORITY_PROMPT,
                                           .large_threads = large_threads,
                                           .large_cost = LARGE_JOB});
}

static void server_free(struct server *server)
{
    if (server->mhd)
        MHD_stop_daemon(server->mhd);
    pool_free(server->importers);
    pool_free(server->scribes);
    pool_free(server->historian);
    pool_free(server->followers);
    assets_free(server->assets);
    traffic_free(server->traffic);
    subscribers_free(server->subscribers);
    connections_free(server->connections);
    large_replies_free(server->large_replies);
    g_free(server->lengths);
    cache_free(server->compressed);
    tokens_free(server->tokens);
    mailbox_clear(&server->mailbox);
    g_free(server);
}

struct server *server_start(const struct server_options *options, struct service *service,
                            struct error *err)
{
    struct server *server = g_new0(struct server, 1);
    server->service = service;
    server->options = *options;
    server->tokens = g_steal_pointer(&server->options.tokens);
    server->on_loopback = socket_is_on_loopback(options->listener);
    server->started_ms = clock_wall_ms();
    server->connections = connections_new(options->max_connections, options->request_timeout);
    server->subscribers = subscribers_new(connections_limit(server->connections));
    server->traffic = traffic_new();
    server->assets = assets_new();
    server->large_replies = large_replies_new(options->body_memory);
    server->lengths = known_lengths_new();
    server->compressed = compression_cache_new();
    atomic_init(&server->turned_ns, clock_now_ns());

    /* A connection has one job at most, so these never refuse: not even a write's reply. */
    int capacity = connections_capacity(server->connections);
    server->scribes = start_pool("scribe", 2, 1, capacity);
    server->historian = start_pool("historian", 2, 1, capacity);
    if (service_is_shared(service))
        server->followers = start_pool("follower", 4, 0, capacity);
    server->importers = start_pool("importer", 2, 1, IMPORT_QUEUE);

    mailbox_init(&server->mailbox);
    server->mhd = server->mailbox.bell < 0 ? NULL : exchanges_start(server);
    if (!server->mhd) {
        fail(err, ERROR_SYSTEM, "cannot start the HTTP server: %s", g_strerror(errno));
        server_free(server);
        return NULL;
    }
    service_watch(service, zones_changed, server);
    server->thread = thread_start(run_loop, server);
    return server;
}

void server_set_tokens(struct server *server, struct tokens *tokens)
{
    struct mail *mail = mailbox_open(&server->mailbox);
    tokens_free(mail->tokens);
    mail->tokens = tokens;
    mailbox_close(&server->mailbox);
}

void server_disown(struct server *server)
{
    server->disowned = true;
}

bool server_is_alive(struct server *server)
{
    return clock_now_ns() - atomic_load(&server->turned_ns) < MAX_TURN_SECONDS * NS_PER_SECOND;
}

bool server_stop(struct server *server, int deadline_seconds)
{
    mailbox_open(&server->mailbox)->stop_by_ns = clock_now_ns() + deadline_seconds * NS_PER_SECOND;
    mailbox_close(&server->mailbox);
    pthread_join(server->thread, NULL);
    int unfinished = connections_count_requests(server->connections);
    if (unfinished > 0)
        log_line(LOG_LEVEL_WARNING, "drain-timeout has passed; unfinished requests: %d",
                 unfinished);
    /* libmicrohttpd aborts if it is stopped with a suspended connection. */
    if (server->parked > 0)
        return false;
    service_watch(server->service, NULL, NULL);
    server_free(server);
    return true;
}
