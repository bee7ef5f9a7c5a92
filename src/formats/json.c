#include "formats/json.h"

#include <glib.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "world/limits.h"

#define MAX_TREE_BYTES (192 * MIB)

enum { MALLOC_OVERHEAD = 24 };

/* Bytes that this thread's parse has allocated. Jansson's allocator takes no context. */
static _Thread_local size_t spent;

static void *allocate(size_t size)
{
    spent += size + MALLOC_OVERHEAD;
    return g_malloc(size);
}

void json_setup(void)
{
    json_set_alloc_funcs(allocate, g_free);
    json_object_seed(0);
}

struct input {
    const char *next, *end;
};

/* Ends the input once the budget is spent, which Jansson takes better than a failed allocation. */
static size_t feed(void *buffer, size_t capacity, void *context)
{
    struct input *input = context;
    size_t size = spent > MAX_TREE_BYTES ? 0 : MIN(capacity, (size_t)(input->end - input->next));
    memcpy(buffer, input->next, size);
    input->next += size;
    return size;
}

static json_t *parse(const void *text, size_t size, size_t flags, struct error *err)
{
    if (size == 0)
        text = "";
    /* Jansson passes over a NUL that follows a number or a word. */
    const char *nul = memchr(text, '\0', size);
    if (nul) {
        fail(err, ERROR_MALFORMED,
             "broken JSON: byte %td is NUL; JSON must be UTF-8 text, not UTF-16",
             nul - (const char *)text + 1);
        return NULL;
    }

    struct input input = {text, (const char *)text + size};
    input.next += byte_order_mark_size(text, size);

    json_error_t problem;
    spent = 0;
    json_t *value = json_load_callback(feed, &input, flags | JSON_DECODE_ANY, &problem);

    if (spent > MAX_TREE_BYTES) {
        json_decref(value);
        fail(err, ERROR_TOO_LARGE, "the JSON needs more than the limit of %zu MiB to parse",
             MAX_TREE_BYTES / MIB);
        return NULL;
    }
    if (!value)
        fail(err, ERROR_MALFORMED, "broken JSON at line %d, column %d: %s", problem.line,
             problem.column, problem.text);
    return value;
}

json_t *json_parse(const void *text, size_t size, struct error *err)
{
    return parse(text, size, JSON_REJECT_DUPLICATES, err);
}

json_t *json_parse_with_duplicates(const void *text, size_t size, struct error *err)
{
    return parse(text, size, 0, err);
}

bool json_refuse(const json_t *value, const char *place, const char *wanted, struct error *err)
{
    if (!value)
        return fail(err, ERROR_INVALID, "%s is missing; it must be %s", place, wanted);
    if (json_is_array(value) || json_is_object(value))
        return fail(err, ERROR_INVALID, "%s is %s; it must be %s", place,
                    json_is_array(value) ? "a list" : "an object", wanted);
    g_autofree char *text = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    return fail(err, ERROR_INVALID, "%s is %.80s; it must be %s", place, text, wanted);
}

bool json_expect_object(const json_t *value, const char *place, const char *const *keys,
                        struct error *err)
{
    if (!json_is_object(value))
        return json_refuse(value, place, "an object", err);
    json_t *object = (json_t *)value; /* iterating changes nothing */
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        const char *key = json_object_iter_key(at);
        if (g_strv_contains(keys, key))
            continue;
        g_autofree char *known = g_strjoinv(", ", (char **)keys);
        return fail(err, ERROR_INVALID, "%s has an unknown field \"%.64s\"; the fields are %s",
                    place, key, known);
    }
    return true;
}

bool json_expect_integer(const json_t *value, const char *place, int64_t min, int64_t max,
                         int64_t *number, struct error *err)
{
    double real = json_real_value(value);
    bool whole = json_is_real(value) && real == floor(real) && fabs(real) <= 0x1p53;
    int64_t found = whole ? (int64_t)real : json_integer_value(value);
    if ((whole || json_is_integer(value)) && found >= min && found <= max) {
        *number = found;
        return true;
    }
    char wanted[80];
    g_snprintf(wanted, sizeof wanted, "a whole number from %" PRId64 " to %" PRId64, min, max);
    return json_refuse(value, place, wanted, err);
}

bool json_expect_string(const json_t *value, const char *place, const char **text,
                        struct error *err)
{
    *text = json_string_value(value);
    return *text || json_refuse(value, place, "a string", err);
}

json_t *json_text(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

struct bytes *json_to_bytes(json_t *value)
{
    char *text = json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(12));
    json_decref(value);
    return bytes_take(text, strlen(text));
}
