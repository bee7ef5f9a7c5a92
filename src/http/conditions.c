#include "http/conditions.h"

#include <inttypes.h>
#include <string.h>

#include "http/compression.h"
#include "http/query.h"

enum { KNOWN_LENGTHS = 8192 };

/* A 304 may state only the length that its 200 has (RFC 9110, 8.6), which takes a bake to find out.
 * libmicrohttpd can leave the length out only by closing the connection. So this table remembers
 * the lengths of recent replies, each in the one place that its key picks. */
struct known_length {
    uint64_t key;
    size_t length;
};

/* The reply's tag is set. It counts in any content coding, and weak or strong. */
static bool reply_if_known(struct request *request, struct hash version, const char *opaque)
{
    request->reply.version = version;
    reply_header(request, "ETag", request->reply.etag);
    const char *known = request_header(request, "If-None-Match");
    return known && (strstr(known, opaque) || strcmp(known, "*") == 0) &&
           reply_empty(request, MHD_HTTP_NOT_MODIFIED);
}

bool reply_if_unmodified(struct request *request, struct hash version)
{
    /* Weak, because a version names pixels: machines may compress them differently. */
    char *etag = request->reply.etag;
    g_stpcpy(g_stpcpy(g_stpcpy(etag, "W/\""), hash_text(version).digits), "\"");
    return reply_if_known(request, version, etag + 2);
}

/* Strong, as If-Match demands, so the gzipped form has a tag of its own. */
static bool reply_if_same_revision(struct request *request, struct hash version, int64_t revision)
{
    g_autofree char *opaque =
        g_strdup_printf("\"r%" PRId64 "-%s", revision, hash_text(version).digits);
    g_snprintf(request->reply.etag, sizeof request->reply.etag, "%s%s\"", opaque,
               compression_is_wanted(request) ? "-gzip" : "");
    return reply_if_known(request, version, opaque);
}

bool reply_revised_document(struct request *request, const char *type, struct bytes *content,
                            int64_t revision)
{
    if (!reply_bytes(request, MHD_HTTP_OK, type, content))
        return false;
    struct hash version = hash_of(content->data, content->size);
    if (revision >= 0 ? reply_if_same_revision(request, version, revision)
                      : reply_if_unmodified(request, version))
        bytes_release(g_steal_pointer(&request->reply.content));
    return true;
}

bool reply_document(struct request *request, const char *type, struct bytes *content)
{
    return reply_revised_document(request, type, content,
                                  request->zone ? request->zone->revision : -1);
}

bool reply_if_unmodified_at_url(struct request *request, struct hash version)
{
    /* Under another version's URL, these pixels must not be kept. */
    const char *wanted = query_text(request, "v");
    if (wanted)
        request->reply.freshness =
            strcmp(wanted, hash_text(version).digits) == 0 ? FRESH_FOR_EVER : FRESH_NEVER;
    return reply_if_unmodified(request, version);
}

struct known_length *known_lengths_new(void)
{
    return g_new0(struct known_length, KNOWN_LENGTHS);
}

static uint64_t length_key(const struct request *request)
{
    return request->reply.version.low + hash_of(request->path, strlen(request->path)).low +
           compression_is_wanted(request);
}

void conditions_note_length(const struct request *request)
{
    const struct reply *reply = &request->reply;
    if (!*reply->etag || !reply->content)
        return;
    uint64_t key = length_key(request);
    request->server->lengths[key % KNOWN_LENGTHS] =
        (struct known_length){key, reply->content->size};
}

static ssize_t read_nothing(void *context, uint64_t position, char *out, size_t room)
{
    (void)context, (void)position, (void)out, (void)room;
    return MHD_CONTENT_READER_END_OF_STREAM;
}

struct MHD_Response *conditions_make_304(const struct request *request)
{
    uint64_t key = length_key(request);
    const struct known_length *known = &request->server->lengths[key % KNOWN_LENGTHS];
    struct MHD_Response *response = MHD_create_response_from_callback(
        known->key == key ? known->length : MHD_SIZE_UNKNOWN, 1, read_nothing, NULL, NULL);
    /* Otherwise it would send an empty chunk after the headers. */
    if (known->key != key)
        MHD_set_response_options(response, MHD_RF_HTTP_1_0_COMPATIBLE_STRICT, MHD_RO_END);
    return response;
}
