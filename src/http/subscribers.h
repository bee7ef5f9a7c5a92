/* Streams of Server-Sent Events. A subscriber holds no queue: it remembers the last revision that
 * it was sent, and asks the zone for the next. For the event loop. */
#ifndef ISOBAKE_HTTP_SUBSCRIBERS_H
#define ISOBAKE_HTTP_SUBSCRIBERS_H

#include "http/request.h"

/* They may take most of the connections, but never all. */
struct subscribers *subscribers_new(int max_connections);
void subscribers_free(struct subscribers *subscribers);
int subscribers_count(const struct subscribers *subscribers);

/* After any zone has changed. */
void subscribers_notify(struct subscribers *subscribers);
/* Sends heartbeats, and drops those who have hung up. */
void subscribers_sweep(struct subscribers *subscribers, int64_t now_ns);
/* Ends the streams of those whose token no longer lets them read. */
void subscribers_recheck_access(struct subscribers *subscribers);
void subscribers_end(struct subscribers *subscribers);

#endif
