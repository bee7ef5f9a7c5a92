#include "http/query.h"

#include <inttypes.h>
#include <string.h>

#include "http/routes.h"
#include "world/view.h"

enum { MAX_CAMERA_DISTANCE = 1000000 };

const char *query_text(const struct request *request, const char *name)
{
    const char *value = NULL;
    if (MHD_lookup_connection_value_n(request->mhd, MHD_GET_ARGUMENT_KIND, name, strlen(name),
                                      &value, NULL) == MHD_NO)
        return NULL;
    return value ? value : "";
}

struct gathering {
    const char *name;
    GStrvBuilder *values;
};

static enum MHD_Result gather(void *context, enum MHD_ValueKind kind, const char *name,
                              const char *value)
{
    (void)kind;
    struct gathering *gathering = context;
    if (g_ascii_strcasecmp(name, gathering->name) == 0)
        g_strv_builder_add(gathering->values, value ? value : "");
    return MHD_YES;
}

char **query_all(const struct request *request, const char *name)
{
    g_autoptr(GStrvBuilder) values = g_strv_builder_new();
    MHD_get_connection_values(request->mhd, MHD_GET_ARGUMENT_KIND, gather,
                              &(struct gathering){name, values});
    return g_strv_builder_end(values);
}

bool query_require(const struct request *request, const char *const *names, struct error *err)
{
    for (const char *const *name = names; *name; name++) {
        if (!query_text(request, *name)) {
            g_autofree char *all = g_strjoinv(", ", (char **)names);
            return fail(err, ERROR_INVALID, "%s is missing from the query, which needs %s", *name,
                        all);
        }
    }
    return true;
}

bool query_integer(const struct request *request, const char *name, int64_t min, int64_t max,
                   int64_t *value, struct error *err)
{
    const char *text = query_text(request, name);
    if (!text || g_ascii_string_to_signed(text, 10, min, max, value, NULL))
        return true;
    return fail(err, ERROR_INVALID,
                "%s is \"%.40s\"; it must be a whole number from %" PRId64 " to %" PRId64, name,
                text, min, max);
}

bool query_number(const struct request *request, const char *name, double min, double max,
                  double *value, struct error *err)
{
    const char *text = query_text(request, name);
    if (!text)
        return true;
    char *end = NULL;
    *value = g_ascii_strtod(text, &end);
    if (end > text && !*end && *value >= min && *value <= max)
        return true;
    return fail(err, ERROR_INVALID, "%s is \"%.40s\"; it must be a number from %.10g to %.10g",
                name, text, min, max);
}

bool query_switch(const struct request *request, const char *name, bool *value, struct error *err)
{
    const char *text = query_text(request, name);
    if (!text)
        return true;
    *value = !*text || strcmp(text, "1") == 0 || g_ascii_strcasecmp(text, "true") == 0;
    if (*value || strcmp(text, "0") == 0 || g_ascii_strcasecmp(text, "false") == 0)
        return true;
    return fail(err, ERROR_INVALID, "%s is \"%.40s\"; it must be 1 or 0", name, text);
}

bool query_viewport(const struct request *request, struct scene_rect *viewport, struct error *err)
{
    struct camera camera = {0};
    int64_t width = 0;
    int64_t height = 0;
    if (!query_require(request, (const char *const[]){"x", "y", "width", "height", NULL}, err) ||
        !query_number(request, "x", -MAX_CAMERA_DISTANCE, MAX_CAMERA_DISTANCE, &camera.x, err) ||
        !query_number(request, "y", -MAX_CAMERA_DISTANCE, MAX_CAMERA_DISTANCE, &camera.y, err) ||
        !query_integer(request, "width", 1, MAX_VIEW_SIDE, &width, err) ||
        !query_integer(request, "height", 1, MAX_VIEW_SIDE, &height, err))
        return false;
    camera.width = (int)width;
    camera.height = (int)height;
    *viewport = camera_rect(&request->zone->projection, camera);
    return true;
}

bool query_region(const struct request *request, struct tile_rect *region, struct error *err)
{
    const char *text = query_text(request, "region");
    if (!text)
        return true;
    const struct zone *zone = request->zone;
    g_auto(GStrv) parts = g_strsplit(text, ",", 5);
    gint64 n[4] = {0};
    bool valid = g_strv_length(parts) == 4;
    for (int i = 0; valid && i < 4; i++)
        valid = g_ascii_string_to_signed(g_strstrip(parts[i]), 10, i / 2, INT_MAX, &n[i], NULL);
    if (!valid || n[0] + n[2] > zone->width || n[1] + n[3] > zone->height)
        return fail(err, ERROR_INVALID,
                    "region is \"%.60s\"; it must be x,y,w,h: at least one tile, inside the zone's "
                    "%dx%d",
                    text, zone->width, zone->height);
    *region = (struct tile_rect){(int)n[0], (int)n[1], (int)n[2], (int)n[3]};
    return true;
}

static bool add_layer(const struct zone *zone, const char *name, struct layer_set *layers,
                      struct error *err)
{
    g_autofree char *trimmed = g_strstrip(g_strdup(name));
    int index;
    if (!zone_find_layer(zone, name, &index, err) && !zone_find_layer(zone, trimmed, &index, err))
        return false;
    layer_set_add(layers, index);
    return true;
}

/* The text is one name, or else several with commas. */
static bool add_layers(const struct zone *zone, const char *text, struct layer_set *layers,
                       struct error *err)
{
    if (add_layer(zone, text, layers, err))
        return true;
    g_auto(GStrv) names = g_strsplit(text, ",", -1);
    for (char **name = names; *name; name++)
        if (!add_layer(zone, *name, layers, err))
            return false;
    return *names != NULL;
}

/* In the query as it was sent, a comma parts two names, and %2C may be within one. */
static bool add_listed_layers(const struct request *request, struct layer_set *layers,
                              struct error *err)
{
    g_autofree char *query = g_strconcat("&", request->query, NULL);
    char *list = strcasestr(query, "&layers=");
    if (!list)
        return false;
    list += strlen("&layers=");
    *strchrnul(list, '&') = '\0';
    g_auto(GStrv) items = g_strsplit(g_strdelimit(list, "+", ' '), ",", -1);
    struct layer_set listed = {0};
    for (char **item = items; *item; item++) {
        MHD_http_unescape(*item);
        if (!add_layers(request->zone, *item, &listed, err))
            return false;
    }
    *layers = listed;
    return true;
}

bool query_layers(const struct request *request, struct layer_set *layers, struct error *err)
{
    const char *list = query_text(request, "layers");
    g_auto(GStrv) singles = query_all(request, "layer");
    *layers = list || *singles ? (struct layer_set){0} : zone_visible_layers(request->zone);
    /* A browser leaves a comma in a name as it is. */
    if (list && *list && !add_listed_layers(request, layers, err) &&
        !add_layers(request->zone, list, layers, err))
        return fail_in(err, "layers");
    for (char **name = singles; *name; name++)
        if (!add_layer(request->zone, *name, layers, err))
            return fail_in(err, "layer");
    return true;
}

bool query_cut(const struct request *request, enum cut_kind *cut, struct error *err)
{
    const struct zone *zone = request->zone;
    const char *text = query_text(request, "cut");
    *cut = zone ? default_cut(&zone->projection) : CUT_DIAMONDS;
    if (!text)
        return true;
    if (!cut_named(text, cut))
        return fail(err, ERROR_INVALID, "cut is \"%.40s\"; it must be diamonds or squares", text);
    return !zone || cut_check(*cut, &zone->projection, ERROR_INVALID, err);
}

bool query_format(const struct request *request, struct encoding *encoding, struct error *err)
{
    const char *text = query_text(request, "format");
    enum encoding_kind kind = ENCODING_PNG;
    if (text && !encoding_named(text, &kind))
        return fail(err, ERROR_INVALID, "format is \"%.40s\"; it must be png or webp", text);
    *encoding = service_encoding(request->service, kind);
    return true;
}

bool query_listing(const struct request *request, struct listing *listing, struct error *err)
{
    return query_format(request, &listing->encoding, err) && query_cut(request, &listing->cut, err);
}

struct encoding path_encoding(const struct request *request)
{
    enum encoding_kind kind = ENCODING_PNG;
    encoding_named(strrchr(request->route->pattern, '.') + 1, &kind);
    return service_encoding(request->service, kind);
}

bool path_integer(const struct request *request, int index, int *value, struct error *err)
{
    const char *text = request->arguments[index];
    gint64 number;
    if (!g_ascii_string_to_signed(text, 10, INT_MIN, INT_MAX, &number, NULL))
        return fail(err, ERROR_NOT_FOUND, "the path has \"%.40s\" in the place of a whole number",
                    text);
    *value = (int)number;
    return true;
}
