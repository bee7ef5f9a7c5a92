#include "http/multipart.h"

#include <glib.h>
#include <string.h>

#include "world/limits.h"

enum { PARSER_BUFFER = 16 << 10, MAX_PATH_BYTES = 1024 };

struct reader {
    struct bundle *files;
    char *path; /* of the part being read; NULL before the first */
    GByteArray *content;
    struct error *err;
    bool failed;
};

/* Browsers and libcurl escape a quote in a file's name, and leave any other % as it is. */
static void add_file(struct bundle *files, const char *sent_path, struct bytes *content)
{
    g_autoptr(GString) path = g_string_new(sent_path);
    g_string_replace(path, "%22", "\"", 0);
    bundle_add(files, path->str, content);
}

static void end_part(struct reader *reader)
{
    if (!reader->path)
        return;
    struct bytes *content = bytes_take_array(g_steal_pointer(&reader->content));
    add_file(reader->files, reader->path, content);
    bytes_release(content);
    g_free(g_steal_pointer(&reader->path));
}

static bool start_part(struct reader *reader, const char *path)
{
    end_part(reader);
    if (reader->files->count == MAX_UPLOAD_FILES)
        return fail(reader->err, ERROR_INVALID, "the upload has too many files; the limit is %d",
                    MAX_UPLOAD_FILES);
    if (strlen(path) > MAX_PATH_BYTES || !g_utf8_validate(path, -1, NULL))
        return fail(reader->err, ERROR_INVALID,
                    "a file is called \"%.80s\"; a name must be UTF-8, of at most %d bytes", path,
                    MAX_PATH_BYTES);
    reader->path = g_strdup(path);
    reader->content = g_byte_array_new();
    return true;
}

static enum MHD_Result take_piece(void *context, enum MHD_ValueKind kind, const char *field,
                                  const char *filename, const char *type, const char *encoding,
                                  const char *data, uint64_t offset, size_t size)
{
    (void)kind, (void)type, (void)encoding;
    struct reader *reader = context;
    const char *path = filename && *filename ? filename : field ? field : "";
    /* A part's first piece may be empty, so its second can be at offset 0 too. */
    bool goes_on = reader->path && offset == reader->content->len &&
                   (offset > 0 || strcmp(path, reader->path) == 0);
    reader->failed = !goes_on && !start_part(reader, path);
    if (reader->failed)
        return MHD_NO;
    g_byte_array_append(reader->content, (const guint8 *)data, (guint)size);
    return MHD_YES;
}

bool multipart_read(struct MHD_Connection *mhd, const struct bytes *body, struct bundle *files,
                    struct error *err)
{
    struct reader reader = {.files = files, .err = err};
    struct MHD_PostProcessor *parser =
        MHD_create_post_processor(mhd, PARSER_BUFFER, take_piece, &reader);
    if (!parser)
        return fail(err, ERROR_MALFORMED, "a multipart Content-Type needs its boundary=");
    bool parsed = MHD_post_process(parser, (const char *)body->data, body->size) == MHD_YES;
    bool whole = MHD_destroy_post_processor(parser) == MHD_YES;
    end_part(&reader);
    if (reader.failed)
        return false;
    if (!parsed || !whole)
        return fail(err, ERROR_MALFORMED,
                    "the multipart body is broken or cut short, after %zu parts", files->count);
    return files->count > 0 || fail(err, ERROR_MALFORMED, "the multipart body has no files");
}
