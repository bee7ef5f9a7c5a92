#include "http/subscribers.h"

#include <inttypes.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <string.h>

#include "base/clock.h"
#include "http/access.h"
#include "http/connections.h"
#include "http/handlers/handlers.h"
#include "http/query.h"

enum {
    HEARTBEAT_SECONDS = 10,
    SEND_BUFFER = 64 << 10, /* so that the kernel does not hide a subscriber who has stalled */
};

/* Scripts never see a comment. The event has no id, so a reader's place in the stream stays. */
#define HEARTBEAT ": heartbeat\nevent: heartbeat\ndata: {}"

struct subscribers {
    GQueue all;
    int limit;
};

struct subscriber {
    struct request *request;
    int64_t revision; /* the last that it has been given */
    /* What is being sent: `head`, then `data` if there is any, then `tail`. */
    char head[128];
    struct bytes *data;
    const char *tail;
    size_t sent;
    int64_t heartbeat_ns;
    bool wants_cells;
    bool asleep; /* its connection is suspended */
    bool ending;
    GList link;
};

struct subscribers *subscribers_new(int max_connections)
{
    struct subscribers *subscribers = g_new0(struct subscribers, 1);
    subscribers->limit = MAX(1, max_connections * 3 / 4);
    return subscribers;
}

void subscribers_free(struct subscribers *subscribers)
{
    g_free(subscribers);
}

int subscribers_count(const struct subscribers *subscribers)
{
    return (int)subscribers->all.length;
}

static void set_message(struct subscriber *subscriber, const char *head, struct bytes *data)
{
    bytes_release(subscriber->data);
    g_strlcpy(subscriber->head, head, sizeof subscriber->head);
    subscriber->data = data;
    subscriber->tail = *head ? "\n\n" : "";
    subscriber->sent = 0;
}

/* The texts of two JSON objects that have members, as one. */
static struct bytes *join_objects(const struct bytes *first, const struct bytes *second)
{
    GString *text = g_string_sized_new(first->size + second->size);
    g_string_append_len(text, (const char *)first->data, (gssize)first->size - 1);
    g_string_append_c(text, ',');
    g_string_append_len(text, (const char *)second->data + 1, (gssize)second->size - 1);
    return bytes_take_string(text);
}

static bool take_next_event(struct subscriber *subscriber)
{
    const struct request *request = subscriber->request;
    struct event event = service_next_event(request->service, request->arguments[0],
                                            subscriber->revision, request->listing);
    if (event.kind == EVENT_NONE)
        return false;
    char head[sizeof subscriber->head];
    if (event.kind == EVENT_EDIT)
        g_snprintf(head, sizeof head, "id: %" PRId64 "\nevent: edit\ndata: ", event.revision);
    else
        g_snprintf(head, sizeof head,
                   "id: %" PRId64 "\nevent: %s\ndata: {\"revision\":%" PRId64 "}", event.revision,
                   event.kind == EVENT_RESET ? "reset" : "delete", event.revision);
    bool has_cells = event.cells && subscriber->wants_cells;
    set_message(subscriber, head,
                has_cells ? join_objects(event.data, event.cells) : bytes_retain(event.data));
    bytes_release(event.data);
    bytes_release(event.cells);
    subscriber->revision = event.revision;
    subscriber->ending = event.kind == EVENT_DELETE;
    return true;
}

/* The revision that it has may be given again to another write, so it must not resume from it. */
static bool take_disowning(struct subscriber *subscriber)
{
    if (!subscriber->request->server->disowned || subscriber->revision < 0)
        return false;
    subscriber->revision = -1;
    set_message(subscriber, "id: -1\nevent: reset\ndata: {\"revision\":0}", NULL);
    return true;
}

/* Copies as much of the message as is left and fits. */
static size_t copy_message(struct subscriber *subscriber, char *out, size_t room)
{
    const struct bytes *data = subscriber->data;
    const struct {
        const void *start;
        size_t size;
    } pieces[] = {
        {subscriber->head, strlen(subscriber->head)},
        {data ? (const void *)data->data : "", data ? data->size : 0},
        {subscriber->tail, strlen(subscriber->tail)},
    };
    size_t copied = 0;
    size_t skip = subscriber->sent;
    for (size_t i = 0; i < G_N_ELEMENTS(pieces); i++) {
        size_t skipped = MIN(skip, pieces[i].size);
        size_t size = MIN(pieces[i].size - skipped, room - copied);
        memcpy(out + copied, (const char *)pieces[i].start + skipped, size);
        skip -= skipped;
        copied += size;
    }
    subscriber->sent += copied;
    return copied;
}

/* Called when the socket has room. A subscriber who leaves it none runs into its deadline. */
static ssize_t read_stream(void *context, uint64_t position, char *out, size_t room)
{
    (void)position;
    struct subscriber *subscriber = context;
    struct request *request = subscriber->request;
    size_t size = copy_message(subscriber, out, room);
    while (size < room &&
           (subscriber->ending ? take_disowning(subscriber) : take_next_event(subscriber)))
        size += copy_message(subscriber, out + size, room - size);
    if (size > 0) {
        int64_t now = clock_now_ns();
        subscriber->heartbeat_ns = now + HEARTBEAT_SECONDS * NS_PER_SECOND;
        if (!subscriber->ending)
            connection_allow_time(request->server->connections, request->connection, now);
        return (ssize_t)size;
    }
    if (subscriber->ending)
        return MHD_CONTENT_READER_END_OF_STREAM;
    /* Without a suspension, libmicrohttpd would ask again at once. */
    set_message(subscriber, "", NULL);
    subscriber->asleep = true;
    request->connection->deadline_ns = NO_DEADLINE;
    MHD_suspend_connection(request->mhd);
    return 0;
}

static void rouse(struct subscriber *subscriber)
{
    struct request *request = subscriber->request;
    if (!subscriber->asleep)
        return;
    subscriber->asleep = false;
    connection_allow_time(request->server->connections, request->connection, clock_now_ns());
    MHD_resume_connection(request->mhd);
}

static void end_stream(struct subscriber *subscriber)
{
    subscriber->ending = true;
    rouse(subscriber);
    subscriber->request->connection->deadline_ns = clock_now_ns() + NS_PER_SECOND;
}

void subscribers_notify(struct subscribers *subscribers)
{
    for (GList *link = subscribers->all.head; link; link = link->next) {
        struct subscriber *subscriber = link->data;
        if (subscriber->asleep && take_next_event(subscriber))
            rouse(subscriber);
    }
}

void subscribers_sweep(struct subscribers *subscribers, int64_t now_ns)
{
    /* libmicrohttpd does not watch a suspended connection. */
    g_autofree struct pollfd *sockets = g_new(struct pollfd, subscribers->all.length + 1);
    nfds_t count = 0;
    for (GList *link = subscribers->all.head; link; link = link->next) {
        const struct subscriber *subscriber = link->data;
        sockets[count++] = (struct pollfd){subscriber->request->connection->socket, POLLRDHUP, 0};
    }
    poll(sockets, count, 0);

    GList *link = subscribers->all.head;
    for (nfds_t i = 0; i < count; i++, link = link->next) {
        struct subscriber *subscriber = link->data;
        if (subscriber->asleep && sockets[i].revents) {
            end_stream(subscriber);
        } else if (subscriber->asleep && now_ns >= subscriber->heartbeat_ns) {
            set_message(subscriber, HEARTBEAT, NULL);
            rouse(subscriber);
        }
    }
}

void subscribers_recheck_access(struct subscribers *subscribers)
{
    for (GList *link = subscribers->all.head; link; link = link->next) {
        struct subscriber *subscriber = link->data;
        struct error refusal;
        if (!access_may_read(subscriber->request, &refusal))
            end_stream(subscriber);
    }
}

void subscribers_end(struct subscribers *subscribers)
{
    for (GList *link = subscribers->all.head; link; link = link->next)
        end_stream(link->data);
}

static void unsubscribe(void *state)
{
    struct subscriber *subscriber = state;
    g_queue_unlink(&subscriber->request->server->subscribers->all, &subscriber->link);
    bytes_release(subscriber->data);
    g_free(subscriber);
}

static void subscribe(struct request *request, int64_t revision, bool wants_cells)
{
    struct server *server = request->server;
    struct subscriber *subscriber = request_keep(request, g_new(struct subscriber, 1), unsubscribe);
    *subscriber = (struct subscriber){request, revision, .wants_cells = wants_cells,
                                      .ending = server->draining, .link.data = subscriber};
    g_queue_push_tail_link(&server->subscribers->all, &subscriber->link);
    set_message(subscriber, "retry: 1000\n: subscribed", NULL);
    request->reply.stream = read_stream;
    /* The stream may last for months, and must not keep an old snapshot alive. */
    request_set_edition(request, NULL);

    /* A peer that has vanished never acknowledges a heartbeat. */
    int socket = request->connection->socket;
    const unsigned timeout_ms = (unsigned)server->options.request_timeout * 1000;
    setsockopt(socket, IPPROTO_TCP, TCP_USER_TIMEOUT, &timeout_ms, sizeof timeout_ms);
    setsockopt(socket, SOL_SOCKET, SO_SNDBUF, &(int){SEND_BUFFER}, sizeof(int));
}

/* The header is newer than the URL, since a browser adds it when it reconnects. An id that is no
 * revision gets a reset. */
static int64_t last_event_id(const struct request *request)
{
    const char *text = request_header(request, "Last-Event-ID");
    if (!text || !*text)
        text = query_text(request, "last_event_id");
    if (!text || !*text)
        return request->zone->revision;
    gint64 revision = -1;
    g_ascii_string_to_signed(text, 10, 0, INT64_MAX, &revision, NULL);
    return revision;
}

bool get_events(struct request *request, struct error *err)
{
    bool wants_cells = false;
    if (!query_switch(request, "cells", &wants_cells, err))
        return false;
    int64_t revision = last_event_id(request);
    if (revision > request->zone->revision && request_may_be_ahead(request))
        return request_catch_up(request, err);
    const struct subscribers *subscribers = request->server->subscribers;
    if (subscribers_count(subscribers) >= subscribers->limit)
        return fail(err, ERROR_BUSY,
                    "too many subscribers; the limit is %d, three quarters of max-connections",
                    subscribers->limit);

    /* libmicrohttpd would send a stream's body even for HEAD. */
    if (!request_is(request, "HEAD"))
        subscribe(request, revision, wants_cells);
    request->reply.type = TYPE_EVENTS;
    request->reply.freshness = FRESH_NEVER;
    reply_header(request, "X-Accel-Buffering", "no");
    return reply_empty(request, MHD_HTTP_OK);
}
