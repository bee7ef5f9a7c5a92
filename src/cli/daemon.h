/* The daemon's parts, wired together: store, service and HTTP server. For the main thread. */
#ifndef ISOBAKE_CLI_DAEMON_H
#define ISOBAKE_CLI_DAEMON_H

#include "cli/serve_flags.h"

/* Reads all that a start would, opens nothing, and prints the settings. */
bool daemon_check(const struct serve_flags *flags, FILE *out, struct error *err);

/* It is serving when this returns. `flags` must outlive it. `wake` is called, on another thread,
 * when daemon_recover() has work to do. */
struct daemon *daemon_start(const struct serve_flags *flags, void (*wake)(void), struct error *err);

const char *daemon_url(const struct daemon *daemon);
/* Whether the event loop is turning. */
bool daemon_is_alive(const struct daemon *daemon);

/* Takes up new tokens, biomes and cache limits: all of them or, on failure, none. */
bool daemon_reload(struct daemon *daemon, struct error *err);

/* If the store has lost changes that the daemon holds: drains, and starts again from the store,
 * while new clients wait in the socket. On failure, leave with _exit(). */
bool daemon_recover(struct daemon *daemon, struct error *err);

/* Drains, and frees it. False if threads were still busy at the deadline: leave with _exit(). */
bool daemon_stop(struct daemon *daemon);

#endif
