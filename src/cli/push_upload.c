#include "cli/push_upload.h"

#include <curl/curl.h>
#include <glib.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "cli/usage.h"
#include "formats/json.h"
#include "world/limits.h"

#define MAX_REPLY_BYTES (64 * MIB)
#define TERMINAL_PROGRESS_NS (100 * NS_PER_MS)

enum { CONNECT_SECONDS = 10, STALL_SECONDS = 120 };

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

bool upload_check_server(const char *server, struct error *err)
{
    g_autoptr(CURLU) url = parse_server(server);
    return url || fail(err, ERROR_INVALID,
                       "--server is \"%.200s\"; it must be a URL such as http://127.0.0.1:8080",
                       unless_secret(server));
}

static void add_parameter(CURLU *url, const char *name, const char *value)
{
    g_autofree char *escaped = g_uri_escape_string(value, NULL, false);
    g_autofree char *pair = g_strconcat(name, "=", escaped, NULL);
    curl_url_set(url, CURLUPART_QUERY, pair, CURLU_APPENDQUERY);
}

/* The server's own path stays, for a daemon behind a proxy. */
static CURLU *zone_url(const struct destination *to, const char *entry)
{
    CURLU *url = parse_server(to->server);
    char *prefix = NULL;
    curl_url_get(url, CURLUPART_PATH, &prefix, 0);
    g_autofree char *path = g_build_path("/", prefix, "v1/zones", to->zone, NULL);
    curl_free(prefix);
    curl_url_set(url, CURLUPART_PATH, path, 0);
    curl_url_set(url, CURLUPART_QUERY, NULL, 0);
    add_parameter(url, "map", entry);
    if (to->biome)
        add_parameter(url, "biome", to->biome);
    return url;
}

static curl_mime *form_of(CURL *curl, const struct bundle *files)
{
    curl_mime *form = curl_mime_init(curl);
    for (size_t i = 0; i < files->count; i++) {
        const struct bundle_file *file = &files->files[i];
        curl_mimepart *part = curl_mime_addpart(form);
        curl_mime_name(part, "file");
        curl_mime_filename(part, file->path);
        curl_mime_data(part, (const char *)file->content->data, file->content->size);
    }
    return form;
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

static bool fail_with_status(const struct destination *to, long status, const char *detail,
                             struct error *err)
{
    const char *server = unless_secret(to->server);
    if (status == 401 && !to->token)
        return fail(err, ERROR_UNAUTHORIZED, "%s needs a token; give one with --token-file",
                    server);
    if (detail && (status == 400 || status == 413 || status == 415 || status == 422))
        return fail(err, ERROR_INVALID, "%s", detail);

    enum error_kind kind = status >= 500 || status == 408 || status == 409 || status == 429
                               ? ERROR_UNAVAILABLE
                           : status == 413 ? ERROR_INVALID
                                           : ERROR_FORBIDDEN;
    if (detail)
        return fail(err, kind, "%s answered %ld: %s", server, status, detail);
    return fail(err, kind, "%s answered %ld, and not as isobake does; check --server and any proxy",
                server, status);
}

static long status_of(CURL *curl)
{
    long status = 0;
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
    return status;
}

static json_t *read_reply(CURL *curl, const struct destination *to, const GString *text,
                          struct error *err)
{
    long status = status_of(curl);
    const char *location = NULL;
    curl_easy_getinfo(curl, CURLINFO_REDIRECT_URL, &location);
    json_t *reply = json_parse(text->str, text->len, err);
    if ((status == 200 || status == 201) && json_is_integer(json_object_get(reply, "revision")))
        return reply;

    /* Following it would send the token and the art to a place that the user never named. */
    if (location)
        fail(err, ERROR_FORBIDDEN, "the server redirects to %s; give --server the new address",
             unless_secret(location));
    else
        fail_with_status(to, status, json_string_value(json_object_get(reply, "detail")), err);
    json_decref(reply);
    return NULL;
}

static json_t *perform(CURL *curl, const struct destination *to, struct error *err)
{
    g_autoptr(GString) text = g_string_new(NULL);
    struct progress progress = {isatty(STDERR_FILENO), clock_now_ns() + NS_PER_SECOND / 2, 0};
    char problem[CURL_ERROR_SIZE] = "";
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, text);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, show_progress);
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, &progress);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, problem);

    CURLcode result = curl_easy_perform(curl);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, NULL);
    if (progress.on_terminal && progress.shown > 0)
        fputc('\n', stderr);
    if (result == CURLE_OK)
        return read_reply(curl, to, text, err);

    /* libcurl's own words for a refused connection hold a time, which would differ at each try. */
    bool is_plain = result == CURLE_COULDNT_CONNECT || !problem[0];
    fail(err, result == CURLE_PEER_FAILED_VERIFICATION ? ERROR_FORBIDDEN : ERROR_UNAVAILABLE,
         "no answer from %s: %s", unless_secret(to->server),
         is_plain ? curl_easy_strerror(result) : problem);
    return NULL;
}

json_t *upload(const struct destination *to, const struct bundle *files, bool *created,
               struct error *err)
{
    CURL *curl = curl_easy_init();
    if (!curl) {
        fail(err, ERROR_SYSTEM, "libcurl cannot start");
        return NULL;
    }
    g_autoptr(CURLU) url = zone_url(to, files->files[0].path);
    curl_mime *form = form_of(curl, files);
    curl_easy_setopt(curl, CURLOPT_CURLU, url);
    curl_easy_setopt(curl, CURLOPT_MIMEPOST, form);
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, "PUT");
    curl_easy_setopt(curl, CURLOPT_USERAGENT, PACKAGE_NAME "/" PACKAGE_VERSION);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, (long)STALL_SECONDS);
    if (to->token) {
        curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
        curl_easy_setopt(curl, CURLOPT_XOAUTH2_BEARER, to->token);
    }

    json_t *reply = perform(curl, to, err);
    *created = status_of(curl) == 201;
    curl_easy_cleanup(curl);
    curl_mime_free(form);
    return reply;
}
