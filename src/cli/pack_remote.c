/* Packing a zone that a daemon serves. */
#include "cli/pack_zone.h"
#include "formats/json.h"

struct download {
    const struct pack *pack;
    struct remote *remote;
    const char *zone;
    json_t *manifest;
};

static const char *format_of(const struct pack *pack)
{
    return encodings[pack->encoding.kind].name;
}

/* `route` ends where a parameter can follow. */
static char *target_of(const struct download *download, const char *route)
{
    json_int_t revision = json_integer_value(json_object_get(download->manifest, "revision"));
    return g_strdup_printf("/v1/zones/%s%srevision=%" JSON_INTEGER_FORMAT "&format=%s",
                           download->zone, route, revision, format_of(download->pack));
}

static bool fetch_images(const struct download *download, const json_t *list, struct error *err)
{
    const struct pack *pack = download->pack;
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_t *url = json_object_get(json_array_get(list, i), "url");
        if (!json_is_string(url))
            return fail(err, ERROR_MALFORMED, "the server lists an image with no URL");
        struct bytes *image = remote_get(download->remote, json_string_value(url), err);
        const char *stored = pack_folder_store(pack->folder, image, format_of(pack), err);
        if (!stored)
            return false;
        json_string_set(url, stored);
    }
    return true;
}

static bool link_atlas(const struct download *download, const char *key, const char *route,
                       struct error *err)
{
    g_autofree char *target = target_of(download, route);
    json_auto_t *atlas = remote_get_json(download->remote, target, err);
    return atlas && fetch_images(download, json_object_get(atlas, "images"), err) &&
           pack_folder_link(download->pack->folder, download->manifest, key,
                            json_to_bytes(json_incref(atlas)), err);
}

static bool add_files(const struct download *download, GPtrArray *warnings, struct error *err)
{
    const struct pack *pack = download->pack;
    json_t *manifest = download->manifest;
    g_autofree char *objects = target_of(download, "/objects?");
    return fetch_images(download, json_object_get(manifest, "chunks"), err) &&
           link_atlas(download, "atlas.json", "/atlas.json?", err) &&
           pack_folder_link(pack->folder, manifest, "objects",
                            remote_get(download->remote, objects, err), err) &&
           (!pack->with_spare || json_is_string(json_object_get(manifest, "biome")) ||
            link_atlas(download, "spare", "/atlas.json?tiles=unused&", err) ||
            forgive_spare(err, warnings));
}

/* Only in a manifest of a named revision do the squares' URLs name it too. */
static json_t *fetch_manifest(const struct pack *pack, struct remote *remote, const char *name,
                              struct error *err)
{
    g_autofree char *now = g_strconcat("/v1/zones/", name, NULL);
    json_auto_t *newest = remote_get_json(remote, now, err);
    if (!newest)
        return NULL;
    g_autofree char *target =
        target_of(&(struct download){pack, remote, name, newest}, "?cut=squares&");
    return remote_get_json(remote, target, err);
}

bool pack_served_zone(const struct pack *pack, struct remote *remote, const char *name,
                      GPtrArray *warnings, struct error *err)
{
    json_auto_t *manifest = fetch_manifest(pack, remote, name, err);
    if (!manifest)
        return false;
    if (!pack->with_squares)
        json_object_del(manifest, "chunks");
    pack_folder_add_zone(pack->folder, name, manifest);
    return add_files(&(struct download){pack, remote, name, manifest}, warnings, err) ||
           fail_in(err, "%s", name);
}
