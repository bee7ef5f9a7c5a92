/* What the payloads of stored records are made of. Users' databases hold these bytes, so a change
 * needs a new format number. docs/storage.md gives the layout. */
#ifndef ISOBAKE_FORMATS_PAYLOAD_H
#define ISOBAKE_FORMATS_PAYLOAD_H

#include <jansson.h>

#include "base/bytes.h"

enum { FIRST_PAYLOAD_FORMAT = 1, PAYLOAD_FORMAT = 2, MAX_NOTE_BYTES = 4000 };

/* Starts one with the format and `note`: a JSON object for the history, or NULL. */
GByteArray *payload_begin(const json_t *note);
/* From a payload or its start. Empty if it has none, or is NULL. */
json_t *payload_note(const struct bytes *payload);

/* `size` is 1 to 8 bytes. */
void put_number(GByteArray *out, uint64_t number, unsigned size);
/* With its length before it. */
void put_bytes(GByteArray *out, const void *data, size_t size);
/* Compressed. */
void put_frame(GByteArray *out, const void *data, size_t size);

struct payload_reader {
    const uint8_t *next;
    size_t left;
    int format;
    bool broken; /* it ran out; what was read since is zero */
};

/* Reads the format, and passes over the note. `payload` may be NULL. */
bool payload_open(struct payload_reader *reader, const struct bytes *payload, struct error *err);

/* In place, or NULL. */
const void *take(struct payload_reader *reader, size_t size);
uint64_t take_number(struct payload_reader *reader, unsigned size);
/* `size` is that of its length. Free it with g_free. */
char *take_text(struct payload_reader *reader, unsigned size);
/* NULL if it is broken or longer than `limit`. Free it with g_free. */
void *take_frame(struct payload_reader *reader, size_t limit, size_t *size);

bool fail_damaged_payload(struct error *err);

#endif
