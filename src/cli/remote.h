/* A daemon, as the commands talk to it. One thread. */
#ifndef ISOBAKE_CLI_REMOTE_H
#define ISOBAKE_CLI_REMOTE_H

#include <jansson.h>

#include "base/bundle.h"

/* Fails unless `server` is an HTTP or HTTPS address. */
bool remote_check_address(const char *server, struct error *err);

/* For an address that has been checked. `token_file` may be NULL. It does not connect yet. */
struct remote *remote_new(const char *server, const char *token_file, struct error *err);
/* Accepts NULL. */
void remote_free(struct remote *remote);

/* A `target` is a path with its query, escaped, such as "/v1/zones/town?cut=squares".
 *
 * An error's kind says what could help: other files for ERROR_INVALID and ERROR_CONFLICT, waiting
 * for ERROR_BUSY and ERROR_UNAVAILABLE (no answer at all), and otherwise another destination. */
struct bytes *remote_get(struct remote *remote, const char *target, struct error *err);
json_t *remote_get_json(struct remote *remote, const char *target, struct error *err);

struct remote_reply {
    long status;
    json_t *json; /* the caller's, and may be NULL; after a failure, the daemon's account of it */
};

/* Puts the files as a form. Shows progress on standard error if it takes long. */
bool remote_put(struct remote *remote, const char *target, const struct bundle *files,
                struct remote_reply *reply, struct error *err);

#endif
