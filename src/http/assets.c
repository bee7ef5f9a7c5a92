#include "http/assets.h"

#include <string.h>

#include "base/embedded.h"
#include "http/handlers/handlers.h"

#define CONTENT_SECURITY_POLICY                                                            \
    "default-src 'self'; img-src 'self' blob: data:; object-src 'none'; base-uri 'none'; " \
    "frame-ancestors 'none'"

struct asset {
    const char *type;
    struct bytes *content;
    struct hash version;
};

struct assets {
    GHashTable *by_path;
};

static const char *type_of(const char *name)
{
    static const char *const types[][2] = {
        {".html", "text/html; charset=utf-8"},
        {".css", "text/css; charset=utf-8"},
        {".js", "text/javascript; charset=utf-8"},
        {".mjs", "text/javascript; charset=utf-8"},
        {".mts", "text/plain; charset=utf-8"},
        {".ts", "text/plain; charset=utf-8"},
        {".json", TYPE_JSON},
        {".svg", "image/svg+xml"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        if (g_str_has_suffix(name, types[i][0]))
            return types[i][1];
    }
    return "application/octet-stream";
}

static char *path_of(const char *name)
{
    if (strcmp(name, "page/index.html") == 0)
        return g_strdup("/");
    return g_strconcat(g_str_has_prefix(name, "leaflet.") ? "/page/" : "/", name, NULL);
}

static void add_asset(struct assets *assets, const char *name, struct bytes *content)
{
    struct asset asset = {type_of(name), content, hash_of(content->data, content->size)};
    g_hash_table_insert(assets->by_path, path_of(name), g_memdup2(&asset, sizeof asset));
}

static void free_asset(void *data)
{
    struct asset *asset = data;
    bytes_release(asset->content);
    g_free(asset);
}

struct bytes *assets_client_script(void)
{
    GString *script = g_string_new("(function () {\n'use strict';\n");
    for (const struct embedded_file *file = embedded_files; file->name; file++) {
        if (g_str_has_prefix(file->name, "web/client/"))
            g_string_append_c(g_string_append(script, (const char *)file->data), '\n');
    }
    return bytes_take_string(g_string_append(script, "})();\n"));
}

static bool is_served_alone(const char *name)
{
    return g_str_has_prefix(name, "web/") && !g_str_has_prefix(name, "web/client/") &&
           !g_str_has_prefix(name, "web/pack/");
}

struct assets *assets_new(void)
{
    struct assets *assets = g_new(struct assets, 1);
    assets->by_path = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_asset);
    for (const struct embedded_file *file = embedded_files; file->name; file++) {
        if (is_served_alone(file->name))
            add_asset(assets, file->name + strlen("web/"), bytes_static(file->data, file->size));
        /* TypeScript looks for a module's declarations under this name. */
        if (strcmp(file->name, "web/client.d.ts") == 0)
            add_asset(assets, "client.d.mts", bytes_static(file->data, file->size));
    }
    add_asset(assets, "client.js", assets_client_script());
    return assets;
}

void assets_free(struct assets *assets)
{
    g_hash_table_destroy(assets->by_path);
    g_free(assets);
}

bool get_asset(struct request *request, struct error *err)
{
    const struct asset *asset =
        g_hash_table_lookup(request->server->assets->by_path, request->path);
    if (!asset)
        return fail(err, ERROR_NOT_FOUND, "there is no file %.200s", request->path);
    reply_header(request, "Content-Security-Policy", CONTENT_SECURITY_POLICY);
    request->reply.type = asset->type;
    return reply_if_unmodified(request, asset->version) ||
           reply_bytes(request, MHD_HTTP_OK, asset->type, bytes_retain(asset->content));
}
