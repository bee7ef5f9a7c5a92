/* A thread that hears of other daemons' commits, through LISTEN. */
#ifndef ISOBAKE_STORE_POSTGRES_LISTENER_H
#define ISOBAKE_STORE_POSTGRES_LISTENER_H

#define NOTICE_CHANNEL "isobake"

/* Calls `notify` for notices whose payload is not `own`, and after each connection, since some may
 * have been missed. Borrows the strings. */
struct postgres_listener *postgres_listener_start(const char *url, const char *own,
                                                  void (*notify)(void *context), void *context);
/* Accepts NULL. */
void postgres_listener_stop(struct postgres_listener *listener);

#endif
