#include "http/connections.h"

#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/log.h"

enum {
    SURPLUS = 64,
    OTHER_FILES = 64, /* the store's, the log's and the loop's */
    MIN_LIMIT = 8,
    LINGER_SECONDS = 5,
    NEXT_REQUEST_MS = 500,
    DISCARD_BYTES = 1 << 20, /* from one socket in one turn of the loop */
};

struct connections {
    int limit;
    int64_t timeout_ns;
    GQueue open;
    int admitted; /* those that are not surplus */
    struct lingering {
        int socket;
        int64_t deadline_ns;
    } lingering[MAX_LINGERING];
    int lingering_count;
};

static int fit_limit(int wanted)
{
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    int room = (int)MIN(files.rlim_cur, INT_MAX) - SURPLUS - MAX_LINGERING - OTHER_FILES;
    int limit = MIN(wanted, MAX(room, MIN_LIMIT));
    if (limit < wanted)
        log_line(LOG_LEVEL_INFO, "max-connections is lowered to %d, to fit RLIMIT_NOFILE", limit);
    return limit;
}

struct connections *connections_new(int limit, int timeout_seconds)
{
    struct connections *connections = g_new0(struct connections, 1);
    connections->limit = fit_limit(limit);
    connections->timeout_ns = timeout_seconds * NS_PER_SECOND;
    return connections;
}

void connections_free(struct connections *connections)
{
    for (int i = 0; i < connections->lingering_count; i++)
        close(connections->lingering[i].socket);
    g_free(connections);
}

int connections_limit(const struct connections *connections)
{
    return connections->limit;
}

int connections_capacity(const struct connections *connections)
{
    return connections->limit + SURPLUS;
}

int connections_count(const struct connections *connections)
{
    return (int)connections->open.length;
}

struct connection *connection_open(struct connections *connections, int socket)
{
    struct connection *connection = g_new(struct connection, 1);
    *connection = (struct connection){
        .socket = socket,
        .surplus = connections->admitted >= connections->limit,
        .idle_since_ns = clock_now_ns(),
        .link.data = connection,
    };
    connections->admitted += !connection->surplus;
    g_queue_push_tail_link(&connections->open, &connection->link);
    connection_allow_time(connections, connection, connection->idle_since_ns);
    return connection;
}

void connection_close(struct connections *connections, struct connection *connection)
{
    connections->admitted -= !connection->surplus;
    g_queue_unlink(&connections->open, &connection->link);
    g_free(connection);
}

void connection_allow_time(const struct connections *connections, struct connection *connection,
                           int64_t now_ns)
{
    connection->deadline_ns =
        now_ns + (connection->surplus ? NS_PER_SECOND : connections->timeout_ns);
}

unsigned connection_silence_ms(const struct connection *connection)
{
    struct tcp_info info = {0};
    getsockopt(connection->socket, IPPROTO_TCP, TCP_INFO, &info, &(socklen_t){sizeof info});
    return info.tcpi_last_data_sent;
}

bool connection_is_hung_up(const struct connection *connection)
{
    return poll(&(struct pollfd){connection->socket, POLLRDHUP, 0}, 1, 0) > 0;
}

void connection_cut(struct connection *connection)
{
    /* libmicrohttpd sees a client that has gone, and closes the socket. */
    shutdown(connection->socket, SHUT_RDWR);
    connection->deadline_ns = NO_DEADLINE;
}

void connection_linger(struct connections *connections, const struct connection *connection)
{
    if (connections->lingering_count == MAX_LINGERING)
        return;
    int socket = fcntl(connection->socket, F_DUPFD_CLOEXEC, 0);
    if (socket >= 0)
        connections->lingering[connections->lingering_count++] =
            (struct lingering){socket, clock_now_ns() + LINGER_SECONDS * NS_PER_SECOND};
}

int connections_watch_lingering(const struct connections *connections, struct pollfd *watched)
{
    for (int i = 0; i < connections->lingering_count; i++)
        watched[i] = (struct pollfd){.fd = connections->lingering[i].socket, .events = POLLIN};
    return connections->lingering_count;
}

/* False once the client has finished. */
static bool discard_input(int socket)
{
    char bin[16 << 10];
    ssize_t got = 1;
    for (size_t total = 0; got > 0 && total < DISCARD_BYTES; total += sizeof bin)
        got = recv(socket, bin, sizeof bin, MSG_DONTWAIT);
    return got > 0 || (got < 0 && errno == EAGAIN);
}

void connections_drain_lingering(struct connections *connections, const struct pollfd *watched,
                                 int count, int64_t now_ns)
{
    for (int i = count; i-- > 0;) {
        struct lingering *entry = &connections->lingering[i];
        if (now_ns < entry->deadline_ns && (!watched[i].revents || discard_input(entry->socket)))
            continue;
        close(entry->socket);
        *entry = connections->lingering[--connections->lingering_count];
    }
}

/* libmicrohttpd misses a hang-up that arrives together with the last data, and would hold the cut
 * request and its body until the deadline. A shutdown raises the event again. */
static void repeat_hang_up(int socket)
{
    if (recv(socket, &(char){0}, 1, MSG_PEEK | MSG_DONTWAIT) == 0)
        shutdown(socket, SHUT_RD);
}

void connections_expire(struct connections *connections, int64_t now_ns,
                        void (*late)(struct request *request))
{
    for (GList *link = connections->open.head; link; link = link->next) {
        struct connection *connection = link->data;
        if (connection->request && connection->deadline_ns != NO_DEADLINE)
            repeat_hang_up(connection->socket);
        if (now_ns < connection->deadline_ns)
            continue;
        if (connection->request)
            late(connection->request);
        connection_cut(connection);
    }
}

int connections_count_requests(const struct connections *connections)
{
    int count = 0;
    for (const GList *link = connections->open.head; link; link = link->next)
        count += ((const struct connection *)link->data)->request != NULL;
    return count;
}

bool connections_are_busy(const struct connections *connections, int64_t now_ns)
{
    for (const GList *link = connections->open.head; link; link = link->next) {
        const struct connection *connection = link->data;
        if (connection->request || now_ns - connection->idle_since_ns < NEXT_REQUEST_MS * NS_PER_MS)
            return true;
    }
    return false;
}
