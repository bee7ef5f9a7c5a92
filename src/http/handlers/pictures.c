/* Pictures for people: a camera's view, a preview and zoom tiles. */
#include "http/handlers/handlers.h"
#include "http/query.h"
#include "service/images.h"

#define MIN_SCALE 0.0001
#define MAX_SCALE 16.0

struct wanted {
    struct picture picture;
    struct hash version;
};

static struct picture *new_picture(struct request *request)
{
    struct wanted *wanted = request_keep(request, g_new0(struct wanted, 1), g_free);
    return &wanted->picture;
}

/* Completes the picture with what all pictures' queries may say, and finds its version. */
static bool finish_plan(struct request *request, struct error *err)
{
    struct wanted *wanted = request->state;
    struct picture *picture = &wanted->picture;
    enum cut_kind cut;
    if (!query_layers(request, &picture->layers, err) ||
        !query_switch(request, "objects", &picture->objects, err) ||
        !query_switch(request, "grid", &picture->grid, err) || !query_cut(request, &cut, err))
        return false;
    picture->cut = edition_cut(request->edition, cut);
    request->listing.encoding = path_encoding(request);
    wanted->version =
        encoding_version(request->listing.encoding,
                         picture_version(edition_default_chunks(request->edition), picture));
    return true;
}

static bool reply_with_picture(struct request *request, struct error *err)
{
    const struct wanted *wanted = request->state;
    reply_scene_header(request, wanted->picture.scene);
    if (reply_if_unmodified(request, wanted->version))
        return true;
    bool hit =
        images_get_picture(request->service, request->zone, &wanted->picture,
                           request->listing.encoding, wanted->version, request_waiter(request));
    return request_then(request, hit, reply_cached_image, err);
}

bool get_view_picture(struct request *request, struct error *err)
{
    struct picture *picture = new_picture(request);
    if (!query_viewport(request, &picture->scene, err))
        return false;
    picture->width = picture->scene.width;
    picture->height = picture->scene.height;
    return finish_plan(request, err) && reply_with_picture(request, err);
}

static bool plan_preview(struct request *request, struct error *err)
{
    const struct encoding_traits *encoding = &encodings[path_encoding(request).kind];
    struct preview_options options = {.max_pixels = MIN(MAX_PICTURE_PIXELS, encoding->max_pixels),
                                      .max_side = encoding->max_side};
    int64_t width = 0;
    if (query_text(request, "scale") && query_text(request, "width"))
        return fail(err, ERROR_INVALID, "give scale or width, not both");
    if (!query_number(request, "scale", MIN_SCALE, MAX_SCALE, &options.scale, err) ||
        !query_integer(request, "width", 1, MAX_PICTURE_PIXELS, &width, err) ||
        !query_region(request, &options.region, err) ||
        !query_layers(request, &options.layers, err))
        return false;
    options.width = (int)width;
    return picture_of_preview(request->zone, &options, new_picture(request), err) &&
           finish_plan(request, err);
}

static bool plan_map_tile(struct request *request, struct error *err)
{
    struct picture *picture = new_picture(request);
    int zoom;
    int x;
    int y;
    return path_integer(request, 1, &zoom, err) && path_integer(request, 2, &x, err) &&
           path_integer(request, 3, &y, err) &&
           picture_of_map_tile(request->zone, zoom, x, y, picture, err) &&
           finish_plan(request, err);
}

/* These two may cover a whole zone, so even their versions are worked out off the loop. */

bool get_preview(struct request *request, struct error *err)
{
    return request_offload(request, request->server->scribes, plan_preview, reply_with_picture,
                           err);
}

bool get_map_tile(struct request *request, struct error *err)
{
    return request_offload(request, request->server->scribes, plan_map_tile, reply_with_picture,
                           err);
}
