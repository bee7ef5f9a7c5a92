/* One request, and the steps that answer it.
 *
 * A step ends in one of three ways: it sets the reply, it fails, or it parks the request and names
 * the step that goes on later. Steps run on the event loop unless they were offloaded. While a
 * request is parked, the loop leaves it alone. */
#ifndef ISOBAKE_HTTP_REQUEST_H
#define ISOBAKE_HTTP_REQUEST_H

#include <microhttpd.h>

#include "cache/cache.h"
#include "http/body.h"
#include "http/parts.h"
#include "http/reply.h"
#include "service/service.h"

enum { MAX_PATH_ARGUMENTS = 4 };

struct request;
typedef bool step(struct request *request, struct error *err);

struct request {
    struct server *server;
    struct service *service;
    struct connection *connection;
    struct MHD_Connection *mhd;
    int64_t started_ns;

    const char *method; /* NULL until the headers have arrived */
    const struct route *route;
    char *arguments[MAX_PATH_ARGUMENTS]; /* what stood for the pattern's {names}, decoded */
    struct edition *edition;             /* of a route that needs a zone */
    const struct zone *zone;             /* that edition's */
    int64_t wanted_revision;             /* if its listing names one */
    struct listing listing;              /* of a route that serves or lists chunks */
    struct biome *biome;                 /* of a route that needs one */
    char *author;                        /* the name of a write's token, or NULL */
    struct body body;

    step *next;
    step *offloaded;
    bool arrived, timed_out, parked, failed, caught_up;
    bool answered; /* its handler has finished */
    GList link;    /* in the server's mail */
    struct cache_waiter waiter;
    void *state; /* a handler's own */
    GDestroyNotify free_state;

    struct reply reply;
    struct error *err; /* apart, as malloc() is slow for over a kilobyte */
    bool is_http_1_0;
    bool has_nul;      /* its URL holds %00 */
    const char *query; /* as it was sent, without the question mark */
    char path[];       /* as it was sent, without the query */
};

struct request *request_new(struct server *server, struct MHD_Connection *mhd, const char *url);
void request_free(struct request *request);

/* NULL if it was not sent. */
const char *request_header(const struct request *request, const char *name);
bool request_is(const struct request *request, const char *method);
/* Whether its client has hung up. Any thread, while it is parked. */
bool request_is_deserted(const struct request *request);
/* Gives the request its `state`, to free when it ends. Returns it. */
void *request_keep(struct request *request, void *state, GDestroyNotify free_state);

/* Takes over `edition`, which may be NULL, in the place of the one before. */
void request_set_edition(struct request *request, struct edition *edition);
/* Its edition's chunks, in the cut of its listing. */
const struct chunks *request_chunks(const struct request *request);

/* Runs steps until it is parked (false) or has its reply. */
bool request_advance(struct request *request);

/* These park it. A step returns what they return. */

/* Until request_wake(), which may come first. */
bool request_await(struct request *request, step *then);
/* The same, unless what it would wait for is `ready`: then it runs `then` at once. */
bool request_then(struct request *request, bool ready, step *then, struct error *err);
/* Runs `work` in the pool, where it may block but not park; `then` may be NULL. A read whose client
 * has left by its turn is dropped. */
bool request_offload(struct request *request, struct pool *pool, step *work, step *then,
                     struct error *err);
/* Runs `then` once request_chunks() is quick: at once, unless nobody has asked for that cut yet. */
bool request_await_chunks(struct request *request, step *then, struct error *err);
/* Runs `work` now if the list of chunks that it writes is short, and else off the loop. */
bool request_list_chunks(struct request *request, size_t count, step *work, struct error *err);

/* Whether the request may be about a write of another daemon's that has yet to arrive here. */
bool request_may_be_ahead(const struct request *request);
/* Waits for such writes, briefly, and starts the route's handler afresh. */
bool request_catch_up(struct request *request, struct error *err);
/* The same wait, for offloaded steps: for the biomes, and that zone unless it is NULL. */
void request_wait_for_peers(const struct request *request, const char *zone);

/* Any thread. */
void request_wake(struct request *request);
/* Readies `request->waiter` to wake the request. */
struct cache_waiter *request_waiter(struct request *request);

#endif
