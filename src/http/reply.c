#include "http/reply.h"

#include <string.h>
#include <sys/socket.h>

#include "base/log.h"
#include "formats/json.h"
#include "http/access.h"
#include "http/compression.h"
#include "http/conditions.h"
#include "http/large_replies.h"

enum { STREAM_BLOCK = 1024 };

static unsigned status_of(enum error_kind kind)
{
    switch (kind) {
    case ERROR_MALFORMED:
        return MHD_HTTP_BAD_REQUEST;
    case ERROR_INVALID:
        return MHD_HTTP_UNPROCESSABLE_CONTENT;
    case ERROR_UNAUTHORIZED:
        return MHD_HTTP_UNAUTHORIZED;
    case ERROR_FORBIDDEN:
        return MHD_HTTP_FORBIDDEN;
    case ERROR_NOT_FOUND:
        return MHD_HTTP_NOT_FOUND;
    case ERROR_CONFLICT:
        return MHD_HTTP_CONFLICT;
    case ERROR_EXISTS:
    case ERROR_UNMET:
        return MHD_HTTP_PRECONDITION_FAILED;
    case ERROR_TOO_LARGE:
        return MHD_HTTP_CONTENT_TOO_LARGE;
    case ERROR_UNSUPPORTED:
        return MHD_HTTP_UNSUPPORTED_MEDIA_TYPE;
    case ERROR_BUSY:
    case ERROR_UNAVAILABLE:
        return MHD_HTTP_SERVICE_UNAVAILABLE;
    case ERROR_UNDECIDED:
        return MHD_HTTP_GATEWAY_TIMEOUT;
    case ERROR_FULL:
        return MHD_HTTP_INSUFFICIENT_STORAGE;
    case ERROR_DESERTED:
        return CLIENT_CLOSED_REQUEST;
    case ERROR_NONE:
    case ERROR_SYSTEM:
        break;
    }
    return MHD_HTTP_INTERNAL_SERVER_ERROR;
}

bool reply_bytes(struct request *request, unsigned status, const char *type, struct bytes *content)
{
    request->reply.type = type;
    request->reply.content = content;
    return content && reply_empty(request, status);
}

bool reply_json(struct request *request, unsigned status, json_t *value)
{
    return reply_bytes(request, status, TYPE_JSON, json_to_bytes(value));
}

struct bytes *reply_take_cached(struct request *request)
{
    static const char *const statuses[] = {
        [CACHE_HIT] = "isobake; hit",
        [CACHE_MISS] = "isobake; fwd=miss",
        [CACHE_STALE] = "isobake; fwd=stale",
    };
    reply_header(request, "Cache-Status", statuses[request->waiter.outcome]);
    return g_steal_pointer(&request->waiter.content);
}

bool reply_cached_image(struct request *request, struct error *err)
{
    (void)err;
    return reply_bytes(request, MHD_HTTP_OK, encodings[request->listing.encoding.kind].media_type,
                       reply_take_cached(request));
}

bool reply_empty(struct request *request, unsigned status)
{
    request->reply.status = status;
    return true;
}

static void set_problem(struct request *request, unsigned status, const char *detail, json_t *extra)
{
    reply_clear(request);
    json_t *problem =
        json_pack("{s:s, s:s, s:i, s:o}", "type", "about:blank", "title",
                  MHD_get_reason_phrase_for(status), "status", status, "detail", json_text(detail));
    if (extra)
        json_object_update_new(problem, extra);
    reply_bytes(request, status, "application/problem+json", json_to_bytes(problem));
    request->reply.freshness = FRESH_NEVER;
    if (status == MHD_HTTP_SERVICE_UNAVAILABLE)
        reply_header(request, "Retry-After", "1");
    if (status == MHD_HTTP_UNAUTHORIZED)
        reply_header(request, "WWW-Authenticate", "Bearer realm=\"isobake\"");
}

void reply_problem(struct request *request, unsigned status, const char *detail)
{
    set_problem(request, status, detail, NULL);
}

bool reply_problem_with(struct request *request, const struct error *err, json_t *extra)
{
    set_problem(request, status_of(err->kind), err->message, extra);
    return true;
}

void reply_error(struct request *request, const struct error *err)
{
    unsigned status = status_of(err->kind);
    if (status == MHD_HTTP_INTERNAL_SERVER_ERROR)
        log_line(LOG_LEVEL_ERROR, "%s %.200s failed: %s", request->method, request->path,
                 err->message);
    reply_problem(request, status, err->message);
}

void reply_header(struct request *request, const char *name, const char *value)
{
    struct reply *reply = &request->reply;
    g_assert(reply->header_count < MAX_REPLY_HEADERS);
    reply->headers[reply->header_count++] = (struct reply_header){name, value, NULL};
}

void reply_header_printf(struct request *request, const char *name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *value = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    reply_header(request, name, value);
    request->reply.headers[request->reply.header_count - 1].owned = value;
}

void reply_scene_header(struct request *request, struct scene_rect scene)
{
    reply_header_printf(request, "Isobake-Scene", "%d,%d,%d,%d", scene.left, scene.top, scene.width,
                        scene.height);
}

bool reply_is_picture(const struct reply *reply)
{
    return g_str_has_prefix(reply->type, "image/") && !g_str_has_suffix(reply->type, "+xml");
}

static void add_common_headers(struct request *request)
{
    static const char *const cache_control[][2] = {
        [FRESH_IF_REVALIDATED] = {"no-cache", "private, no-cache"},
        [FRESH_FOR_EVER] = {"public, max-age=31536000, immutable",
                            "private, max-age=31536000, immutable"},
        [FRESH_NEVER] = {"no-store", "no-store"},
    };
    const struct server *server = request->server;
    const struct reply *reply = &request->reply;
    reply_header(request, "Cache-Control",
                 cache_control[reply->freshness][server->options.private_reads]);
    if (compression_may_apply(request))
        reply_header(request, "Vary", "Accept-Encoding");
    if (reply->type && reply->status != MHD_HTTP_NOT_MODIFIED)
        reply_header(request, "Content-Type", reply->type);
    /* Text may quote a user's, and must never be taken for a page. */
    if (reply->type && !reply_is_picture(reply))
        reply_header(request, "X-Content-Type-Options", "nosniff");
    access_add_cors_headers(request);
}

static void release_content(void *content)
{
    bytes_release(content);
}

static struct MHD_Response *make_response(struct request *request)
{
    const struct reply *reply = &request->reply;
    if (reply->stream)
        return MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, STREAM_BLOCK, reply->stream,
                                                 request->state, NULL);
    if (reply->status == MHD_HTTP_NOT_MODIFIED)
        return conditions_make_304(request);
    if (!reply->content)
        return MHD_create_response_from_buffer(0, NULL, MHD_RESPMEM_PERSISTENT);
    return MHD_create_response_from_buffer_with_free_callback_cls(
        reply->content->size, (void *)reply->content->data, release_content,
        bytes_retain(reply->content));
}

enum MHD_Result reply_send(struct request *request)
{
    const struct reply *reply = &request->reply;
    if (!large_replies_admit(request->server->large_replies, request, request->err))
        reply_error(request, request->err);
    conditions_note_length(request);
    add_common_headers(request);
    if (request->server->draining)
        reply_header(request, "Connection", "close");

    struct MHD_Response *response = make_response(request);
    for (int i = 0; i < reply->header_count; i++)
        MHD_add_response_header(response, reply->headers[i].name, reply->headers[i].value);
    enum MHD_Result queued = MHD_queue_response(request->mhd, reply->status, response);
    MHD_destroy_response(response);
    return queued;
}

void reply_send_raw(struct request *request, int socket)
{
    const struct reply *reply = &request->reply;
    add_common_headers(request);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "HTTP/1.1 %u %s\r\nConnection: close\r\nContent-Length: %zu\r\n",
                    reply->status, MHD_get_reason_phrase_for(reply->status), reply->content->size);
    for (int i = 0; i < reply->header_count; i++)
        g_string_append_printf(text, "%s: %s\r\n", reply->headers[i].name, reply->headers[i].value);
    g_string_append(text, "\r\n");
    g_string_append_len(text, (const char *)reply->content->data, (gssize)reply->content->size);
    send(socket, text->str, text->len, MSG_DONTWAIT | MSG_NOSIGNAL);
}

void reply_clear(struct request *request)
{
    struct reply *reply = &request->reply;
    large_replies_remove(request->server->large_replies, request);
    bytes_release(reply->content);
    for (int i = 0; i < reply->header_count; i++)
        g_free(reply->headers[i].owned);
    *reply = (struct reply){0};
}
