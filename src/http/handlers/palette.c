/* The tiles that a zone can be painted with, and a picture of each. */
#include <inttypes.h>
#include <string.h>

#include "formats/encoding.h"
#include "formats/palette_json.h"
#include "http/handlers/handlers.h"

static bool list_tiles(struct request *request, struct error *err)
{
    (void)err;
    const struct zone *zone = request->zone;
    g_autofree char *start = g_strdup_printf("/v1/zones/%s/palette/", zone->name);
    g_autoptr(GString) end = g_string_new(NULL);
    g_string_printf(end, ".png?v=%s", hash_text(art_identity(zone->art)).digits);
    if (request->listing.names_revision)
        g_string_append_printf(end, "&revision=%" PRId64, zone->revision);
    /* Painting does not change it, so its tag names no revision. */
    return reply_revised_document(request, TYPE_JSON, palette_json(zone, start, end->str), -1);
}

bool get_palette(struct request *request, struct error *err)
{
    return request_list_chunks(request, art_id_limit(request->zone->art), list_tiles, err);
}

/* The sprite with the ground that it stands on, so that a small one keeps its size and place. */
static struct scene_rect frame_sprite(const struct projection *projection, struct scene_rect drawn)
{
    struct tile_pos tile = {0, 0};
    struct scene_pos centre = projection_centre(projection, tile);
    struct bounds bounds = bounds_moved(bounds_of_rect(projection_box(projection, tile)),
                                        (struct scene_pos){-centre.x, -centre.y});
    if (drawn.width > 0)
        bounds = bounds_union(bounds, bounds_of_rect(drawn));
    struct scene_rect rect = bounds_rect(bounds);
    /* A tile's offset can put it far from its ground. */
    return drawn.width > 0 && MAX(rect.width, rect.height) > 2 * MAX_SPRITE_SIDE ? drawn : rect;
}

static bool reply_with_sprite(struct request *request, const struct sprite *sprite)
{
    struct scene_rect drawn = sprite->rect;
    struct scene_rect rect = frame_sprite(&request->zone->projection, drawn);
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
    if (reply_if_unmodified_at_url(request, art_identity(art)))
        return true;
    struct sprite_batch batch = {0};
    const struct sprite *sprite = art_still(art, (uint32_t)cell, &batch, err);
    bool drawn = sprite && reply_with_sprite(request, sprite);
    sprite_batch_clear(&batch);
    return drawn;
}

bool get_palette_tile(struct request *request, struct error *err)
{
    return request_offload(request, request->server->scribes, draw_tile, NULL, err);
}
