#include "http/exchange.h"

#include <string.h>

#include "base/clock.h"
#include "http/connections.h"
#include "http/routes.h"
#include "http/traffic.h"

enum {
    /* For a request's headers and its reply's. It is cleared after each request, so more is slower.
     */
    CONNECTION_MEMORY = 16 << 10,
    MAX_HEAD_MEMORY = CONNECTION_MEMORY - (2 << 10),
    FIELD_MEMORY = 64, /* for each header, cookie and query parameter, beside its text */
    /* Of a refused request. Reading this much costs less than a new connection. */
    MAX_SKIPPED_BODY = 64 << 10,
};

static void on_connection(void *context, struct MHD_Connection *mhd, void **slot,
                          enum MHD_ConnectionNotificationCode code)
{
    struct server *server = context;
    if (code == MHD_CONNECTION_NOTIFY_STARTED)
        *slot = connection_open(
            server->connections,
            MHD_get_connection_info(mhd, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd);
    else
        connection_close(server->connections, *slot);
}

/* The only call that sees the URL before it is decoded. */
static void *on_request_line(void *context, const char *url, struct MHD_Connection *mhd)
{
    struct server *server = context;
    struct request *request = request_new(server, mhd, url ? url : "");
    struct connection *connection = request->connection =
        MHD_get_connection_info(mhd, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    connection->request = request;
    connection_allow_time(server->connections, connection, request->started_ns);
    return request;
}

static bool check_room(const struct request *request, struct error *err)
{
    return !request->connection->surplus ||
           fail(err, ERROR_BUSY, "too many connections; the limit (max-connections) is %d",
                connections_limit(request->server->connections));
}

/* libmicrohttpd keeps a second copy of the cookies. */
static size_t head_memory(const struct request *request)
{
    const char *cookies = request_header(request, "Cookie");
    int fields = MHD_get_connection_values(
        request->mhd, MHD_HEADER_KIND | MHD_COOKIE_KIND | MHD_GET_ARGUMENT_KIND, NULL, NULL);
    return MHD_get_connection_info(request->mhd, MHD_CONNECTION_INFO_REQUEST_HEADER_SIZE)
               ->header_size +
           (cookies ? strlen(cookies) : 0) + (size_t)fields * FIELD_MEMORY;
}

/* Sends the reply's problem without libmicrohttpd, and ends the connection. */
static enum MHD_Result cut_short(struct request *request)
{
    reply_send_raw(request, request->connection->socket);
    connection_linger(request->server->connections, request->connection);
    return MHD_NO;
}

/* With no room for its reply, a write would be made and never acknowledged. */
static enum MHD_Result refuse_head(struct request *request)
{
    g_autofree char *detail = g_strdup_printf(
        "the request line and headers take %zu bytes, with cookies counted twice; the limit is %d",
        head_memory(request), MAX_HEAD_MEMORY);
    reply_problem(request, MHD_HTTP_REQUEST_HEADER_FIELDS_TOO_LARGE, detail);
    return cut_short(request);
}

/* A reply given now closes the connection, so only a refusal that cannot wait is. */
static enum MHD_Result on_headers(struct request *request)
{
    if (head_memory(request) > MAX_HEAD_MEMORY)
        return refuse_head(request);
    struct error *err = request->err;
    bool can_go_on = check_room(request, err) && body_frame(request, err);
    request->failed = !can_go_on || !route_admit(request, err);
    if (!request->failed && request->next)
        return MHD_YES;

    struct body *body = &request->body;
    body->type = 0;
    if (can_go_on && !body->chunked && body->declared <= MAX_SKIPPED_BODY &&
        !request_header(request, "Expect"))
        return MHD_YES;
    request_advance(request);
    connection_linger(request->server->connections, request->connection);
    return reply_send(request);
}

static enum MHD_Result on_body(struct request *request, const char *data, size_t size)
{
    bool refused = request->failed || request->reply.status;
    if (refused || body_receive(request, data, size, request->err))
        return MHD_YES;
    reply_error(request, request->err);
    return cut_short(request);
}

static enum MHD_Result on_arrival(struct request *request)
{
    struct server *server = request->server;
    request->arrived = true;
    if (!request_advance(request)) {
        server->parked++;
        request->connection->deadline_ns = NO_DEADLINE;
        MHD_suspend_connection(request->mhd);
        return MHD_YES;
    }
    connection_allow_time(server->connections, request->connection, clock_now_ns());
    return reply_send(request);
}

static enum MHD_Result on_progress(void *context, struct MHD_Connection *mhd, const char *url,
                                   const char *method, const char *version, const char *data,
                                   size_t *size, void **slot)
{
    (void)context, (void)mhd, (void)url;
    struct request *request = *slot;
    if (request->timed_out)
        return MHD_NO;
    if (!request->method) {
        request->method = method;
        request->is_http_1_0 = strcmp(version, MHD_HTTP_VERSION_1_0) == 0;
        return on_headers(request);
    }
    if (*size == 0)
        return on_arrival(request);
    size_t received = *size;
    *size = 0;
    return on_body(request, data, received);
}

static void on_end(void *context, struct MHD_Connection *mhd, void **slot,
                   enum MHD_RequestTerminationCode code)
{
    (void)mhd, (void)code;
    struct server *server = context;
    struct request *request = g_steal_pointer(slot);
    if (!request)
        return;
    int64_t now = clock_now_ns();
    if (request->arrived && !request->reply.status)
        request->reply.status = CLIENT_CLOSED_REQUEST;
    traffic_note(server->traffic, request, now);
    request->connection->request = NULL;
    request->connection->idle_since_ns = now;
    connection_allow_time(server->connections, request->connection, now);
    request_free(request);
}

struct MHD_Daemon *exchanges_start(struct server *server)
{
    /* Its own epoll thread stalls when exactly 128 events are ready, and its pool of threads shares
     * connections out badly. */
    return MHD_start_daemon(
        MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL, on_progress, server, //
        MHD_OPTION_LISTEN_SOCKET, server->options.listener,                           //
        MHD_OPTION_CONNECTION_LIMIT, connections_capacity(server->connections),       //
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)CONNECTION_MEMORY,                //
        MHD_OPTION_NOTIFY_CONNECTION, on_connection, server,                          //
        MHD_OPTION_URI_LOG_CALLBACK, on_request_line, server,                         //
        MHD_OPTION_NOTIFY_COMPLETED, on_end, server,                                  //
        MHD_OPTION_END);
}

void exchange_resume(struct request *request)
{
    request->parked = false;
    request->server->parked--;
    MHD_resume_connection(request->mhd);
}

void exchange_time_out(struct request *request)
{
    if (request->arrived || request->reply.status)
        return;
    g_autofree char *detail =
        g_strdup_printf("the request did not arrive in time; the limit (request-timeout) is %d s",
                        request->server->options.request_timeout);
    request->timed_out = true;
    reply_problem(request, MHD_HTTP_REQUEST_TIMEOUT, detail);
    reply_send_raw(request, request->connection->socket);
}
