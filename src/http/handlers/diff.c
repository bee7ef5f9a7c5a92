/* What has changed between two revisions, as data and as a picture. */
#include <string.h>

#include "formats/diff_json.h"
#include "formats/json.h"
#include "http/handlers/handlers.h"
#include "http/query.h"
#include "service/review.h"

enum { DEFAULT_PAGE = 1000, MAX_PAGE = 10000 };

static bool read_review(const struct request *request, struct review *review, struct error *err)
{
    bool from_base = g_strcmp0(query_text(request, "from"), "base") == 0;
    *review =
        (struct review){request->zone, USUAL_REVISION, from_base ? BASE_REVISION : USUAL_REVISION,
                        query_text(request, "from_zone")};
    return (from_base || query_integer(request, "from", 0, INT64_MAX, &review->from, err)) &&
           query_integer(request, "to", 0, INT64_MAX, &review->to, err) &&
           (!review->from_zone || name_check("zone", review->from_zone, err));
}

static bool list_changes(struct request *request, struct error *err)
{
    int64_t offset = 0;
    int64_t limit = DEFAULT_PAGE;
    struct review review;
    if (!read_review(request, &review, err) ||
        !query_integer(request, "offset", 0, INT32_MAX, &offset, err) ||
        !query_integer(request, "limit", 1, MAX_PAGE, &limit, err))
        return false;
    g_autoptr(owned_diff) diff = review_compare(request->service, &review, err);
    return diff &&
           reply_document(request, TYPE_JSON, json_to_bytes(diff_json(diff, offset, limit)));
}

static bool read_picture(const struct request *request, struct diff_picture *picture,
                         struct error *err)
{
    const char *side = query_text(request, "side");
    int64_t width = DEFAULT_DIFF_WIDTH;
    bool marks = true;
    if (!query_integer(request, "width", 1, MAX_DIFF_WIDTH, &width, err) ||
        !query_switch(request, "marks", &marks, err))
        return false;
    *picture = (struct diff_picture){DIFF_BOTH, !marks, .width = (int)width};
    if (side)
        picture->side = strcmp(side, "before") == 0 ? DIFF_BEFORE : DIFF_AFTER;
    return picture->side != DIFF_AFTER || strcmp(side, "after") == 0 ||
           fail(err, ERROR_INVALID, "side is \"%.40s\"; it must be before or after", side);
}

static bool plan_picture(struct request *request, struct error *err)
{
    struct review_picture *picture =
        request_keep(request, g_new0(struct review_picture, 1), g_free);
    picture->encoding = path_encoding(request);
    return read_review(request, &picture->review, err) &&
           read_picture(request, &picture->options, err) &&
           review_plan_picture(request->service, picture, err);
}

static bool reply_with_picture(struct request *request, struct error *err)
{
    (void)err;
    const struct review_picture *picture = request->state;
    reply_scene_header(request, picture->scene);
    return reply_document(request, encodings[picture->encoding.kind].media_type,
                          reply_take_cached(request));
}

static bool fetch_picture(struct request *request, struct error *err)
{
    bool hit = review_get_picture(request->service, request->state, request_waiter(request));
    return request_then(request, hit, reply_with_picture, err);
}

static bool review_off_loop(struct request *request, step *work, step *then, struct error *err)
{
    struct review review;
    if (!read_review(request, &review, err))
        return false;
    if (MAX(review.from, review.to) > request->zone->revision && request_may_be_ahead(request))
        return request_catch_up(request, err);
    struct pool *lane = pool_for(request->server->historian, zone_grid_bytes(request->zone));
    return request_offload(request, lane, work, then, err);
}

bool get_diff(struct request *request, struct error *err)
{
    return review_off_loop(request, list_changes, NULL, err);
}

bool get_diff_picture(struct request *request, struct error *err)
{
    return review_off_loop(request, plan_picture, fetch_picture, err);
}
