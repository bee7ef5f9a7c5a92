/* What the server is made of. All of it belongs to the event loop unless it says otherwise. */
#ifndef ISOBAKE_HTTP_PARTS_H
#define ISOBAKE_HTTP_PARTS_H

#include <glib.h>
#include <pthread.h>
#include <stdatomic.h>

#include "base/pool.h"
#include "http/mailbox.h"
#include "http/server.h"

struct server {
    /* Set at the start, and for any thread. */
    struct service *service;
    struct server_options options; /* without its tokens */
    bool on_loopback;
    int64_t started_ms;
    struct pool *importers;   /* uploads and exports; one large one at a time bounds their memory */
    struct pool *scribes;     /* bodies and replies too long for the loop */
    struct pool *historian;   /* reads the store, whose silence must hold up no other read */
    struct pool *followers;   /* wait for other daemons' writes */
    struct cache *compressed; /* gzipped copies of replies */

    pthread_t thread;
    struct MHD_Daemon *mhd;
    struct tokens *tokens; /* NULL if there is no token file */
    struct connections *connections;
    struct subscribers *subscribers;
    struct traffic *traffic;
    struct assets *assets;
    size_t body_bytes; /* of requests in flight */
    struct large_replies *large_replies;
    struct known_length *lengths;
    int parked; /* requests that wait for another thread */
    bool draining;

    struct mailbox mailbox;
    atomic_int_least64_t turned_ns; /* when the loop last turned */
    atomic_bool disowned;           /* see server_disown() */
};

#endif
