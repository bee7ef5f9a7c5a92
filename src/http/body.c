#include "http/body.h"

#include <string.h>

#include "formats/json.h"
#include "http/multipart.h"
#include "http/request.h"
#include "http/routes.h"

#define TYPE_FORM "multipart/form-data"

struct framing {
    const char *length, *coding;
    int hosts, codings;
    bool lengths_differ;
};

static enum MHD_Result note_header(void *context, enum MHD_ValueKind kind, const char *name,
                                   const char *value)
{
    (void)kind;
    struct framing *framing = context;
    if (g_ascii_strcasecmp(name, "Host") == 0) {
        framing->hosts++;
    } else if (g_ascii_strcasecmp(name, "Content-Length") == 0) {
        framing->lengths_differ |= framing->length && strcmp(framing->length, value) != 0;
        framing->length = value;
    } else if (g_ascii_strcasecmp(name, "Transfer-Encoding") == 0) {
        framing->codings++;
        framing->coding = value;
    }
    return MHD_YES;
}

/* libmicrohttpd lets all of these pass, and a proxy in front might read them another way. */
bool body_frame(struct request *request, struct error *err)
{
    struct framing framing = {0};
    MHD_get_connection_values(request->mhd, MHD_HEADER_KIND, note_header, &framing);
    if (framing.hosts > 1 || (framing.hosts == 0 && !request->is_http_1_0))
        return fail(err, ERROR_MALFORMED, "a request needs one Host header; this has %d",
                    framing.hosts);
    if (framing.lengths_differ)
        return fail(err, ERROR_MALFORMED, "the Content-Length headers disagree; send one");
    if (framing.length && framing.coding)
        return fail(err, ERROR_MALFORMED, "send Content-Length or Transfer-Encoding, not both");
    if (framing.coding && (framing.codings > 1 || g_ascii_strcasecmp(framing.coding, "chunked")))
        return fail(err, ERROR_MALFORMED,
                    "Transfer-Encoding is \"%.40s\"; it must be \"chunked\", once", framing.coding);

    guint64 length = 0;
    if (framing.length &&
        !g_ascii_string_to_unsigned(framing.length, 10, 0, SIZE_MAX, &length, NULL))
        return fail(err, ERROR_MALFORMED, "Content-Length is \"%.40s\"; it must be a whole number",
                    framing.length);
    request->body.declared = length;
    request->body.chunked = framing.coding != NULL;
    return true;
}

static bool read_type(struct request *request, struct error *err)
{
    const char *header = request_header(request, "Content-Type");
    const char *name = header && *header ? header : TYPE_JSON;
    g_autofree char *bare = g_strndup(name, strcspn(name, "; \t"));
    const struct map_format *format = map_format_of_type(bare);
    unsigned type = g_ascii_strcasecmp(bare, TYPE_FORM) == 0 ? BODY_FILES : 0;
    if (format)
        type = 1U << (format - map_formats);
    if (request->route->bodies & type) {
        request->body.type = type;
        request->body.format = format;
        return true;
    }
    g_autoptr(GString) wanted = g_string_new(NULL);
    for (int i = 0; i <= MAP_FORMATS; i++)
        if (request->route->bodies & 1U << i)
            g_string_append_printf(wanted, "%s%s", wanted->len ? ", " : "",
                                   i < MAP_FORMATS ? map_formats[i].media_types[0] : TYPE_FORM);
    return fail(err, ERROR_UNSUPPORTED, "Content-Type is \"%.80s\"; this route takes %s", name,
                wanted->str);
}

/* Whether the body may grow to `size`. */
static bool check_size(const struct request *request, size_t size, struct error *err)
{
    const struct body *body = &request->body;
    const char *about = body->chunked ? "over " : "";
    bool is_upload = body->type & ~BODY_JSON;
    size_t limit = is_upload ? MAX_UPLOAD_BYTES : MAX_JSON_BYTES;
    if (size > limit)
        return fail(err, ERROR_TOO_LARGE,
                    "the body is %s%zu bytes; the limit for %s is %zu MiB (%zu bytes)", about,
                    body->chunked ? limit : size, is_upload ? "an upload" : "JSON", limit / MIB,
                    limit);

    size_t memory = request->server->options.body_memory;
    if (size > memory)
        return fail(err, ERROR_TOO_LARGE,
                    "the body is %s%zu bytes; the limit (body-memory) is %zu bytes", about,
                    body->chunked ? memory : size, memory);
    if (request->server->body_bytes - body->charged + size > memory)
        return fail(err, ERROR_BUSY,
                    "too many bodies are in flight; the limit (body-memory) is %zu bytes; try "
                    "again shortly",
                    memory);
    return true;
}

bool body_expect(struct request *request, struct error *err)
{
    if (!request->route->bodies)
        return request->body.declared == 0 || check_size(request, request->body.declared, err);
    const char *coding = request_header(request, "Content-Encoding");
    if (coding && g_ascii_strcasecmp(coding, "identity") != 0)
        return fail(err, ERROR_UNSUPPORTED,
                    "Content-Encoding is \"%.40s\"; send the body uncompressed", coding);
    return read_type(request, err) && check_size(request, request->body.declared, err);
}

/* Only what has arrived is charged, so that a promise of a large body reserves nothing. */
bool body_receive(struct request *request, const char *data, size_t size, struct error *err)
{
    struct body *body = &request->body;
    size_t total = body->size + size;
    if (!check_size(request, total, err))
        return false;
    if (body->type) {
        if (total > body->capacity) {
            body->capacity = MAX(total, 2 * body->capacity);
            body->data = g_realloc(body->data, body->capacity);
        }
        memcpy(body->data + body->size, data, size);
        body->charged += size;
        request->server->body_bytes += size;
    }
    body->size = total;
    return true;
}

void body_clear(struct request *request)
{
    request->server->body_bytes -= request->body.charged;
    g_free(request->body.data);
    request->body = (struct body){0};
}

struct bytes *body_bytes(struct request *request)
{
    size_t size = request->body.size;
    return bytes_take(g_realloc(g_steal_pointer(&request->body.data), MAX(size, 1)), size);
}

json_t *body_json(struct request *request, struct error *err)
{
    struct bytes *text = body_bytes(request);
    json_t *document = json_parse(text->data, text->size, err);
    bytes_release(text);
    return document;
}

struct bundle *body_files(struct request *request, const char *name, struct error *err)
{
    struct bytes *content = body_bytes(request);
    struct bundle *files = bundle_new();
    if (request->body.type != BODY_FILES)
        bundle_add(files, name, content);
    else if (!multipart_read(request_header(request, "Content-Type"), content, files, err))
        bundle_release(g_steal_pointer(&files));
    bytes_release(content);
    return files;
}
