/* The socket that the daemon accepts connections on. */
#ifndef ISOBAKE_CLI_LISTENER_H
#define ISOBAKE_CLI_LISTENER_H

#include "base/error.h"

/* Whether `address` has the form HOST:PORT or [IPV6]:PORT. Looks nothing up. */
bool listener_address_is_valid(const char *address);

/* The socket that systemd passed, or else a new one on `address`, where port 0 picks a free port.
 * Non-blocking. -1 on failure. Call it before any thread starts: it changes the environment. */
int listener_open(const char *address, struct error *err);

/* "http://HOST:PORT/". The caller frees it. */
char *listener_url(int listener);

#endif
