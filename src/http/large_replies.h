/* The memory of large replies on their way out, which slow readers must not pile up. For the event
 * loop. */
#ifndef ISOBAKE_HTTP_LARGE_REPLIES_H
#define ISOBAKE_HTTP_LARGE_REPLIES_H

#include "http/request.h"

struct large_replies *large_replies_new(size_t byte_limit);
void large_replies_free(struct large_replies *replies);

/* Counts the request's reply if it is large. To make room, it drops the readers that have stalled.
 * Fails if those that go on reading leave none; never for a write, whose reply must go out. */
bool large_replies_admit(struct large_replies *replies, struct request *request, struct error *err);
/* Does nothing if it was not counted. */
void large_replies_remove(struct large_replies *replies, struct request *request);

#endif
