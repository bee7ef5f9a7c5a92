/* A JSON object written as text, member by member, where a tree would be too large or too slow.
 * Keys must need no escaping. */
#ifndef ISOBAKE_FORMATS_MEMBERS_H
#define ISOBAKE_FORMATS_MEMBERS_H

#include <jansson.h>

#include "base/bytes.h"

GString *members_new(void);
/* The caller appends its value. */
void members_add_key(GString *text, const char *key);
void members_add_number(GString *text, const char *key, int64_t number);
/* Those of `object`, which it takes over. */
void members_add_all(GString *text, json_t *object);
/* Takes over `text`. */
struct bytes *members_end(GString *text);

#endif
