#include "store/postgres_listener.h"

#include <poll.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/pool.h"
#include "base/this_thread.h"
#include "store/postgres_link.h"

enum { RETRY_MS = 500 };

struct postgres_listener {
    const char *url, *own;
    void (*notify)(void *context);
    void *context;
    int stop; /* an eventfd */
    pthread_t thread;
};

/* False once it is told to stop. `socket` may be -1. */
static bool wait_for(const struct postgres_listener *listener, int socket, int timeout_ms)
{
    struct pollfd sources[] = {{listener->stop, POLLIN, 0}, {socket, POLLIN, 0}};
    poll(sources, G_N_ELEMENTS(sources), timeout_ms);
    return sources[0].revents == 0;
}

static bool take_notices(const struct postgres_listener *listener, PGconn *link)
{
    bool foreign = false;
    for (PGnotify *notice; (notice = PQnotifies(link)); PQfreemem(notice))
        foreign |= strcmp(notice->extra, listener->own) != 0;
    return foreign;
}

static void follow(const struct postgres_listener *listener, PGconn *link)
{
    listener->notify(listener->context);
    while (wait_for(listener, PQsocket(link), -1) && PQconsumeInput(link))
        if (take_notices(listener, link))
            listener->notify(listener->context);
}

static void *run(void *argument)
{
    const struct postgres_listener *listener = argument;
    this_thread_name("listener");
    do {
        struct error ignored; /* the writer meets the same trouble, and reports it */
        PGconn *link = link_open(listener->url, LINK_WRITABLE, &ignored);
        if (link && link_execute(&link, "LISTEN " NOTICE_CHANNEL, &ignored))
            follow(listener, link);
        PQfinish(link);
    } while (wait_for(listener, -1, RETRY_MS));
    return NULL;
}

struct postgres_listener *postgres_listener_start(const char *url, const char *own,
                                                  void (*notify)(void *context), void *context)
{
    struct postgres_listener *listener = g_new(struct postgres_listener, 1);
    *listener = (struct postgres_listener){url, own, notify, context, eventfd(0, EFD_CLOEXEC), 0};
    if (listener->stop < 0)
        g_error("cannot make an eventfd");
    listener->thread = thread_start(run, listener);
    return listener;
}

void postgres_listener_stop(struct postgres_listener *listener)
{
    if (!listener)
        return;
    eventfd_write(listener->stop, 1);
    pthread_join(listener->thread, NULL);
    close(listener->stop);
    g_free(listener);
}
