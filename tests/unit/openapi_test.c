/* /openapi.json says what the router does. tests/e2e/openapi.test.js holds real replies to it. */
#include <glib.h>

#include "base/embedded.h"
#include "formats/json.h"
#include "http/routes.h"
#include "runner.h"

static json_t *document;

static void set_up(void)
{
    const struct embedded_file *file = embedded_files;
    while (file->name && strcmp(file->name, "web/openapi.json") != 0)
        file++;
    struct error err;
    document = json_parse(file->data, file->size, &err);
    ck_assert_msg(document, "%s", err.message);
}

static void tear_down(void)
{
    json_decref(document);
}

static json_t *operation_of(const struct route *route)
{
    g_autofree char *method = g_ascii_strdown(route->method, -1);
    json_t *path = json_object_get(json_object_get(document, "paths"), route->pattern);
    json_t *operation = json_object_get(path, method);
    ck_assert_msg(operation, "%s %s is not described", route->method, route->pattern);
    return operation;
}

static bool is_routed(const char *method, const char *pattern)
{
    for (size_t i = 0; i < route_count; i++)
        if (g_ascii_strcasecmp(routes[i].method, method) == 0 &&
            strcmp(routes[i].pattern, pattern) == 0)
            return true;
    return false;
}

START_TEST(every_operation_is_routed)
{
    json_t *paths = json_object_get(document, "paths");
    size_t count = 0;
    for (void *path = json_object_iter(paths); path; path = json_object_iter_next(paths, path)) {
        const char *pattern = json_object_iter_key(path);
        json_t *item = json_object_iter_value(path);
        for (void *at = json_object_iter(item); at; at = json_object_iter_next(item, at)) {
            const char *method = json_object_iter_key(at);
            if (strcmp(method, "parameters") == 0)
                continue;
            ck_assert_msg(is_routed(method, pattern), "%s %s has no route", method, pattern);
            count++;
        }
    }
    ck_assert_uint_eq(count, route_count);
}
END_TEST

START_TEST(every_route_is_described_with_the_access_it_needs)
{
    for (const struct route *route = routes; route < routes + route_count; route++) {
        const json_t *own = json_object_get(operation_of(route), "security");
        g_autofree char *found =
            json_dumps(own ? own : json_object_get(document, "security"), JSON_COMPACT);
        const char *expected = "[]";
        if (route->needs & NEEDS_READ)
            expected = "[{},{\"bearer\":[]},{\"accessToken\":[]}]";
        if (route->needs & NEEDS_WRITE)
            expected = "[{},{\"bearer\":[]}]";
        ck_assert_msg(strcmp(found, expected) == 0, "%s %s has security %s, not %s", route->method,
                      route->pattern, found, expected);
    }
}
END_TEST

START_TEST(every_route_is_described_with_the_bodies_it_takes)
{
    static const struct {
        const char *name;
        enum body_type type;
    } types[] = {{"application/json", BODY_JSON}, {"application/octet-stream", BODY_RAW},
                 {"text/csv", BODY_CSV},          {"application/xml", BODY_XML},
                 {"application/zip", BODY_ZIP},   {"multipart/form-data", BODY_FILES}};
    for (const struct route *route = routes; route < routes + route_count; route++) {
        const json_t *body = json_object_get(operation_of(route), "requestBody");
        unsigned described = 0;
        for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
            if (json_object_get(json_object_get(body, "content"), types[i].name))
                described |= types[i].type;
        ck_assert_msg(described == route->bodies, "%s %s takes other bodies", route->method,
                      route->pattern);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, every_operation_is_routed);
    tcase_add_test(tests, every_route_is_described_with_the_access_it_needs);
    tcase_add_test(tests, every_route_is_described_with_the_bodies_it_takes);
}
