/* The bodies that PUT takes for a zone. */
#ifndef ISOBAKE_HTTP_HANDLERS_UPLOAD_H
#define ISOBAKE_HTTP_HANDLERS_UPLOAD_H

#include "http/request.h"

/* A prepared zone. Appends a string (g_free) to `warnings` for each thing that is left out. Slow,
 * so not for the event loop. */
struct zone *upload_read_zone(struct request *request, GPtrArray *warnings, struct error *err);

#endif
