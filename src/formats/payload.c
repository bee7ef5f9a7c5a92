#include "formats/payload.h"

#include <string.h>
#include <zstd.h>

enum { COMPRESSION_LEVEL = 1, FIRST_ROOM = 256 };

void put_number(GByteArray *out, uint64_t number, unsigned size)
{
    uint64_t little = GUINT64_TO_LE(number);
    g_byte_array_append(out, (const guint8 *)&little, size);
}

void put_bytes(GByteArray *out, const void *data, size_t size)
{
    put_number(out, size, 4);
    g_byte_array_append(out, data, (guint)size);
}

void put_frame(GByteArray *out, const void *data, size_t size)
{
    guint start = out->len;
    size_t room = ZSTD_compressBound(size);
    g_byte_array_set_size(out, start + (guint)room);
    size_t packed = ZSTD_compress(out->data + start, room, data, size, COMPRESSION_LEVEL);
    g_assert(!ZSTD_isError(packed));
    g_byte_array_set_size(out, start + (guint)packed);
}

GByteArray *payload_begin(const json_t *note)
{
    char text[MAX_NOTE_BYTES];
    size_t size = note ? json_dumpb(note, text, sizeof text, JSON_COMPACT) : 0;
    g_assert(size <= sizeof text);
    GByteArray *out = g_byte_array_sized_new(FIRST_ROOM);
    put_number(out, PAYLOAD_FORMAT, 1);
    put_number(out, size, 2);
    return g_byte_array_append(out, (const guint8 *)text, (guint)size);
}

const void *take(struct payload_reader *reader, size_t size)
{
    reader->broken |= size > reader->left;
    if (reader->broken)
        return NULL;
    reader->next += size;
    reader->left -= size;
    return reader->next - size;
}

uint64_t take_number(struct payload_reader *reader, unsigned size)
{
    uint64_t little = 0;
    const void *bytes = take(reader, size);
    if (bytes)
        memcpy(&little, bytes, size);
    return GUINT64_FROM_LE(little);
}

char *take_text(struct payload_reader *reader, unsigned size)
{
    size_t length = take_number(reader, size);
    const char *text = take(reader, length);
    return text ? g_strndup(text, length) : g_strdup("");
}

void *take_frame(struct payload_reader *reader, size_t limit, size_t *size)
{
    size_t packed = ZSTD_findFrameCompressedSize(reader->next, reader->left);
    unsigned long long declared = ZSTD_getFrameContentSize(reader->next, reader->left);
    if (reader->broken || ZSTD_isError(packed) || declared > limit)
        return NULL;
    *size = declared;
    g_autofree void *content = g_malloc(*size + 1);
    if (ZSTD_decompress(content, *size, take(reader, packed), packed) != *size)
        return NULL;
    return g_steal_pointer(&content);
}

bool fail_damaged_payload(struct error *err)
{
    return fail(err, ERROR_SYSTEM, "its stored cells are damaged");
}

/* Gives the note's text in place, or NULL. */
static const char *take_head(struct payload_reader *reader, const struct bytes *payload,
                             size_t *size)
{
    *reader = (struct payload_reader){.next = payload ? payload->data : NULL,
                                      .left = payload ? payload->size : 0};
    reader->format = (int)take_number(reader, 1);
    *size = reader->format == PAYLOAD_FORMAT ? take_number(reader, 2) : 0;
    return *size ? take(reader, *size) : NULL;
}

bool payload_open(struct payload_reader *reader, const struct bytes *payload, struct error *err)
{
    size_t size;
    take_head(reader, payload, &size);
    if (reader->broken)
        return fail_damaged_payload(err);
    return (reader->format >= FIRST_PAYLOAD_FORMAT && reader->format <= PAYLOAD_FORMAT) ||
           fail(err, ERROR_SYSTEM,
                "its cells are stored in format %d; this isobake reads formats %d to %d",
                reader->format, FIRST_PAYLOAD_FORMAT, PAYLOAD_FORMAT);
}

json_t *payload_note(const struct bytes *payload)
{
    struct payload_reader reader;
    size_t size;
    const char *text = take_head(&reader, payload, &size);
    json_auto_t *note = text ? json_loadb(text, size, 0, NULL) : NULL;
    return json_is_object(note) ? json_incref(note) : json_object();
}
