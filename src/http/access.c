#include "http/access.h"

#include <arpa/inet.h>
#include <string.h>

#include "formats/json.h"
#include "http/handlers/handlers.h"
#include "http/query.h"

static const char *bearer_token(const struct request *request)
{
    const char *header = request_header(request, "Authorization");
    if (!header || g_ascii_strncasecmp(header, "Bearer ", 7) != 0)
        return NULL;
    return header + 7 + strspn(header + 7, " ");
}

/* <img> and EventSource cannot send a header. */
static const char *reading_token(const struct request *request)
{
    const char *token = bearer_token(request);
    return token ? token : query_text(request, "access_token");
}

static const struct token_holder *holder_of(const struct request *request, const char *token)
{
    const struct tokens *tokens = request->server->tokens;
    return tokens && token ? tokens_match(tokens, token) : NULL;
}

/* `how` says how to send one. */
static bool refuse_token(const char *token, const char *how, struct error *err)
{
    return fail(err, ERROR_UNAUTHORIZED, "%s", token ? "that token is not in the token file" : how);
}

bool access_may_read(const struct request *request, struct error *err)
{
    if (!request->server->options.private_reads)
        return true;
    const char *token = reading_token(request);
    return holder_of(request, token) ||
           refuse_token(token,
                        "reading needs a token: send Authorization: Bearer TOKEN, or add "
                        "?access_token=TOKEN",
                        err);
}

/* The entry of allow-origin that is `origin`, or NULL. */
static const char *listed_origin(const struct server *server, const char *origin)
{
    for (const char *const *at = server->options.origins; origin && at && *at; at++) {
        if (g_ascii_strcasecmp(*at, origin) == 0)
            return *at;
    }
    return NULL;
}

static bool is_own_page(const struct request *request, const char *origin)
{
    /* The browser's word holds even behind a proxy that rewrites Host. */
    if (g_strcmp0(request_header(request, "Sec-Fetch-Site"), "same-origin") == 0)
        return true;
    const char *authority = strstr(origin, "://");
    const char *host = request_header(request, "Host");
    return authority && host && g_ascii_strcasecmp(authority + 3, host) == 0;
}

static bool refuse_origin(const char *origin, struct error *err)
{
    return fail(err, ERROR_FORBIDDEN,
                "Origin is \"%.200s\", another site; to let its pages in, start the daemon with "
                "--allow-origin and that origin",
                origin);
}

static bool check_origin(const struct request *request, struct error *err)
{
    const struct server *server = request->server;
    const char *origin = request_header(request, "Origin");
    /* "*" must not hand a daemon without tokens to every page on the web. */
    return !origin || is_own_page(request, origin) || listed_origin(server, origin) ||
           (server->tokens && listed_origin(server, "*")) || refuse_origin(origin, err);
}

static bool is_loopback_v4(struct in_addr address)
{
    return ntohl(address.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
}

/* A page whose name has been pointed at 127.0.0.1 counts as our own origin, but sends that name. */
static bool check_host(const struct request *request, struct error *err)
{
    const char *header = request_header(request, "Host");
    if (!header)
        return true;
    size_t length = *header == '[' ? strcspn(header, "]") + 1 : strcspn(header, ":");
    g_autofree char *host = g_ascii_strdown(header, (gssize)length);
    struct in_addr address;
    if (strcmp(host, "localhost") == 0 || g_str_has_suffix(host, ".localhost") ||
        strcmp(host, "[::1]") == 0 ||
        (inet_pton(AF_INET, host, &address) == 1 && is_loopback_v4(address)))
        return true;
    return fail(err, ERROR_FORBIDDEN,
                "Host is \"%.200s\"; without tokens, writes must be addressed to localhost. To "
                "write under another name, start the daemon with --token-file",
                header);
}

bool access_may_write(struct request *request, struct error *err)
{
    const struct server *server = request->server;
    if (!server->tokens && !server->on_loopback)
        return fail(err, ERROR_FORBIDDEN,
                    "writes are off, because the daemon listens beyond loopback and has no tokens. "
                    "To turn them on, start it with --token-file FILE");
    if (!check_origin(request, err))
        return false;
    if (!server->tokens)
        return check_host(request, err);

    const char *token = bearer_token(request);
    const struct token_holder *holder = holder_of(request, token);
    if (!holder)
        return refuse_token(token, "writing needs a token: send Authorization: Bearer TOKEN", err);
    if (holder->only_reads)
        return fail(err, ERROR_FORBIDDEN,
                    "that token may only read; writing needs one from the token-file");
    request->author = g_strdup(holder->name);
    return true;
}

bool get_access(struct request *request, struct error *err)
{
    bool reads = access_may_read(request, err);
    bool writes = access_may_write(request, err);
    const struct token_holder *holder = holder_of(request, reading_token(request));
    const char *name = holder && *holder->name ? holder->name : NULL;
    request->reply.freshness = FRESH_NEVER;
    return reply_json(request, MHD_HTTP_OK,
                      json_pack("{s:b, s:b, s:s?, s:o}", "read", reads, "write", writes, "name",
                                name, "reason", writes ? json_null() : json_text(err->message)));
}

/* What to send as Access-Control-Allow-Origin, or NULL. */
static const char *allowed_origin(const struct request *request)
{
    const char *any = listed_origin(request->server, "*");
    const char *origin = request_header(request, "Origin");
    return any ? any : listed_origin(request->server, origin) ? origin : NULL;
}

void access_add_cors_headers(struct request *request)
{
    if (!request->server->options.origins)
        return;
    const char *origin = allowed_origin(request);
    if (g_strcmp0(origin, "*") != 0)
        reply_header(request, "Vary", "Origin");
    if (!origin)
        return;
    reply_header(request, "Access-Control-Allow-Origin", origin);
    reply_header(request, "Access-Control-Expose-Headers",
                 "ETag, Cache-Status, Retry-After, Isobake-Revision, Isobake-Scene");
}

bool access_answer_options(struct request *request, const char *methods, struct error *err)
{
    const char *origin = request_header(request, "Origin");
    if (origin && !allowed_origin(request) && !is_own_page(request, origin))
        return refuse_origin(origin, err);
    reply_header_printf(request, "Allow", "%s", methods);
    if (origin) {
        reply_header_printf(request, "Access-Control-Allow-Methods", "%s", methods);
        reply_header(request, "Access-Control-Allow-Headers",
                     "Authorization, Cache-Control, Content-Type, If-Match, If-None-Match, "
                     "Idempotency-Key, Last-Event-ID");
        reply_header(request, "Access-Control-Max-Age", "7200");
    }
    return reply_empty(request, MHD_HTTP_NO_CONTENT);
}

bool socket_is_on_loopback(int socket)
{
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    } address = {.v6 = {0}};
    socklen_t size = sizeof address;
    getsockname(socket, &address.any, &size);
    if (address.any.sa_family == AF_INET6)
        return IN6_IS_ADDR_LOOPBACK(&address.v6.sin6_addr);
    return address.any.sa_family == AF_INET && is_loopback_v4(address.v4.sin_addr);
}
