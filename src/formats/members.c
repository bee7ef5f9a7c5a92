#include "formats/members.h"

#include "base/decimal.h"
#include "formats/json.h"

enum { FIRST_ROOM = 500 }; /* enough for most edits */

GString *members_new(void)
{
    return g_string_append_c(g_string_sized_new(FIRST_ROOM), '{');
}

static GString *separated(GString *text)
{
    return text->len > 1 ? g_string_append_c(text, ',') : text;
}

void members_add_key(GString *text, const char *key)
{
    g_string_append_c(separated(text), '"');
    g_string_append(text, key);
    g_string_append(text, "\":");
}

void members_add_number(GString *text, const char *key, int64_t number)
{
    char digits[MAX_DECIMAL + 1];
    members_add_key(text, key);
    g_string_append_len(text, digits, put_decimal(digits, "", number) - digits);
}

void members_add_all(GString *text, json_t *object)
{
    if (json_object_size(object) == 0) {
        json_decref(object);
        return;
    }
    struct bytes *whole = json_to_bytes(object);
    g_string_append_len(separated(text), (const char *)whole->data + 1, (gssize)whole->size - 2);
    bytes_release(whole);
}

struct bytes *members_end(GString *text)
{
    return bytes_take_string(g_string_append_c(text, '}'));
}
