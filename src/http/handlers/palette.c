/* The tiles that a zone can be painted with, and a picture of each. */
#include <string.h>

#include "formats/encoding.h"
#include "formats/json.h"
#include "http/handlers/handlers.h"

/* Straight to text: a map may define a million tiles. */
static bool list_tiles(struct request *request, struct error *err)
{
    (void)err;
    const struct zone *zone = request->zone;
    struct hash_text version = hash_text(art_identity(zone->art));
    GString *text = g_string_new("{\"tiles\":[");
    const char *separator = "";
    for (uint32_t id = 0; id < art_id_limit(zone->art); id++) {
        if (!art_has(zone->art, id))
            continue;
        const char *name = art_name(zone->art, id);
        json_auto_t *value = name ? json_text(name) : json_null();
        g_autofree char *quoted = json_dumps(value, JSON_ENCODE_ANY);
        g_string_append_printf(
            text, "%s{\"code\":%u,\"name\":%s,\"url\":\"/v1/zones/%s/palette/%u.png?v=%s\"}",
            separator, id, quoted, zone->name, id, version.digits);
        separator = ",";
    }
    g_string_append(text, "]}");
    return reply_bytes(request, MHD_HTTP_OK, TYPE_JSON, bytes_take_string(text));
}

bool get_palette(struct request *request, struct error *err)
{
    return request_offload(request, request->server->scribes, list_tiles, NULL, err);
}

/* The sprite with the ground that it stands on, so that a small one keeps its size and place. */
static struct scene_rect frame_sprite(struct scene_rect drawn)
{
    struct bounds bounds = bounds_of_rect(
        (struct scene_rect){-TILE_WIDTH / 2, -TILE_HEIGHT / 2, TILE_WIDTH, TILE_HEIGHT});
    if (drawn.width > 0)
        bounds = bounds_union(bounds, bounds_of_rect(drawn));
    struct scene_rect rect = bounds_rect(bounds);
    /* A tile's offset can put it far from its ground. */
    return MAX(rect.width, rect.height) > 2 * MAX_SPRITE_SIDE ? drawn : rect;
}

static bool reply_with_sprite(struct request *request, const struct sprite *sprite)
{
    struct scene_rect drawn = sprite ? sprite->rect : (struct scene_rect){0};
    struct scene_rect rect = frame_sprite(drawn);
    g_autofree struct image *image = image_new(rect.width, rect.height);
    for (int y = 0; y < drawn.height; y++)
        memcpy(&image->pixels[(drawn.top - rect.top + y) * rect.width + drawn.left - rect.left],
               &sprite->pixels[y * drawn.width], (size_t)drawn.width * sizeof(struct pixel));
    reply_scene_header(request, rect);
    return reply_bytes(request, MHD_HTTP_OK, encodings[ENCODING_PNG].media_type,
                       image_encode(image, (struct encoding){0}));
}

static bool draw_tile(struct request *request, struct error *err)
{
    struct art *art = request->zone->art;
    const char *code = request->arguments[1];
    guint64 cell;
    if (!g_ascii_string_to_unsigned(code, 10, 0, UINT32_MAX, &cell, NULL) ||
        !art_has(art, cell & CELL_ID_MASK))
        return fail(err, ERROR_NOT_FOUND, "this zone has no tile \"%.40s\"", code);
    return reply_if_unmodified_at_url(request, art_identity(art)) ||
           (art_show(art, (uint32_t)cell, err) &&
            reply_with_sprite(request, art_sprite(art, (uint32_t)cell)));
}

bool get_palette_tile(struct request *request, struct error *err)
{
    return request_offload(request, request->server->scribes, draw_tile, NULL, err);
}
