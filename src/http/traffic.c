#include "http/traffic.h"

#include <netdb.h>
#include <string.h>

#include "base/clock.h"
#include "base/log.h"
#include "http/routes.h"

enum { STATUSES = 600 };

struct traffic {
    struct histogram durations;
    uint64_t total;
    uint64_t counts[][STATUSES]; /* by the first route of a pattern; then one row for no route */
};

struct traffic *traffic_new(void)
{
    return g_malloc0(sizeof(struct traffic) + (route_count + 1) * sizeof(uint64_t[STATUSES]));
}

void traffic_free(struct traffic *traffic)
{
    g_free(traffic);
}

/* One word, so that a space in it cannot forge the fields after it. */
static char *as_field(const char *text)
{
    return g_uri_escape_string(text && *text ? text : "-", G_URI_RESERVED_CHARS_ALLOWED_IN_PATH "%",
                               false);
}

/* Without the query, which may hold a token. */
static void log_request(const struct request *request, int64_t duration_ns)
{
    char peer[NI_MAXHOST] = "-";
    const struct sockaddr *address =
        MHD_get_connection_info(request->mhd, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr;
    getnameinfo(address, sizeof(struct sockaddr_in6), peer, sizeof peer, NULL, 0, NI_NUMERICHOST);
    const struct reply *reply = &request->reply;
    g_autofree char *method = as_field(request->method);
    g_autofree char *path = as_field(request->path);
    bool named = request->author && *request->author;
    log_line(LOG_LEVEL_INFO, "%s %.20s %.300s %u %zu bytes %.3f ms%s%s", peer, method, path,
             reply->status, reply->content ? reply->content->size : 0,
             (double)duration_ns / NS_PER_MS, named ? " by " : "", named ? request->author : "");
}

static size_t row_of(const struct route *route)
{
    if (!route)
        return route_count;
    while (route > routes && strcmp(route[-1].pattern, route->pattern) == 0)
        route--;
    return (size_t)(route - routes);
}

void traffic_note(struct traffic *traffic, const struct request *request, int64_t now_ns)
{
    traffic->total++;
    if (!request->reply.status)
        return;
    traffic->counts[row_of(request->route)][request->reply.status]++;
    if (!request->reply.stream)
        histogram_observe(&traffic->durations, now_ns - request->started_ns);
    if (request->server->options.access_log)
        log_request(request, now_ns - request->started_ns);
}

void traffic_visit(const struct traffic *traffic,
                   void (*visit)(void *context, const char *route, unsigned status, uint64_t count),
                   void *context)
{
    for (size_t row = 0; row <= route_count; row++) {
        for (unsigned status = 0; status < STATUSES; status++) {
            if (traffic->counts[row][status])
                visit(context, row < route_count ? routes[row].pattern : "other", status,
                      traffic->counts[row][status]);
        }
    }
}

const struct histogram *traffic_durations(const struct traffic *traffic)
{
    return &traffic->durations;
}

uint64_t traffic_total(const struct traffic *traffic)
{
    return traffic->total;
}
