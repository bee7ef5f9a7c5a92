/* The clients' sockets: how many there may be, and how long each may take. libmicrohttpd only knows
 * idleness, under which a client that drips bytes lives for ever. For the event loop. */
#ifndef ISOBAKE_HTTP_CONNECTIONS_H
#define ISOBAKE_HTTP_CONNECTIONS_H

#include <poll.h>

#include "http/request.h"

enum { MAX_LINGERING = 64 };

#define NO_DEADLINE INT64_MAX

struct connection {
    int socket;
    bool surplus;          /* past the limit: it gets a 503 and is closed */
    int64_t idle_since_ns; /* its opening, or the end of its last request */
    int64_t deadline_ns;
    struct request *request; /* NULL between requests */
    GList link;
};

/* Lowers `limit` to fit RLIMIT_NOFILE. */
struct connections *connections_new(int limit, int timeout_seconds);
void connections_free(struct connections *connections);

int connections_limit(const struct connections *connections);
/* The limit, plus room for those that are only told so. */
int connections_capacity(const struct connections *connections);
int connections_count(const struct connections *connections);

struct connection *connection_open(struct connections *connections, int socket);
void connection_close(struct connections *connections, struct connection *connection);
/* Starts the timeout afresh. */
void connection_allow_time(const struct connections *connections, struct connection *connection,
                           int64_t now_ns);
/* How long ago the client last took any of what is being sent to it. */
unsigned connection_silence_ms(const struct connection *connection);
/* Whether the client has closed its side. Any thread, while its request is parked. */
bool connection_is_hung_up(const struct connection *connection);
/* Ends it, whatever it is doing. It is freed on a later turn of the loop. */
void connection_cut(struct connection *connection);
/* Closing a socket with unread input resets it, and a client that is still sending would never see
 * its reply. This keeps it open a little past its connection, discarding what comes. */
void connection_linger(struct connections *connections, const struct connection *connection);

/* Fills at most MAX_LINGERING entries and returns their number. */
int connections_watch_lingering(const struct connections *connections, struct pollfd *watched);
/* Takes the same entries after poll(). */
void connections_drain_lingering(struct connections *connections, const struct pollfd *watched,
                                 int count, int64_t now_ns);

/* Cuts those whose deadline has passed, after calling `late` with their request, if any. */
void connections_expire(struct connections *connections, int64_t now_ns,
                        void (*late)(struct request *request));
int connections_count_requests(const struct connections *connections);
/* Whether a request is under way, or may be on its way from a client that has just connected or
 * been answered. */
bool connections_are_busy(const struct connections *connections, int64_t now_ns);

#endif
