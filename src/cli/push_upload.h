/* Sending a map's files to a daemon. */
#ifndef ISOBAKE_CLI_PUSH_UPLOAD_H
#define ISOBAKE_CLI_PUSH_UPLOAD_H

#include <jansson.h>

#include "base/bundle.h"

struct destination {
    const char *server;
    const char *zone;
    const char *biome; /* may be NULL */
    const char *token; /* may be NULL */
};

/* Fails unless `server` is an HTTP or HTTPS address. */
bool upload_check_server(const char *server, struct error *err);

/* Puts the files, whose first is the map, and returns the daemon's reply. Shows progress on
 * standard error if it takes long. The error's kind says what could help: trying again later for
 * ERROR_UNAVAILABLE, changing the files for ERROR_INVALID, and otherwise another destination. */
json_t *upload(const struct destination *to, const struct bundle *files, bool *created,
               struct error *err);

#endif
