/* The game's routes: a chunk, a frame's chunks, and markChunkDirty. */
#include <string.h>

#include "formats/json.h"
#include "http/handlers/handlers.h"
#include "http/handlers/writes.h"
#include "http/query.h"
#include "service/chunk_list.h"
#include "service/images.h"
#include "world/view.h"

static bool reply_with_chunk(struct request *request, struct error *err)
{
    const struct chunks *chunks = request_chunks(request);
    struct encoding encoding = request->listing.encoding;
    struct chunk_pos chunk;
    if (!path_integer(request, 1, &chunk.cx, err) || !path_integer(request, 2, &chunk.cy, err))
        return false;
    struct hash version = encoding_version(encoding, chunks_version(chunks, chunk));
    if (request_may_be_ahead(request)) {
        const char *wanted = query_text(request, "v");
        if (wanted && strcmp(wanted, hash_text(version).digits) != 0)
            return request_catch_up(request, err);
    }
    struct chunk_range range = chunks->range;
    if (!chunk_range_has(range, chunk))
        return fail(err, ERROR_NOT_FOUND,
                    "there is no %s (%d, %d); this zone has cx %d to %d and cy %d to %d",
                    chunks->cut.kind == CUT_SQUARES ? "square" : "chunk", chunk.cx, chunk.cy,
                    range.first.cx, range.last.cx, range.first.cy, range.last.cy);

    if (reply_if_unmodified_at_url(request, version)) {
        reply_header(request, "Cache-Status", "isobake; hit");
        return true;
    }
    bool hit = images_get_chunk(request->service, chunks, encoding, chunk, request_waiter(request));
    return request_then(request, hit, reply_cached_image, err);
}

static bool get_in_cut(struct request *request, enum cut_kind cut, struct error *err)
{
    request->listing.cut = cut;
    request->listing.encoding = path_encoding(request);
    return cut_check(cut, &request->zone->projection, ERROR_NOT_FOUND, err) &&
           request_await_chunks(request, reply_with_chunk, err);
}

bool get_chunk(struct request *request, struct error *err)
{
    return get_in_cut(request, CUT_DIAMONDS, err);
}

bool get_square(struct request *request, struct error *err)
{
    return get_in_cut(request, CUT_SQUARES, err);
}

struct view {
    struct scene_rect viewport;
    GArray *chunks;
    struct view_bake frame;
};

static void free_view(void *state)
{
    struct view *view = state;
    g_array_unref(view->chunks);
    g_free(view);
}

static void frame_done(struct view_bake *frame)
{
    request_wake(frame->context);
}

static bool frame_is_deserted(void *request)
{
    return request_is_deserted(request);
}

static bool reply_with_view(struct request *request, struct error *err)
{
    const struct view *view = request->state;
    if (view->frame.refused) {
        *err = view->frame.err;
        return false;
    }
    GString *text = members_new();
    members_add_number(text, "revision", request->zone->revision);
    members_add_number(text, "baked", view->frame.baked);
    const struct chunk_list chunks = {"chunks", view->chunks, &view->viewport,
                                      request->listing.names_revision};
    request->reply.freshness = FRESH_NEVER;
    return reply_bytes(
        request, MHD_HTTP_OK, TYPE_JSON,
        chunk_lists_json(text, request_chunks(request), request->listing.encoding, &chunks, 1));
}

bool get_view(struct request *request, struct error *err)
{
    struct view *view = request_keep(request, g_new0(struct view, 1), free_view);
    view->chunks = chunk_list_new();
    if (!query_viewport(request, &view->viewport, err))
        return false;
    view_chunks(request_chunks(request), view->viewport, view->chunks);
    view->frame = (struct view_bake){
        request_chunks(request), request->listing.encoding, view->chunks, frame_done,
        .context = request,      frame_is_deserted};
    return request_then(request, images_bake_view(request->service, &view->frame), reply_with_view,
                        err);
}

static bool choose_chunks(const struct chunks *all, const json_t *document, GArray *chunks,
                          struct error *err)
{
    const struct zone *zone = all->zone;
    if (!json_expect_object(document, "the body", (const char *const[]){"x", "y", NULL}, err))
        return false;
    if (json_object_size(document) == 0) {
        chunks_list(all, chunks);
        return true;
    }
    int64_t x;
    int64_t y;
    if (!json_expect_integer(json_object_get(document, "x"), "x", 0, zone->width - 1, &x, err) ||
        !json_expect_integer(json_object_get(document, "y"), "y", 0, zone->height - 1, &y, err))
        return false;
    struct chunk_pos chunk =
        chunk_of_tile(all->cut, &zone->projection, (struct tile_pos){(int)x, (int)y});
    g_array_append_val(chunks, chunk);
    return true;
}

static bool mark_dirty(struct request *request, struct error *err)
{
    const struct chunks *all = request_chunks(request);
    json_auto_t *document = body_json(request, err);
    g_autoptr(GArray) chunks = chunk_list_new();
    bool dry_run = false;
    if (!document || !choose_chunks(all, document, chunks, err) ||
        !query_switch(request, "dry_run", &dry_run, err))
        return false;
    if (!dry_run)
        images_mark_dirty(request->service, all->zone->name, all->cut.kind, chunks, INT64_MAX);
    const struct chunk_list dirty = {"dirty", .chunks = chunks};
    return reply_bytes(request, MHD_HTTP_OK, TYPE_JSON,
                       chunk_lists_json(members_new(), all, request->listing.encoding, &dirty, 1));
}

bool post_dirty(struct request *request, struct error *err)
{
    const struct zone *zone = request->zone;
    struct guard guard = {.revision = ANY_REVISION};
    bool holds = read_guard(request, &guard, err) &&
                 guard_check(&guard, "zone", zone->name, true, zone->revision, err);
    guard_clear(&guard);
    return holds && request_offload(request, request->server->scribes, mark_dirty, NULL, err);
}
