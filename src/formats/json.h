/* JSON from users, read strictly and within bounds. `place` is a value's path in messages, such as
 * "edits[3].x". */
#ifndef ISOBAKE_FORMATS_JSON_H
#define ISOBAKE_FORMATS_JSON_H

#include <jansson.h>
#include <stdint.h>

#include "base/bytes.h"

/* Call once at start, before any thread: it lets json_parse() bound its memory. */
void json_setup(void);

/* Skips a byte-order mark; refuses duplicate keys and text whose tree would pass 192 MiB. The error
 * gives the line and column. */
json_t *json_parse(const void *text, size_t size, struct error *err);
/* The same, but of two members with one key the last counts. */
json_t *json_parse_with_duplicates(const void *text, size_t size, struct error *err);

/* Fails unless `value` is an object with no keys but those in the NULL-ended list. */
bool json_expect_object(const json_t *value, const char *place, const char *const *keys,
                        struct error *err);
/* These fail on NULL as a missing field. 3.0 is a whole number; 3.5 and "3" are not. */
bool json_expect_integer(const json_t *value, const char *place, int64_t min, int64_t max,
                         int64_t *number, struct error *err);
bool json_expect_string(const json_t *value, const char *place, const char **text,
                        struct error *err);

/* Fails with "PLACE is VALUE; it must be WANTED". */
bool json_refuse(const json_t *value, const char *place, const char *wanted, struct error *err);

/* A JSON string of any text; bytes that are not UTF-8 become U+FFFD. */
json_t *json_text(const char *text);
/* Compact text. Takes over `value`. */
struct bytes *json_to_bytes(json_t *value);

#endif
