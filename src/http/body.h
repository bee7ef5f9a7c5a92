/* Request bodies: how they are framed, how large they may be, and what they hold. */
#ifndef ISOBAKE_HTTP_BODY_H
#define ISOBAKE_HTTP_BODY_H

#include <jansson.h>

#include "base/bundle.h"

/* Bits, so that a route can take several. */
enum body_type {
    BODY_JSON = 1 << 0, /* also what is sent with no type, or with a form's, as curl -d does */
    BODY_RAW = 1 << 1,
    BODY_CSV = 1 << 2,
    BODY_XML = 1 << 3,
    BODY_ZIP = 1 << 4,
    BODY_FILES = 1 << 5,
};

struct body {
    enum body_type type; /* 0 if the route ignores it */
    bool chunked;
    size_t declared; /* by Content-Length */
    size_t size;     /* so far */
    uint8_t *data;
    size_t capacity;
    size_t charged; /* to the server's bodies in flight */
};

struct request;

/* Reads the headers that say where the body ends. After a failure, that is not known. */
bool body_frame(struct request *request, struct error *err);
/* Checks its type against the route's, and its declared size against the limits. */
bool body_expect(struct request *request, struct error *err);
bool body_receive(struct request *request, const char *data, size_t size, struct error *err);
void body_clear(struct request *request);

/* Each takes the body, so only one may be called. Any step. */
struct bytes *body_bytes(struct request *request);
json_t *body_json(struct request *request, struct error *err);
/* A multipart body's parts, or else the whole of it as one file called `name`. */
struct bundle *body_files(struct request *request, const char *name, struct error *err);

#endif
