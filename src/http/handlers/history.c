/* A zone's revisions: listing them, going back to one, taking one back, and publishing a draft. */
#include "service/history.h"

#include <limits.h>

#include "formats/json.h"
#include "http/handlers/handlers.h"
#include "http/handlers/writes.h"
#include "http/query.h"

enum { DEFAULT_PAGE = 50, MAX_PAGE = 1000 };

static bool read_history(struct request *request, struct error *err)
{
    int64_t limit = DEFAULT_PAGE;
    int64_t before = INT64_MAX;
    if (!query_integer(request, "limit", 1, MAX_PAGE, &limit, err) ||
        !query_integer(request, "before", 1, INT64_MAX, &before, err))
        return false;
    json_t *page = history_json(request->service, request->zone, before, limit, err);
    return page && reply_json(request, MHD_HTTP_OK, page);
}

bool get_history(struct request *request, struct error *err)
{
    return request_offload(request, request->server->historian, read_history, NULL, err);
}

static bool read_revision(const json_t *document, const char *key, struct write *write,
                          struct error *err)
{
    return json_expect_integer(json_object_get(document, key), key, 1, INT64_MAX, &write->revision,
                               err);
}

static bool read_revert(const json_t *document, struct write *write, struct error *err)
{
    static const char *const keys[] = {"revision", "if_revision", "dry_run", NULL};
    return json_expect_object(document, "the body", keys, err) &&
           read_revision(document, "revision", write, err);
}

bool post_revert(struct request *request, struct error *err)
{
    return write_from_body(request, WRITE_REVERT, read_revert, err);
}

static bool read_take_back(const json_t *document, struct write *write, struct error *err)
{
    static const char *const keys[] = {"revision", "spare_repainted", "if_revision", "dry_run",
                                       NULL};
    const json_t *spare = json_object_get(document, "spare_repainted");
    write->spares_repainted = json_is_true(spare);
    return json_expect_object(document, "the body", keys, err) &&
           read_revision(document, "revision", write, err) &&
           (!spare || json_is_boolean(spare) ||
            json_refuse(spare, "spare_repainted", "true or false", err));
}

bool post_take_back(struct request *request, struct error *err)
{
    return write_from_body(request, WRITE_TAKE_BACK, read_take_back, err);
}

static bool read_preference(const json_t *value, const struct write *write, enum side *side,
                            struct error *err)
{
    const char *text;
    return json_expect_string(value, "prefer", &text, err) &&
           read_side(text, "prefer", side_names(write), side, err);
}

static bool read_choice(const json_t *object, struct write *write, struct error *err)
{
    static const char *const keys[] = {"layer", "x", "y", "prefer", NULL};
    const int far = 4 * MAX_ZONE_SIDE; /* a conflict may lie outside the draft */
    const json_t *layer = json_object_get(object, "layer");
    int64_t index = -1;
    int64_t x;
    int64_t y;
    enum side side;
    if (!json_expect_object(object, "it", keys, err) ||
        !json_expect_integer(json_object_get(object, "x"), "x", -far, far, &x, err) ||
        !json_expect_integer(json_object_get(object, "y"), "y", -far, far, &y, err) ||
        !read_preference(json_object_get(object, "prefer"), write, &side, err))
        return false;
    if (layer && !json_is_string(layer) && !json_expect_integer(layer, "", 0, INT_MAX, &index, err))
        return json_refuse(layer, "layer", "a layer's name or its index, from 0", err);
    struct choice choice = {g_strdup(json_string_value(layer)),
                            {(int)index, {(int)x, (int)y}, side}};
    g_array_append_val(write->choices, choice);
    return true;
}

static bool read_publication(const json_t *document, struct write *write, struct error *err)
{
    static const char *const keys[] = {"prefer",      "settle",           "dry_run",
                                       "if_revision", "if_live_revision", NULL};
    const json_t *prefer = json_object_get(document, "prefer");
    const json_t *settle = json_object_get(document, "settle");
    if (!json_expect_object(document, "the body", keys, err) ||
        (prefer && !read_preference(prefer, write, &write->prefer, err)) ||
        (json_object_get(document, "if_live_revision") &&
         !read_revision(document, "if_live_revision", write, err)))
        return false;
    if (settle && !json_is_array(settle))
        return json_refuse(settle, "settle", "a list of {layer, x, y, prefer}", err);
    for (size_t i = 0; i < json_array_size(settle); i++)
        if (!read_choice(json_array_get(settle, i), write, err))
            return fail_in(err, "settle[%zu]", i);
    return true;
}

bool post_publish(struct request *request, struct error *err)
{
    return write_from_body(request, WRITE_PUBLISH, read_publication, err);
}
