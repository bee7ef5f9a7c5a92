#include "http/routes.h"

#include <string.h>

#include "http/access.h"
#include "http/handlers/handlers.h"
#include "http/query.h"
#include "service/past.h"

#define ZONE "/v1/zones/{zone}"

enum {
    READS_ZONE = NEEDS_READ | NEEDS_ZONE,
    READS_REVISION = READS_ZONE | TAKES_REVISION,
    READS_BIOME = NEEDS_READ | NEEDS_BIOME,
    WRITES_ZONE = NEEDS_WRITE | NEEDS_ZONE,
    ANY_BODY = BODY_JSON | BODY_RAW | BODY_CSV | BODY_XML | BODY_ZIP | BODY_FILES,
    CHANGES_ZONE = WRITES_ZONE | NEEDS_LISTING,
};

/* Searched in order, so the game's route is first. */
const struct route routes[] = {
    {"GET", ZONE "/chunks/{cx}/{cy}.png", get_chunk, READS_REVISION, 0},
    {"GET", ZONE "/chunks/{cx}/{cy}.webp", get_chunk, READS_REVISION, 0},
    {"GET", ZONE "/squares/{cx}/{cy}.png", get_square, READS_REVISION, 0},
    {"GET", ZONE "/squares/{cx}/{cy}.webp", get_square, READS_REVISION, 0},
    {"POST", ZONE "/tiles", post_tiles, CHANGES_ZONE, BODY_JSON},
    {"POST", ZONE "/dirty", post_dirty, CHANGES_ZONE, BODY_JSON},
    {"GET", ZONE "/view", get_view, READS_REVISION | NEEDS_LISTING, 0},
    {"GET", ZONE "/events", get_events, READS_ZONE | NEEDS_LISTING, 0},

    {"GET", "/v1/zones", get_zones, NEEDS_READ, 0},
    {"GET", ZONE, get_zone, READS_REVISION | NEEDS_LISTING, 0},
    {"PUT", ZONE, put_zone, NEEDS_WRITE | NEEDS_LISTING, ANY_BODY},
    {"DELETE", ZONE, delete_zone, WRITES_ZONE, 0},
    {"GET", ZONE "/tiles.bin", get_tiles_raw, READS_REVISION, 0},
    {"PUT", ZONE "/tiles.bin", put_layer, CHANGES_ZONE, BODY_RAW},
    {"GET", ZONE "/tiles.json", get_tiles_json, READS_REVISION, 0},
    {"PUT", ZONE "/tiles.json", put_layer, CHANGES_ZONE, BODY_JSON},
    {"GET", ZONE "/tiles.csv", get_tiles_csv, READS_REVISION, 0},
    {"PUT", ZONE "/tiles.csv", put_layer, CHANGES_ZONE, BODY_CSV},
    {"POST", ZONE "/resize", post_resize, CHANGES_ZONE, BODY_JSON},
    {"GET", ZONE "/export.zip", get_export, READS_REVISION, 0},
    {"GET", ZONE "/objects", get_objects, READS_REVISION, 0},
    {"GET", ZONE "/history", get_history, READS_ZONE, 0},
    {"POST", ZONE "/revert", post_revert, CHANGES_ZONE, BODY_JSON},
    {"POST", ZONE "/take-back", post_take_back, CHANGES_ZONE, BODY_JSON},
    {"POST", ZONE "/publish", post_publish, CHANGES_ZONE, BODY_JSON},
    {"GET", ZONE "/diff", get_diff, READS_ZONE, 0},
    {"GET", ZONE "/diff.png", get_diff_picture, READS_ZONE, 0},
    {"GET", ZONE "/diff.webp", get_diff_picture, READS_ZONE, 0},

    {"GET", ZONE "/view.png", get_view_picture, READS_REVISION, 0},
    {"GET", ZONE "/view.webp", get_view_picture, READS_REVISION, 0},
    {"GET", ZONE "/preview.png", get_preview, READS_REVISION, 0},
    {"GET", ZONE "/preview.webp", get_preview, READS_REVISION, 0},
    {"GET", ZONE "/map/{z}/{x}/{y}.png", get_map_tile, READS_REVISION, 0},
    {"GET", ZONE "/map/{z}/{x}/{y}.webp", get_map_tile, READS_REVISION, 0},
    {"GET", ZONE "/palette", get_palette, READS_REVISION, 0},
    {"GET", ZONE "/palette/{code}.png", get_palette_tile, READS_REVISION, 0},

    {"GET", ZONE "/atlas.json", get_atlas, READS_REVISION, 0},
    {"GET", ZONE "/atlas/{n}.png", get_atlas_image, READS_REVISION, 0},
    {"GET", ZONE "/atlas/{n}.webp", get_atlas_image, READS_REVISION, 0},
    {"GET", "/v1/biomes/{name}/atlas.json", get_atlas, READS_BIOME, 0},
    {"GET", "/v1/biomes/{name}/atlas/{n}.png", get_atlas_image, READS_BIOME, 0},
    {"GET", "/v1/biomes/{name}/atlas/{n}.webp", get_atlas_image, READS_BIOME, 0},

    {"GET", "/v1/biomes", get_biomes, NEEDS_READ, 0},
    {"GET", "/v1/biomes/{name}", get_biome, NEEDS_READ, 0},
    {"PUT", "/v1/biomes/{name}", put_biome, NEEDS_WRITE, BODY_JSON | BODY_FILES},
    {"DELETE", "/v1/biomes/{name}", delete_biome, NEEDS_WRITE, 0},

    {"GET", "/v1/access", get_access, NEEDS_NOTHING, 0},
    {"GET", "/v1/stats", get_stats, NEEDS_READ, 0},
    {"GET", "/metrics", get_metrics, NEEDS_READ, 0},
    {"GET", "/healthz", get_health, NEEDS_NOTHING, 0},
    {"GET", "/readyz", get_readiness, NEEDS_NOTHING, 0},

    {"GET", "/", get_asset, NEEDS_NOTHING, 0},
    {"GET", "/page/{file}", get_asset, NEEDS_NOTHING, 0},
    {"GET", "/client.js", get_asset, NEEDS_NOTHING, 0},
    {"GET", "/client.mjs", get_asset, NEEDS_NOTHING, 0},
    {"GET", "/client.d.ts", get_asset, NEEDS_NOTHING, 0},
    {"GET", "/client.d.mts", get_asset, NEEDS_NOTHING, 0},
    {"GET", "/openapi.json", get_asset, NEEDS_NOTHING, 0},
};

const size_t route_count = G_N_ELEMENTS(routes);

struct captures {
    struct {
        const char *start, *end;
    } list[MAX_PATH_ARGUMENTS];
    int count;
};

/* A {name} takes the rest of its segment, less what follows it there in the pattern. */
static bool matches(const char *pattern, const char *path, struct captures *captures)
{
    captures->count = 0;
    while (*pattern) {
        if (*pattern != '{') {
            if (*pattern++ != *path++)
                return false;
            continue;
        }
        pattern = strchr(pattern, '}') + 1;
        ptrdiff_t length = (strchrnul(path, '/') - path) - (strchrnul(pattern, '/') - pattern);
        if (length <= 0)
            return false;
        captures->list[captures->count].start = path;
        captures->list[captures->count++].end = path += length;
    }
    return !*path;
}

static bool find_path(struct request *request, struct error *err)
{
    struct captures captures = {0};
    const struct route *route = routes;
    while (route < routes + route_count && !matches(route->pattern, request->path, &captures))
        route++;
    if (route == routes + route_count)
        return fail(err, ERROR_NOT_FOUND,
                    "there is nothing at %.200s; /openapi.json lists the routes", request->path);

    request->route = route;
    for (int i = 0; i < captures.count; i++) {
        request->arguments[i] =
            g_uri_unescape_segment(captures.list[i].start, captures.list[i].end, NULL);
        if (!request->arguments[i])
            return fail(err, ERROR_MALFORMED, "the path %.200s has a broken %% escape",
                        request->path);
    }
    return true;
}

/* The next route with the same pattern, or NULL. */
static const struct route *sibling(const struct route *route)
{
    const struct route *next = route + 1;
    return next < routes + route_count && strcmp(next->pattern, route->pattern) == 0 ? next : NULL;
}

static bool answer_other_method(struct request *request, struct error *err)
{
    g_autoptr(GString) methods = g_string_new(NULL);
    for (const struct route *route = request->route; route; route = sibling(route))
        g_string_append_printf(methods, "%s, %s", route->method,
                               strcmp(route->method, "GET") == 0 ? "HEAD, " : "");
    g_string_append(methods, "OPTIONS");
    if (request_is(request, "OPTIONS"))
        return access_answer_options(request, methods->str, err);

    g_autofree char *detail =
        g_strdup_printf("the method is %.20s; this route takes %s", request->method, methods->str);
    reply_problem(request, MHD_HTTP_METHOD_NOT_ALLOWED, detail);
    reply_header_printf(request, "Allow", "%s", methods->str);
    return true;
}

bool route_admit(struct request *request, struct error *err)
{
    /* Decoded, it would cut a name short and so name another. */
    if (request->has_nul)
        return fail(err, ERROR_MALFORMED, "the URL holds %%00, which no name or value can");
    if (!find_path(request, err))
        return false;

    const char *method = request_is(request, "HEAD") ? "GET" : request->method;
    const struct route *route = request->route;
    while (route && strcmp(route->method, method) != 0)
        route = sibling(route);
    if (!route)
        return answer_other_method(request, err);

    request->route = route;
    if ((route->needs & NEEDS_READ && !access_may_read(request, err)) ||
        (route->needs & NEEDS_WRITE && !access_may_write(request, err)))
        return false;
    if (g_str_has_prefix(route->pattern, ZONE) && !name_check("zone", request->arguments[0], err))
        return false;
    request->next = route_start;
    return body_expect(request, err);
}

static bool start_handler(struct request *request, struct error *err)
{
    if (request->route->needs & NEEDS_LISTING) {
        if (!query_listing(request, &request->listing, err))
            return false;
        if (request->zone)
            return request_await_chunks(request, request->route->handler, err);
    }
    return request->route->handler(request, err);
}

static bool recall_revision(struct request *request, struct error *err)
{
    struct edition *past =
        past_edition(request->service, request->edition, request->wanted_revision, err);
    if (past)
        request_set_edition(request, past);
    return past != NULL;
}

/* Puts the zone as it was in the place of the zone as it is, so no handler knows the difference. */
static bool start_at_revision(struct request *request, struct error *err)
{
    if (!query_integer(request, "revision", 0, INT64_MAX, &request->wanted_revision, err))
        return false;
    if (request->wanted_revision > request->zone->revision && request_may_be_ahead(request))
        return request_catch_up(request, err);
    request->listing.names_revision = true;

    struct edition *past = past_peek(request->service, request->edition, request->wanted_revision);
    if (past) {
        request_set_edition(request, past);
        return start_handler(request, err);
    }
    struct pool *lane = pool_for(request->server->historian, zone_grid_bytes(request->zone));
    return request_offload(request, lane, recall_revision, start_handler, err);
}

bool route_start(struct request *request, struct error *err)
{
    if (request->route->needs & NEEDS_ZONE) {
        request_set_edition(request, service_zone(request->service, request->arguments[0]));
        if (!request->zone)
            return request_may_be_ahead(request) ? request_catch_up(request, err)
                                                 : fail_no_zone(request->arguments[0], err);
    }
    if (request->route->needs & NEEDS_BIOME) {
        request->biome = service_biome(request->service, request->arguments[0], err);
        if (!request->biome)
            return request_may_be_ahead(request) && request_catch_up(request, err);
    }
    if (request->route->needs & TAKES_REVISION && query_text(request, "revision"))
        return start_at_revision(request, err);
    return start_handler(request, err);
}
