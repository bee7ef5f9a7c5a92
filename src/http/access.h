/* Who may read and write, and from which web pages. For the event loop. */
#ifndef ISOBAKE_HTTP_ACCESS_H
#define ISOBAKE_HTTP_ACCESS_H

#include "http/request.h"

bool access_may_read(const struct request *request, struct error *err);
/* Sets the request's author. */
bool access_may_write(struct request *request, struct error *err);

void access_add_cors_headers(struct request *request);
/* Answers OPTIONS, which may be a browser's preflight. */
bool access_answer_options(struct request *request, const char *methods, struct error *err);

/* Whether only this machine can reach the socket. */
bool socket_is_on_loopback(int socket);

#endif
