/* A request's way through libmicrohttpd, from its first line to the last byte of its reply. */
#ifndef ISOBAKE_HTTP_EXCHANGE_H
#define ISOBAKE_HTTP_EXCHANGE_H

#include "http/request.h"

/* A daemon with no thread of its own, which the server's loop turns. NULL on failure. */
struct MHD_Daemon *exchanges_start(struct server *server);

/* Goes on with a request that was woken. */
void exchange_resume(struct request *request);
/* Tells a client that its request took too long to arrive. */
void exchange_time_out(struct request *request);

#endif
