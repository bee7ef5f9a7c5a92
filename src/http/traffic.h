/* The record of finished requests: counts for monitoring, and the access log. For the event loop.
 */
#ifndef ISOBAKE_HTTP_TRAFFIC_H
#define ISOBAKE_HTTP_TRAFFIC_H

#include "base/histogram.h"
#include "http/request.h"

struct traffic *traffic_new(void);
void traffic_free(struct traffic *traffic);

void traffic_note(struct traffic *traffic, const struct request *request, int64_t now_ns);

/* Visits each count above zero. `route` is a route's pattern or "other", never a user's text. */
void traffic_visit(const struct traffic *traffic,
                   void (*visit)(void *context, const char *route, unsigned status, uint64_t count),
                   void *context);
const struct histogram *traffic_durations(const struct traffic *traffic);
uint64_t traffic_total(const struct traffic *traffic);

#endif
