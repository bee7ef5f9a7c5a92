/* The HTTP server: one event loop, on a thread of its own. */
#ifndef ISOBAKE_HTTP_SERVER_H
#define ISOBAKE_HTTP_SERVER_H

#include "http/tokens.h"
#include "service/service.h"

struct server_options {
    int listener;               /* a listening socket; taken over if the server starts */
    struct tokens *tokens;      /* taken over; NULL if there is no token file */
    bool private_reads;         /* reads need a token too */
    const char *const *origins; /* NULL-ended, or NULL: those that CORS allows; "*" is any */
    int max_connections;        /* lowered to what RLIMIT_NOFILE allows */
    int request_timeout;        /* seconds for a request to arrive, and for its reply to leave */
    size_t body_memory;         /* all request bodies in flight */
    bool access_log;
};

/* `service` must outlive it. */
struct server *server_start(const struct server_options *options, struct service *service,
                            struct error *err);

/* Takes over `tokens`; later requests are checked against them. Any thread. */
void server_set_tokens(struct server *server, struct tokens *tokens);
/* Whether the loop has turned in the last few seconds. Any thread. */
bool server_is_alive(struct server *server);

/* Says that the store has lost writes which were told to subscribers, so that stopping sends each
 * of them a reset. Any thread. */
void server_disown(struct server *server);

/* Stops accepting, ends event streams, gives requests in flight until the deadline, and frees the
 * server. False if work was still running then: the server is left as it is, and the caller should
 * exit without freeing the service. */
bool server_stop(struct server *server, int deadline_seconds);

#endif
