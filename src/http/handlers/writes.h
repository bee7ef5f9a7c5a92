/* What the handlers that write have in common. */
#ifndef ISOBAKE_HTTP_HANDLERS_WRITES_H
#define ISOBAKE_HTTP_HANDLERS_WRITES_H

#include "http/request.h"
#include "service/write.h"

/* A write to the name in the path, by the request's author. It becomes the request's state. */
struct write *write_begin(struct request *request, enum write_kind kind);
/* Queues that write and parks the request. `then` runs once it is durable. */
bool write_await(struct request *request, step *then, struct error *err);
/* Replies {revision, changed, dirty}. */
step reply_with_changes;

#endif
