/* gzip, for the replies that it makes smaller and the clients that take it. */
#ifndef ISOBAKE_HTTP_COMPRESSION_H
#define ISOBAKE_HTTP_COMPRESSION_H

#include "http/request.h"

/* Where the server keeps compressed copies. Free it with cache_free(). */
struct cache *compression_cache_new(void);

/* Whether the request's reply, or the one that its 304 stands for, follows Accept-Encoding. */
bool compression_may_apply(const struct request *request);
/* Whether it does, and the client takes gzip. */
bool compression_is_wanted(const struct request *request);

/* The last step of every request. */
step compress_reply;

#endif
