#include "http/request.h"

#include <string.h>

#include "base/clock.h"
#include "http/compression.h"
#include "http/connections.h"
#include "http/routes.h"

enum { MAX_CHUNKS_ON_LOOP = 256, BYTES_AN_ITEM = 128 };

/* A proxy may send "http://host/path". */
static const char *skip_authority(const char *url)
{
    const char *host = *url == '/' ? NULL : strstr(url, "://");
    return host ? host + 3 + strcspn(host + 3, "/?") : url;
}

struct request *request_new(struct server *server, struct MHD_Connection *mhd, const char *url)
{
    url = skip_authority(url);
    size_t length = strcspn(url, "?");
    struct request *request = g_malloc(sizeof *request + strlen(url) + 1);
    *request = (struct request){
        .server = server,
        .service = server->service,
        .mhd = mhd,
        .started_ns = clock_now_ns(),
        .link.data = request,
        .err = g_new(struct error, 1),
        .has_nul = strstr(url, "%00") != NULL,
    };
    *request->err = (struct error){0};
    memcpy(request->path, url, strlen(url) + 1);
    request->query = request->path + length + (url[length] == '?');
    request->path[length] = '\0';
    return request;
}

void request_free(struct request *request)
{
    if (request->free_state)
        request->free_state(request->state);
    for (int i = 0; i < MAX_PATH_ARGUMENTS; i++)
        g_free(request->arguments[i]);
    edition_release(request->edition);
    biome_release(request->biome);
    g_free(request->author);
    bytes_release(request->waiter.content);
    body_clear(request);
    reply_clear(request);
    g_free(request->err);
    g_free(request);
}

const char *request_header(const struct request *request, const char *name)
{
    return MHD_lookup_connection_value(request->mhd, MHD_HEADER_KIND, name);
}

bool request_is(const struct request *request, const char *method)
{
    return strcmp(request->method, method) == 0;
}

bool request_is_deserted(const struct request *request)
{
    return connection_is_hung_up(request->connection);
}

void *request_keep(struct request *request, void *state, GDestroyNotify free_state)
{
    request->free_state = free_state;
    return request->state = state;
}

void request_set_edition(struct request *request, struct edition *edition)
{
    edition_release(request->edition);
    request->edition = edition;
    request->zone = edition_zone(edition);
}

const struct chunks *request_chunks(const struct request *request)
{
    return edition_chunks(request->edition, request->listing.cut);
}

/* False if one parks it. */
static bool run_steps(struct request *request)
{
    while (request->next && !request->failed) {
        step *next = request->next;
        request->next = NULL;
        bool succeeded = next(request, request->err);
        if (request->parked)
            return false;
        request->failed = !succeeded;
    }
    return true;
}

bool request_advance(struct request *request)
{
    if (!run_steps(request))
        return false;
    if (request->arrived && !request->answered) {
        request->answered = true;
        request->next = compress_reply;
        if (!run_steps(request))
            return false;
    }
    if (request->failed)
        reply_error(request, request->err);
    return true;
}

bool request_await(struct request *request, step *then)
{
    request->next = then;
    request->parked = true;
    return true;
}

bool request_then(struct request *request, bool ready, step *then, struct error *err)
{
    return ready ? then(request, err) : request_await(request, then);
}

static bool is_still_wanted(const struct request *request, struct error *err)
{
    return !request->route || !(request->route->needs & NEEDS_READ) ||
           !request_is_deserted(request) ||
           fail(err, ERROR_DESERTED, "whoever asked for it has left");
}

static void run_offloaded(void *argument, void *scratch)
{
    (void)scratch;
    struct request *request = argument;
    request->failed =
        !is_still_wanted(request, request->err) || !request->offloaded(request, request->err);
    request_wake(request);
}

bool request_offload(struct request *request, struct pool *pool, step *work, step *then,
                     struct error *err)
{
    request->offloaded = work;
    if (!pool_submit(pool, run_offloaded, request))
        return fail(err, ERROR_BUSY,
                    "too many such requests are waiting; the limit is %zu; try again shortly",
                    pool_queue_limit(pool));
    return request_await(request, then);
}

static bool make_chunks(struct request *request, struct error *err)
{
    (void)err;
    request_chunks(request);
    return true;
}

bool request_await_chunks(struct request *request, step *then, struct error *err)
{
    edition_ask(request->edition, request->listing);
    if (edition_peek(request->edition, request->listing.cut))
        return then(request, err);
    struct pool *lane = pool_for(request->server->scribes, zone_grid_bytes(request->zone));
    return request_offload(request, lane, make_chunks, then, err);
}

bool request_list_chunks(struct request *request, size_t count, step *work, struct error *err)
{
    if (count <= MAX_CHUNKS_ON_LOOP)
        return work(request, err);
    return request_offload(request, pool_for(request->server->scribes, count * BYTES_AN_ITEM), work,
                           NULL, err);
}

bool request_may_be_ahead(const struct request *request)
{
    return !request->caught_up && service_is_shared(request->service);
}

void request_wait_for_peers(const struct request *request, const char *zone)
{
    service_catch_up(request->service, zone, clock_now_ns() + NS_PER_SECOND);
}

/* The time spent in the queue counts, so that a crowd does not wait one second each. */
static bool follow(struct request *request, struct error *err)
{
    (void)err;
    service_catch_up(request->service, request->arguments[0], request->started_ns + NS_PER_SECOND);
    return true;
}

bool request_catch_up(struct request *request, struct error *err)
{
    request->caught_up = true;
    request_set_edition(request, NULL);
    biome_release(g_steal_pointer(&request->biome));
    return request_offload(request, request->server->followers, follow, route_start, err);
}

void request_wake(struct request *request)
{
    struct mailbox *mailbox = &request->server->mailbox;
    g_queue_push_tail_link(&mailbox_open(mailbox)->woken, &request->link);
    mailbox_close(mailbox);
}

static void content_arrived(struct cache_waiter *waiter)
{
    struct request *request = waiter->context;
    request->failed = !waiter->content;
    request_wake(request);
}

static bool waiter_has_left(const struct cache_waiter *waiter)
{
    return request_is_deserted(waiter->context);
}

struct cache_waiter *request_waiter(struct request *request)
{
    request->waiter =
        (struct cache_waiter){content_arrived, request, .err = request->err, waiter_has_left};
    return &request->waiter;
}
