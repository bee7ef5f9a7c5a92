/* The lists that may be long are written straight to text. */
#include "formats/atlas_json.h"

#include <inttypes.h>

#include "formats/json.h"
#include "formats/projection_json.h"

/* Takes over the object, and leaves it open for more members. */
static void open_object(GString *out, json_t *object)
{
    struct bytes *text = json_to_bytes(object);
    g_string_append_len(out, (const char *)text->data, (gssize)text->size - 1);
    bytes_release(text);
}

/* Each item is written with a comma after it, and the last one's gives way to the bracket. */
static void close_list(GString *out, char bracket)
{
    if (out->str[out->len - 1] == ',')
        g_string_truncate(out, out->len - 1);
    g_string_append_c(out, bracket);
    g_string_append_c(out, ',');
}

/* With its comma. printf would take most of a large zone's time. */
static void append_number(GString *out, int64_t number)
{
    char digits[24];
    char *start = digits + sizeof digits;
    *--start = ',';
    int64_t rest = ABS(number);
    do
        *--start = (char)('0' + rest % 10);
    while ((rest /= 10) > 0);
    if (number < 0)
        *--start = '-';
    g_string_append_len(out, start, digits + sizeof digits - start);
}

static void append_sprite_index(GString *out, int sprite)
{
    if (sprite == NO_SPRITE)
        g_string_append(out, "null,");
    else
        append_number(out, sprite);
}

static void append_frames(GString *out, const struct atlas *atlas, struct reel reel)
{
    const struct atlas_frame *frames = (const void *)atlas->frames->data;
    if (reel.count <= 1) {
        append_sprite_index(out, reel.count ? frames[reel.first].sprite : NO_SPRITE);
        return;
    }
    g_string_append_c(out, '[');
    for (guint i = reel.first; i < reel.first + reel.count; i++) {
        g_string_append_c(out, '[');
        append_sprite_index(out, frames[i].sprite);
        append_number(out, frames[i].milliseconds);
        close_list(out, ']');
    }
    close_list(out, ']');
}

static void append_sprites(GString *out, const struct atlas *atlas)
{
    g_string_append(out, "\"sprites\":[");
    for (guint i = 0; i < atlas->sprites->len; i++) {
        const struct atlas_sprite *packed = &g_array_index(atlas->sprites, struct atlas_sprite, i);
        struct scene_rect place = packed->slot.rect, own = packed->sprite->rect;
        g_string_append_printf(out, "[%d,%d,%d,%d,%d,%d,%d,%d],", packed->slot.sheet, place.left,
                               place.top, place.width, place.height, own.left, own.top,
                               packed->rise);
    }
    close_list(out, ']');
}

static void append_looks(GString *out, const struct atlas *atlas)
{
    g_string_append(out, "\"looks\":[");
    for (guint look = 0; look < atlas->looks->len; look++) {
        const GArray *tiles = g_array_index(atlas->looks, struct atlas_look, look).tiles;
        g_string_append_c(out, '{');
        for (guint i = 0; i < tiles->len; i++) {
            const struct atlas_tile *tile = &g_array_index(tiles, struct atlas_tile, i);
            g_string_append_printf(out, "\"%" PRIu32 "\":", tile->cell);
            append_frames(out, atlas, tile->reel);
        }
        close_list(out, '}');
    }
    close_list(out, ']');
}

/* A short run is spelt out: gzip does better on that than on a rarer sign. */
static void append_run(GString *out, uint32_t cell, int length)
{
    enum { SHORTEST = 4 };
    for (int i = 0; i < (length < SHORTEST ? length : 1); i++)
        append_number(out, cell);
    if (length >= SHORTEST)
        append_number(out, 1 - length);
}

static void append_cells(GString *out, const struct zone *zone, const struct grid *grid)
{
    g_autofree uint32_t *row = g_new(uint32_t, zone->width);
    uint32_t cell = 0;
    int length = 0;
    g_string_append(out, "\"cells\":[");
    for (int y = 0; y < zone->height; y++) {
        grid_read_row(grid, (struct tile_pos){0, y}, zone->width, row);
        for (int x = 0; x < zone->width; x++, length++) {
            if (row[x] == cell)
                continue;
            append_run(out, cell, length);
            cell = row[x];
            length = 0;
        }
    }
    append_run(out, cell, length);
    close_list(out, ']');
}

static void append_props(GString *out, const struct atlas *atlas, const GArray *props)
{
    g_string_append(out, "\"props\":[");
    for (guint i = 0; i < props->len; i++) {
        const struct atlas_prop *placed = &g_array_index(props, struct atlas_prop, i);
        g_string_append_c(out, '[');
        append_number(out, placed->prop->at.x);
        append_number(out, placed->prop->at.y);
        append_frames(out, atlas, placed->reel);
        if (placed->prop->is_backdrop)
            g_string_append(out, "null,");
        else
            append_number(out, placed->prop->at.y + placed->prop->foot);
        close_list(out, ']');
    }
    close_list(out, ']');
}

static void append_layers(GString *out, const struct atlas *atlas)
{
    const struct zone *zone = atlas->zone;
    g_string_append(out, "\"layers\":[");
    for (int i = 0; i < zone->layer_count; i++) {
        const struct layer *layer = &zone->layers[i];
        int look = atlas->layers[i].look;
        json_t *head = json_pack("{ss sb s{sisi}}", "name", layer->name, "visible", layer->visible,
                                 "offset", "x", layer->offset.x, "y", layer->offset.y);
        if (layer->grid) {
            struct scene_pos origin = layer_projection(zone, layer).origin;
            json_object_set_new(head, "origin", json_pack("{sisi}", "x", origin.x, "y", origin.y));
            json_object_set_new(head, "look", look == NO_LOOK ? json_null() : json_integer(look));
        }
        open_object(out, head);
        g_string_append_c(out, ',');
        if (layer->grid)
            append_cells(out, zone, layer->grid);
        else
            append_props(out, atlas, atlas->layers[i].props);
        close_list(out, '}');
    }
    close_list(out, ']');
}

static json_t *describe_rect(struct scene_rect rect)
{
    return json_pack("{si si si si}", "left", rect.left, "top", rect.top, "width", rect.width,
                     "height", rect.height);
}

static json_t *describe_images(const struct atlas *atlas, const char *const *urls)
{
    json_t *images = json_array();
    for (guint i = 0; i < atlas->sheets->len; i++) {
        struct sheet sheet = g_array_index(atlas->sheets, struct sheet, i);
        json_array_append_new(images, json_pack("{ss si si}", "url", urls[i], "width", sheet.width,
                                                "height", sheet.height));
    }
    return images;
}

/* Of tiles with one name, the first keeps it, as in an edit. */
static json_t *describe_names(const struct art *art)
{
    json_t *names = json_object();
    for (uint32_t id = 0; id < art_id_limit(art); id++) {
        const char *name = art_has(art, id) ? art_name(art, id) : NULL;
        g_autofree char *lower = name ? g_utf8_strdown(name, -1) : NULL;
        if (lower && !json_object_get(names, lower))
            json_object_set_new(names, lower, json_integer(id));
    }
    return names;
}

static json_t *describe_head(const struct atlas *atlas, const char *const *urls)
{
    const struct zone *zone = atlas->zone;
    json_t *head = json_pack("{ss}", "art", hash_text(atlas_art_version(zone)).digits);
    if (atlas->kind == ATLAS_OF_ZONE)
        json_object_update_new(head,
                               json_pack("{sI si si so ss?}",                    //
                                         "revision", (json_int_t)zone->revision, //
                                         "width", zone->width, "height", zone->height, "bounds",
                                         describe_rect(bounds_rect(zone_extent(zone))),
                                         "background", zone_background(zone)));
    if (atlas->kind != ATLAS_OF_TILES)
        json_object_update_new(head,
                               json_pack("{so so so}", //
                                         "projection", projection_describe(&zone->projection),
                                         "reach", describe_rect(bounds_rect(art_reach(zone->art))),
                                         "names", describe_names(zone->art)));
    json_object_set_new(head, "images", describe_images(atlas, urls));
    return head;
}

struct bytes *atlas_json(const struct atlas *atlas, const char *const *urls)
{
    GString *out = g_string_new(NULL);
    open_object(out, describe_head(atlas, urls));
    g_string_append_c(out, ',');
    append_sprites(out, atlas);
    append_looks(out, atlas);
    if (atlas->kind == ATLAS_OF_ZONE)
        append_layers(out, atlas);
    out->str[out->len - 1] = '}';
    return bytes_take_string(out);
}
