#include "http/compression.h"

#include <string.h>
#define ZLIB_CONST
#include <zlib.h>

enum {
    MIN_BYTES = 256, /* fewer gain less than the headers cost */
    MAX_BYTES_ON_LOOP = 8 << 10,
    HASTY_BYTES = 4 << 20, /* from here on, a better ratio costs more time than it saves */
    KEPT_BYTES = 4 << 20,
    GZIP_WINDOW = MAX_WBITS + 16,
    MEMORY_LEVEL = 8,
};

struct cache *compression_cache_new(void)
{
    return cache_new(KEPT_BYTES, 0);
}

bool compression_may_apply(const struct request *request)
{
    const char *type = request->reply.type;
    return type && !reply_is_picture(&request->reply) && strcmp(type, TYPE_ZIP) != 0 &&
           strcmp(type, TYPE_EVENTS) != 0;
}

/* Accept-Encoding is a list such as "gzip;q=0.5, *;q=0". */
static bool accepts_gzip(const char *header)
{
    g_auto(GStrv) items = g_strsplit(header, ",", -1);
    bool accepts_any = false;
    for (char **item = items; *item; item++) {
        const char *weight = strchr(*item, '=');
        bool accepts = !weight || g_ascii_strtod(weight + 1, NULL) > 0;
        *strchrnul(*item, ';') = '\0';
        const char *name = g_strstrip(*item);
        if (g_ascii_strcasecmp(name, "gzip") == 0 || g_ascii_strcasecmp(name, "x-gzip") == 0)
            return accepts;
        accepts_any |= accepts && strcmp(name, "*") == 0;
    }
    return accepts_any;
}

bool compression_is_wanted(const struct request *request)
{
    const char *header =
        compression_may_apply(request) ? request_header(request, "Accept-Encoding") : NULL;
    return header && accepts_gzip(header);
}

static struct bytes *gzip(const struct bytes *plain)
{
    z_stream stream = {.next_in = plain->data, .avail_in = (uInt)plain->size};
    int level = plain->size < HASTY_BYTES ? Z_DEFAULT_COMPRESSION : Z_BEST_SPEED;
    int status =
        deflateInit2(&stream, level, Z_DEFLATED, GZIP_WINDOW, MEMORY_LEVEL, Z_DEFAULT_STRATEGY);
    g_assert(status == Z_OK);
    stream.avail_out = (uInt)deflateBound(&stream, plain->size);
    uint8_t *packed = stream.next_out = g_malloc(stream.avail_out);
    status = deflate(&stream, Z_FINISH);
    g_assert(status == Z_STREAM_END);
    deflateEnd(&stream);
    return bytes_take(g_realloc(packed, stream.total_out), stream.total_out);
}

static bool replace_content(struct request *request, struct bytes *packed)
{
    bytes_release(request->reply.content);
    request->reply.content = packed;
    reply_header(request, "Content-Encoding", "gzip");
    return true;
}

static bool compress_now(struct request *request, struct error *err)
{
    (void)err;
    return replace_content(request, gzip(request->reply.content));
}

static bool take_kept_copy(struct request *request, struct error *err)
{
    (void)err;
    return replace_content(request, g_steal_pointer(&request->waiter.content));
}

struct job {
    struct cache *cache;
    struct flight *flight;
    const struct bytes *plain; /* of a request that waits for the flight */
};

static void compress_and_keep(void *argument, void *scratch)
{
    (void)scratch;
    g_autofree struct job *job = argument;
    struct bytes *packed = gzip(job->plain);
    cache_land(job->cache, job->flight, packed, NULL);
    bytes_release(packed);
}

static bool compress_once(struct request *request, struct pool *scribes, struct error *err)
{
    struct job job = {request->server->compressed, .plain = request->reply.content};
    /* By URL, so that a zone's next revision takes the place of its last. */
    g_autofree char *name = g_strconcat(request->path, "?", request->query, NULL);
    struct hash_text short_name = hash_text(hash_of(name, strlen(name)));
    struct cache_key key = {short_name.digits, .version = request->reply.version};
    if (cache_get(job.cache, &key, request_waiter(request), &job.flight))
        return take_kept_copy(request, err);
    bool queued =
        !job.flight || pool_submit(scribes, compress_and_keep, g_memdup2(&job, sizeof job));
    g_assert(queued);
    return request_await(request, take_kept_copy);
}

bool compress_reply(struct request *request, struct error *err)
{
    const struct reply *reply = &request->reply;
    if (!reply->content || reply->content->size < MIN_BYTES || !compression_is_wanted(request))
        return true;
    struct pool *scribes = pool_for(request->server->scribes, reply->content->size);
    /* What has an ETag will be asked for again. */
    if (*reply->etag)
        return compress_once(request, scribes, err);
    if (reply->content->size <= MAX_BYTES_ON_LOOP)
        return compress_now(request, err);
    return request_offload(request, scribes, compress_now, NULL, err);
}
