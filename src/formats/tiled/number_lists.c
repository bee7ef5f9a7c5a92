#include "formats/tiled/number_lists.h"

#include <stdlib.h>
#include <string.h>

#include "formats/json.h"

enum { STAND_IN_BYTES = 16 };

/* Where the list that opens at `at` closes, if it holds whole numbers and nothing else. */
static const char *close_of_list(const char *at, const char *end)
{
    bool has_digit = false;
    while (++at < end && (g_ascii_isdigit(*at) || *at == ',' || *at == '-' || g_ascii_isspace(*at)))
        has_digit |= g_ascii_isdigit(*at);
    return at < end && *at == ']' && has_digit ? at : NULL;
}

/* Where the next one opens, or NULL. `at` is outside any string. */
static const char *next_list(const char *at, const char *end, const char **close)
{
    for (bool in_string = false; at < end; at++) {
        if (*at == '"')
            in_string = !in_string;
        else if (in_string)
            at += *at == '\\' && at + 1 < end;
        else if (*at == '[' && (*close = close_of_list(at, end)))
            return at;
    }
    return NULL;
}

json_t *number_lists_parse(const struct bytes *text, size_t *budget, struct error *err)
{
    const char *start = (const char *)text->data, *end = start + text->size, *copied = start;
    g_autoptr(GString) lean = g_string_new(NULL);
    for (const char *open, *close; (open = next_list(copied, end, &close)); copied = close + 1) {
        if (!element_charge(budget, 0, STAND_IN_BYTES, err))
            return NULL;
        g_string_append_len(lean, copied, open - copied);
        g_string_append_printf(lean, "[%td]", open - start);
        /* Its line ends stay, so that errors further on name the right line. */
        while ((open = memchr(open + 1, '\n', (size_t)(close - open))))
            g_string_append_c(lean, '\n');
    }
    g_string_append_len(lean, copied, end - copied);
    return json_parse_with_duplicates(lean->str, lean->len, err);
}

const char *number_list_text(const json_t *value, const struct bytes *text, size_t *size)
{
    const json_t *place = json_array_size(value) == 1 ? json_array_get(value, 0) : NULL;
    if (!json_is_integer(place))
        return NULL;
    const char *start = (const char *)text->data, *open = start + json_integer_value(place);
    *size = (size_t)(close_of_list(open, start + text->size) - open - 1);
    return open + 1;
}

json_t *number_list_new(GString *text, const char *numbers)
{
    json_t *stand_in = json_pack("[I]", (json_int_t)text->len);
    g_string_append_c(g_string_append(g_string_append_c(text, '['), numbers), ']');
    return stand_in;
}

struct bytes *number_lists_dump(const json_t *tree, const GString *text)
{
    g_autofree char *lean = json_dumps(tree, JSON_INDENT(1) | JSON_REAL_PRECISION(15));
    const char *end = lean + strlen(lean), *copied = lean;
    GString *out = g_string_new(NULL);
    for (const char *open, *close; (open = next_list(copied, end, &close)); copied = close + 1) {
        const char *list = text->str + strtol(open + 1, NULL, 10);
        g_string_append_len(out, copied, open - copied);
        g_string_append_len(g_string_append(out, "[ "), list + 1,
                            close_of_list(list, text->str + text->len) - list);
    }
    return bytes_take_string(g_string_append(out, copied));
}
