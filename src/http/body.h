/* Request bodies: how they are framed, how large they may be, and what they hold. */
#ifndef ISOBAKE_HTTP_BODY_H
#define ISOBAKE_HTTP_BODY_H

#include <jansson.h>

#include "base/bundle.h"
#include "formats/map_formats.h"

/* Bits, so that a route can take several. */
enum body_type {
    BODY_JSON = 1 << MAP_JSON, /* also what is sent with no type */
    BODY_RAW = 1 << MAP_RAW,
    BODY_CSV = 1 << MAP_CSV,
    BODY_XML = 1 << MAP_XML,
    BODY_ZIP = 1 << MAP_ZIP,
    BODY_FILES = 1 << MAP_FORMATS,
};

struct body {
    enum body_type type;             /* 0 if the route ignores it */
    const struct map_format *format; /* NULL for a form, whose files say it themselves */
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
