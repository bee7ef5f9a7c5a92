/* What the handlers that write have in common. */
#ifndef ISOBAKE_HTTP_HANDLERS_WRITES_H
#define ISOBAKE_HTTP_HANDLERS_WRITES_H

#include "http/request.h"
#include "service/write.h"

/* The conditions of its query and headers. Clear the guard even after a failure. */
bool read_guard(const struct request *request, struct guard *guard, struct error *err);
/* A write to the name in the path, by the request's author, under the conditions of its query and
 * headers. Call it before the body is taken. */
struct write *write_of_request(const struct request *request, enum write_kind kind,
                               struct error *err);

/* Sets a write's own fields. */
typedef bool body_reader(const json_t *document, struct write *write, struct error *err);

/* All of a handler whose write is a JSON object, or needs no body if `read` is NULL. It reads
 * `if_revision` and `dry_run` itself, if `read` lets them pass. */
bool write_from_body(struct request *request, enum write_kind kind, body_reader *read,
                     struct error *err);

/* For a write that has been done or refused. */
bool reply_with_outcome(struct request *request, const struct write *write, struct error *err);
/* Adds what a merge or a dry run has to say. */
void describe_merge(json_t *object, const struct write *write);

/* `names` are what the API calls the two sides. NULL leaves `*side` as it is. */
bool read_side(const char *text, const char *place, const char *const names[SIDES], enum side *side,
               struct error *err);
/* Those names, for a write that merges; else NULL. */
const char *const *side_names(const struct write *write);

#endif
