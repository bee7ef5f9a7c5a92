#include "cli/remote.h"

#include <curl/curl.h>
#include <glib.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "cli/usage.h"
#include "http/tokens.h"
#include "world/limits.h"

#define MAX_REPLY_BYTES (256 * MIB)
#define TERMINAL_PROGRESS_NS (100 * NS_PER_MS)

enum { CONNECT_SECONDS = 10, STALL_SECONDS = 120 };

struct remote {
    const char *name; /* for messages */
    char *base;       /* with the server's own path, for a daemon behind a proxy */
    struct tokens *tokens;
    CURL *curl;
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CURLU, curl_url_cleanup)

static CURLU *parse_server(const char *server)
{
    g_autoptr(CURLU) url = curl_url();
    g_autofree char *text = g_strconcat(strstr(server, "://") ? "" : "http://", server, NULL);
    bool is_http = g_ascii_strncasecmp(text, "http://", strlen("http://")) == 0 ||
                   g_ascii_strncasecmp(text, "https://", strlen("https://")) == 0;
    if (!is_http || curl_url_set(url, CURLUPART_URL, text, 0) != CURLUE_OK)
        return NULL;
    return g_steal_pointer(&url);
}

bool remote_check_address(const char *server, struct error *err)
{
    g_autoptr(CURLU) url = parse_server(server);
    return url || fail(err, ERROR_INVALID,
                       "--server is \"%.200s\"; it must be a URL such as http://127.0.0.1:8080",
                       unless_secret(server));
}

static char *base_of(const char *server)
{
    g_autoptr(CURLU) url = parse_server(server);
    char *text = NULL;
    curl_url_set(url, CURLUPART_QUERY, NULL, 0);
    curl_url_set(url, CURLUPART_FRAGMENT, NULL, 0);
    curl_url_get(url, CURLUPART_URL, &text, 0);
    char *base = g_strdup(text);
    curl_free(text);
    return base;
}

struct remote *remote_new(const char *server, const char *token_file, struct error *err)
{
    struct tokens *tokens = token_file ? tokens_load(token_file, err) : NULL;
    if (token_file && !tokens)
        return NULL;
    curl_global_init(CURL_GLOBAL_DEFAULT);
    struct remote *remote = g_new(struct remote, 1);
    *remote = (struct remote){unless_secret(server), base_of(server), tokens, curl_easy_init()};
    if (remote->curl)
        return remote;
    remote_free(remote);
    fail(err, ERROR_SYSTEM, "libcurl cannot start");
    return NULL;
}

void remote_free(struct remote *remote)
{
    if (!remote)
        return;
    curl_easy_cleanup(remote->curl);
    curl_global_cleanup();
    tokens_free(remote->tokens);
    g_free(remote->base);
    g_free(remote);
}

/* A terminal gets one line that changes, a log a line a second, and a quick upload nothing. */
struct progress {
    bool on_terminal;
    int64_t due_ns;
    curl_off_t shown; /* bytes */
};

static int show_progress(void *context, G_GNUC_UNUSED curl_off_t reply_size,
                         G_GNUC_UNUSED curl_off_t received, curl_off_t size, curl_off_t sent)
{
    struct progress *progress = context;
    bool is_last = progress->shown > 0 && sent == size;
    if (size <= 0 || sent == progress->shown || (clock_now_ns() < progress->due_ns && !is_last))
        return 0;
    progress->due_ns =
        clock_now_ns() + (progress->on_terminal ? TERMINAL_PROGRESS_NS : NS_PER_SECOND);
    progress->shown = sent;
    fprintf(stderr, "uploading: %3d%% of %.1f MiB%c", (int)(100 * sent / size), (double)size / MIB,
            progress->on_terminal ? '\r' : '\n');
    return 0;
}

static size_t receive(char *data, size_t size, size_t count, void *context)
{
    GString *reply = context;
    g_string_append_len(reply, data, (gssize)(size * count));
    return reply->len <= MAX_REPLY_BYTES ? size * count : 0;
}

static long status_of(const struct remote *remote)
{
    long status = 0;
    curl_easy_getinfo(remote->curl, CURLINFO_RESPONSE_CODE, &status);
    return status;
}

static enum error_kind kind_of(long status, bool is_from_isobake)
{
    if (status >= 500 || status == 408 || status == 429)
        return ERROR_BUSY;
    if (status == 409)
        return ERROR_CONFLICT;
    if (status == 413 || (is_from_isobake && (status == 400 || status == 415 || status == 422)))
        return ERROR_INVALID;
    return is_from_isobake && status == 404 ? ERROR_NOT_FOUND : ERROR_FORBIDDEN;
}

/* For a reply that is not the one asked for. `json` is its body, if that is JSON. */
static bool fail_with_reply(const struct remote *remote, const json_t *json, struct error *err)
{
    long status = status_of(remote);
    const char *location = NULL;
    curl_easy_getinfo(remote->curl, CURLINFO_REDIRECT_URL, &location);
    /* Following it would send the token and the art to a place that the user never named. */
    if (location)
        return fail(err, ERROR_FORBIDDEN,
                    "the server redirects to %s; give --server the new address",
                    unless_secret(location));
    if (status == 401 && !remote->tokens)
        return fail(err, ERROR_UNAUTHORIZED, "%s needs a token; give one with --token-file",
                    remote->name);

    const char *detail = json_string_value(json_object_get(json, "detail"));
    enum error_kind kind = kind_of(status, detail != NULL);
    if (!detail)
        return fail(err, kind,
                    "%s answered %ld, and not as isobake does; check --server and any proxy",
                    remote->name, status);
    if (kind == ERROR_INVALID || kind == ERROR_CONFLICT)
        return fail(err, kind, "%s", detail);
    return fail(err, kind, "%s answered %ld: %s", remote->name, status, detail);
}

/* The body of the reply, whatever its status. With no `form` it is a GET. */
static struct bytes *exchange(struct remote *remote, const char *target, curl_mime *form,
                              struct error *err)
{
    CURL *curl = remote->curl;
    g_autofree char *url = g_build_path("/", remote->base, target, NULL);
    g_autoptr(GString) body = g_string_new(NULL);
    struct progress progress = {isatty(STDERR_FILENO), clock_now_ns() + NS_PER_SECOND / 2, 0};
    char problem[CURL_ERROR_SIZE] = "";
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, PACKAGE_NAME "/" PACKAGE_VERSION);
    curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, "gzip");
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, (long)STALL_SECONDS);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, body);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, problem);
    if (remote->tokens) {
        curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
        curl_easy_setopt(curl, CURLOPT_XOAUTH2_BEARER, tokens_first(remote->tokens));
    }
    if (form) {
        curl_easy_setopt(curl, CURLOPT_MIMEPOST, form);
        curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, "PUT");
        curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, show_progress);
        curl_easy_setopt(curl, CURLOPT_XFERINFODATA, &progress);
        curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
    }

    CURLcode result = curl_easy_perform(curl);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, NULL);
    if (progress.on_terminal && progress.shown > 0)
        fputc('\n', stderr);
    if (result == CURLE_OK)
        return bytes_take_string(g_steal_pointer(&body));

    /* libcurl's own words for a refused connection hold a time, which would differ at each try. */
    bool is_plain = result == CURLE_COULDNT_CONNECT || !problem[0];
    fail(err, result == CURLE_PEER_FAILED_VERIFICATION ? ERROR_FORBIDDEN : ERROR_UNAVAILABLE,
         "no answer from %s: %s", remote->name, is_plain ? curl_easy_strerror(result) : problem);
    return NULL;
}

/* Takes over `body`. NULL if it is not JSON. */
static json_t *json_of(struct bytes *body)
{
    json_t *json = json_loadb((const char *)body->data, body->size, 0, NULL);
    bytes_release(body);
    return json;
}

struct bytes *remote_get(struct remote *remote, const char *target, struct error *err)
{
    curl_easy_reset(remote->curl);
    struct bytes *body = exchange(remote, target, NULL, err);
    if (!body || status_of(remote) == 200)
        return body;
    json_auto_t *problem = json_of(body);
    fail_with_reply(remote, problem, err);
    return NULL;
}

json_t *remote_get_json(struct remote *remote, const char *target, struct error *err)
{
    struct bytes *body = remote_get(remote, target, err);
    json_t *json = body ? json_of(body) : NULL;
    if (body && !json)
        fail_with_reply(remote, NULL, err);
    return json;
}

/* libcurl, like a browser, sends both a quote and "%22" as %22. RFC 8187 tells them apart. */
static void name_part(curl_mimepart *part, const char *path)
{
    curl_mime_name(part, "file");
    curl_mime_filename(part, path);
    if (!strchr(path, '"') && !strstr(path, "%22"))
        return;
    g_autofree char *escaped = g_uri_escape_string(path, NULL, false);
    g_autofree char *header =
        g_strconcat("Content-Disposition: form-data; name=file; filename*=UTF-8''", escaped, NULL);
    curl_mime_headers(part, curl_slist_append(NULL, header), true);
}

static curl_mime *form_of(CURL *curl, const struct bundle *files)
{
    curl_mime *form = curl_mime_init(curl);
    for (size_t i = 0; i < files->count; i++) {
        const struct bundle_file *file = &files->files[i];
        curl_mimepart *part = curl_mime_addpart(form);
        name_part(part, file->path);
        curl_mime_data(part, (const char *)file->content->data, file->content->size);
    }
    return form;
}

bool remote_put(struct remote *remote, const char *target, const struct bundle *files,
                struct remote_reply *reply, struct error *err)
{
    curl_easy_reset(remote->curl);
    curl_mime *form = form_of(remote->curl, files);
    struct bytes *body = exchange(remote, target, form, err);
    curl_mime_free(form);
    *reply = (struct remote_reply){status_of(remote), body ? json_of(body) : NULL};
    if (!body)
        return false;
    bool is_zone = json_is_integer(json_object_get(reply->json, "revision"));
    return ((reply->status == 200 || reply->status == 201) && is_zone) ||
           fail_with_reply(remote, reply->json, err);
}
