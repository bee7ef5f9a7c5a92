#include "formats/palette_json.h"

#include "formats/json.h"

static json_t *describe_tilesets(const struct art *art)
{
    size_t count;
    const struct art_tileset *tilesets = art_tilesets(art, &count);
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list,
                              json_pack("{so si si si}", "name", json_text(tilesets[i].name),
                                        "first", (int)tilesets[i].first, "count",
                                        (int)tilesets[i].count, "columns", tilesets[i].columns));
    return list;
}

/* Straight to text: a map may define a million tiles. */
struct bytes *palette_json(const struct zone *zone, const char *url_start, const char *url_end)
{
    GString *text = g_string_new("{\"tiles\":[");
    const char *separator = "";
    for (uint32_t id = 0; id < art_id_limit(zone->art); id++) {
        if (!art_has(zone->art, id))
            continue;
        const char *name = art_name(zone->art, id);
        json_auto_t *value = name ? json_text(name) : json_null();
        g_autofree char *quoted = json_dumps(value, JSON_ENCODE_ANY);
        g_string_append_printf(text, "%s{\"code\":%u,\"name\":%s,\"url\":\"%s%u%s\"}", separator,
                               id, quoted, url_start, id, url_end);
        separator = ",";
    }
    json_auto_t *tilesets = describe_tilesets(zone->art);
    g_autofree char *described = json_dumps(tilesets, JSON_COMPACT);
    g_string_append_printf(text, "],\"tilesets\":%s}", described);
    return bytes_take_string(text);
}
