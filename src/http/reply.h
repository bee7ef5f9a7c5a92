/* Replies: built by steps, on any thread, and sent by the event loop. */
#ifndef ISOBAKE_HTTP_REPLY_H
#define ISOBAKE_HTTP_REPLY_H

#include <jansson.h>
#include <microhttpd.h>

#include "base/bytes.h"
#include "base/hash.h"
#include "world/geometry.h"

#define TYPE_JSON "application/json"
#define TYPE_ZIP "application/zip"
#define TYPE_EVENTS "text/event-stream"

/* How long others may keep a reply. With private reads, only the client itself may. */
enum freshness { FRESH_IF_REVALIDATED, FRESH_FOR_EVER, FRESH_NEVER };

enum {
    MAX_REPLY_HEADERS = 16,
    CLIENT_CLOSED_REQUEST = 499, /* nginx's status for it. Only the log and the metrics see it */
};

struct reply {
    unsigned status; /* 0 until there is a reply */
    const char *type;
    enum freshness freshness;
    struct bytes *content;            /* NULL for none */
    MHD_ContentReaderCallback stream; /* in place of content; it gets the request's state */
    char etag[72];                    /* empty if it has none */
    struct hash version;              /* that the ETag is made from */
    struct reply_header {
        const char *name, *value;
        char *owned;
    } headers[MAX_REPLY_HEADERS];
    int header_count;
    GList large; /* among the server's large replies, if its `data` is set */
};

struct request;

/* These set the reply and return true, for a step to return. They take over what they are given;
 * NULL content is a step that has failed, and they return false. */
bool reply_bytes(struct request *request, unsigned status, const char *type, struct bytes *content);
bool reply_json(struct request *request, unsigned status, json_t *value);
/* What the request's waiter got, for the caller to release. The reply says how the cache came by
 * it.
 */
struct bytes *reply_take_cached(struct request *request);
/* The image that the request's waiter got, in its listing's encoding. A step. */
bool reply_cached_image(struct request *request, struct error *err);
bool reply_empty(struct request *request, unsigned status);

/* Puts a problem+json reply in the place of any other. */
void reply_error(struct request *request, const struct error *err);
void reply_problem(struct request *request, unsigned status, const char *detail);
/* With the members of `extra`, an object that it takes over. Returns true. */
bool reply_problem_with(struct request *request, const struct error *err, json_t *extra);

/* Both live as long as the request. */
void reply_header(struct request *request, const char *name, const char *value);
/* For values that hold none of a user's text. */
void reply_header_printf(struct request *request, const char *name, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Says which part of the scene a picture shows. */
void reply_scene_header(struct request *request, struct scene_rect scene);

/* Gives the reply an ETag. True if the client has that version, and the reply is now a 304. */
bool reply_if_unmodified(struct request *request, struct hash version);

/* The same, for a URL whose ?v= may name the version: then the reply never goes stale. */
bool reply_if_unmodified_at_url(struct request *request, struct hash version);

/* Replies with `content`, as reply_bytes() does, under an ETag that is made from it; or with 304.
 * On a zone's route the tag names the revision too, so that a write's If-Match can give it. */
bool reply_document(struct request *request, const char *type, struct bytes *content);
/* The same for what else has revisions; -1 names none. */
bool reply_revised_document(struct request *request, const char *type, struct bytes *content,
                            int64_t revision);

bool reply_is_picture(const struct reply *reply);

enum MHD_Result reply_send(struct request *request);
/* Writes a short reply straight to the socket, where libmicrohttpd would not take one: while the
 * request is still arriving. The connection must close afterwards. */
void reply_send_raw(struct request *request, int socket);
void reply_clear(struct request *request);

#endif
