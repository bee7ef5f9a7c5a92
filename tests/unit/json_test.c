/* JSON from users, and each way in which Jansson alone would misread it. */
#include <glib.h>

#include "formats/json.h"
#include "formats/members.h"
#include "runner.h"
#include "world/limits.h"

static struct error err;

static json_t *parse(const char *text)
{
    return json_parse(text, strlen(text), &err);
}

static const struct {
    const char *text, *message;
} broken[] = {
    {"", "line 1, column 0: unexpected token near end of file"},
    {"{\r\n \"x\": 1,\r\n}", "line 3, column 1"},
    {"{\"x\": 1, \"x\": 2}", "duplicate object key near '\"x\"'"},
    {"{\"x\": 1} {\"x\": 2}", "end of file expected"},
    {"{'x': 1}", "line 1, column 2"},
    {"[99999999999999999999]", "too big integer"},
    {"[1e999]", "real number overflow"},
    {"[\"wall\\u0000\"]", "\\u0000 is not allowed"},
    {"[\"caf\xe9\"]", "unable to decode byte 0xe9"},
};

START_TEST(broken_text_is_refused_with_its_place)
{
    ck_assert_fails(parse(broken[_i].text), err, broken[_i].message);
    ck_assert_int_eq(err.kind, ERROR_MALFORMED);
}
END_TEST

START_TEST(byte_order_mark_and_crlf_change_nothing)
{
    json_auto_t *clean = parse("{\"x\":[1]}");
    json_auto_t *saved = parse("\xef\xbb\xbf{\r\n\t\"x\": [1]\r\n}\r\n\r\n");
    ck_assert(json_equal(clean, saved));
}
END_TEST

START_TEST(text_is_read_to_its_size_and_not_to_a_nul)
{
    json_auto_t *value = json_parse("12345", 2, &err);
    ck_assert_int_eq(json_integer_value(value), 12);
    ck_assert_fails(json_parse("[1]\0[2]", 7, &err), err, "byte 4 is NUL");
    ck_assert_fails(json_parse("[1\0]", 4, &err), err, "byte 3 is NUL");
    ck_assert_fails(json_parse("\xff\xfe{\0}\0", 6, &err), err, "UTF-8 text, not UTF-16");
    ck_assert_fails(json_parse(NULL, 0, &err), err, "broken JSON");
}
END_TEST

START_TEST(deep_nesting_is_refused)
{
    g_autofree char *text = g_strnfill(100000, '[');
    ck_assert_fails(parse(text), err, "maximum parsing depth");
}
END_TEST

static char *list_of(const char *item, size_t bytes)
{
    GString *text = g_string_new("[");
    while (text->len + 2 * strlen(item) + 2 < bytes)
        g_string_append_c(g_string_append(text, item), ',');
    g_string_append_printf(text, "%s]", item);
    return g_string_free(text, FALSE);
}

START_TEST(parse_memory_is_bounded_afresh_for_each_text)
{
    g_autofree char *swollen = list_of("{}", 3 * MIB);
    ck_assert_fails(parse(swollen), err, "the limit of 192 MiB");
    ck_assert_int_eq(err.kind, ERROR_TOO_LARGE);

    g_autofree char *largest_grid = list_of("1", MAX_JSON_BYTES);
    json_auto_t *grid = parse(largest_grid);
    ck_assert_uint_gt(json_array_size(grid), 1000000);
}
END_TEST

static const struct {
    const char *text;
    int value;
} whole[] = {{"7", 7}, {"7.0", 7}, {"1e2", 100}, {"-0.0", 0}, {"-5", -5}, {"255", 255}};

START_TEST(whole_number_is_read_in_any_spelling)
{
    json_auto_t *value = parse(whole[_i].text);
    int64_t number;
    ck_assert(json_expect_integer(value, "x", -5, 255, &number, &err));
    ck_assert_int_eq(number, whole[_i].value);
}
END_TEST

static const struct {
    const char *text, *shown;
} not_whole[] = {
    {"1.5", "1.5"},   {"0.1", "0.1"},     {"\"1\"", "\"1\""},           {"true", "true"},
    {"null", "null"}, {"[1]", "a list"},  {"{}", "an object"},          {"256", "256"},
    {"-6", "-6"},     {"1e300", "1e300"}, {"4294967297", "4294967297"},
};

START_TEST(anything_else_is_refused_by_its_value)
{
    json_auto_t *value = parse(not_whole[_i].text);
    int64_t number;
    ck_assert(!json_expect_integer(value, "x", -5, 255, &number, &err));
    g_autofree char *message =
        g_strdup_printf("x is %s; it must be a whole number from -5 to 255", not_whole[_i].shown);
    ck_assert_str_eq(err.message, message);
    ck_assert_int_eq(err.kind, ERROR_INVALID);
}
END_TEST

START_TEST(missing_and_unknown_fields_are_named)
{
    const char *const keys[] = {"width", "height", NULL};
    json_auto_t *value = parse("{\"width\": 1, \"heigth\": 2}");
    const char *text;
    ck_assert_fails(json_expect_object(value, "the body", keys, &err), err,
                    "the body has an unknown field \"heigth\"; the fields are width, height");
    ck_assert_fails(json_expect_object(json_null(), "the body", keys, &err), err,
                    "the body is null; it must be an object");
    ck_assert_fails(json_expect_string(json_object_get(value, "biome"), "biome", &text, &err), err,
                    "biome is missing; it must be a string");
    ck_assert_fails(json_expect_string(json_object_get(value, "width"), "biome", &text, &err), err,
                    "biome is 1; it must be a string");
}
END_TEST

START_TEST(message_that_cuts_a_character_in_two_still_makes_a_reply)
{
    g_autoptr(GString) text = g_string_new("\"");
    for (int i = 0; i < 100; i++)
        g_string_append(text, "é");
    json_auto_t *value = parse(g_string_append_c(text, '"')->str);
    json_refuse(value, "x", "a number", &err);
    ck_assert_ptr_null(json_string(err.message));

    struct bytes *reply = json_to_bytes(json_text(err.message));
    json_auto_t *read_back = json_parse(reply->data, reply->size, &err);
    bytes_release(reply);
    ck_assert(g_str_has_suffix(json_string_value(read_back), "é\uFFFD; it must be a number"));
}
END_TEST

static const int64_t numbers[] = {0, 9, 10, -1, -10, 99999, UINT32_MAX, INT64_MAX, INT64_MIN};

START_TEST(members_make_the_same_text_as_a_tree)
{
    json_auto_t *more = _i % 2 ? json_pack("{ss s{}}", "a\"", "\n", "b") : json_object();
    json_t *tree = json_copy(more);
    json_object_set_new(tree, "n", json_integer(numbers[_i]));
    json_object_set_new(tree, "c", json_true());

    GString *text = members_new();
    members_add_all(text, json_incref(more));
    members_add_number(text, "n", numbers[_i]);
    members_add_all(text, json_object());
    members_add_all(text, json_pack("{sb}", "c", true));

    struct bytes *actual = members_end(text), *expected = json_to_bytes(tree);
    ck_assert_uint_eq(actual->size, expected->size);
    ck_assert_mem_eq(actual->data, expected->data, expected->size);
    bytes_release(actual);
    bytes_release(expected);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, broken_text_is_refused_with_its_place, 0, G_N_ELEMENTS(broken));
    tcase_add_test(tests, byte_order_mark_and_crlf_change_nothing);
    tcase_add_test(tests, text_is_read_to_its_size_and_not_to_a_nul);
    tcase_add_test(tests, deep_nesting_is_refused);
    tcase_add_test(tests, parse_memory_is_bounded_afresh_for_each_text);
    tcase_add_loop_test(tests, whole_number_is_read_in_any_spelling, 0, G_N_ELEMENTS(whole));
    tcase_add_loop_test(tests, anything_else_is_refused_by_its_value, 0, G_N_ELEMENTS(not_whole));
    tcase_add_test(tests, missing_and_unknown_fields_are_named);
    tcase_add_test(tests, message_that_cuts_a_character_in_two_still_makes_a_reply);
    tcase_add_loop_test(tests, members_make_the_same_text_as_a_tree, 0, G_N_ELEMENTS(numbers));
}
