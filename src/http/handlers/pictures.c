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

static bool read_style(const struct request *request, struct layer_set *layers, bool *grid,
                       struct error *err)
{
    return query_layers(request, layers, err) && query_switch(request, "grid", grid, err);
}

static bool find_version(struct request *request)
{
    struct wanted *wanted = request->state;
    wanted->version = picture_version(request->zone, &wanted->picture);
    return true;
}

static bool reply_with_picture(struct request *request, struct error *err)
{
    const struct wanted *wanted = request->state;
    reply_scene_header(request, wanted->picture.scene);
    if (reply_if_unmodified(request, wanted->version))
        return true;
    if (images_get_picture(request->service, request->zone, &wanted->picture, wanted->version,
                           request_waiter(request)))
        return reply_cached_png(request, err);
    return request_await(request, reply_cached_png);
}

bool get_view_picture(struct request *request, struct error *err)
{
    struct picture *picture = new_picture(request);
    if (!query_viewport(request, &picture->scene, err) ||
        !read_style(request, &picture->layers, &picture->grid, err))
        return false;
    picture->width = picture->scene.width;
    picture->height = picture->scene.height;
    return find_version(request) && reply_with_picture(request, err);
}

static bool plan_preview(struct request *request, struct error *err)
{
    struct preview_options options = {.max_pixels = MAX_PICTURE_PIXELS};
    int64_t width = 0;
    if (query_text(request, "scale") && query_text(request, "width"))
        return fail(err, ERROR_INVALID, "give scale or width, not both");
    if (!query_number(request, "scale", MIN_SCALE, MAX_SCALE, &options.scale, err) ||
        !query_integer(request, "width", 1, MAX_PICTURE_PIXELS, &width, err) ||
        !query_region(request, &options.region, err) ||
        !read_style(request, &options.layers, &options.grid, err))
        return false;
    options.width = (int)width;
    return picture_of_preview(request->zone, &options, new_picture(request), err) &&
           find_version(request);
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
           read_style(request, &picture->layers, &picture->grid, err) && find_version(request);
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
