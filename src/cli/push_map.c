#include "cli/push_map.h"

#include "cli/usage.h"

enum { CONFLICTS_SHOWN = 5 };

static void add_parameter(GString *target, const char *name, const char *value)
{
    if (!value)
        return;
    g_string_append_printf(target, "&%s=", name);
    g_string_append_uri_escaped(target, value, NULL, false);
}

static char *target_of(const char *zone, const char *entry, const struct push_options *options)
{
    GString *target = g_string_new(NULL);
    g_string_printf(target, "/v1/zones/%s?map=", zone);
    g_string_append_uri_escaped(target, entry, NULL, false);
    add_parameter(target, "biome", options->biome);
    add_parameter(target, "native", options->import.native ? "1" : NULL);
    add_parameter(target, "strict", options->import.strict ? "1" : NULL);
    for (char **layer = options->import.hidden; layer && *layer; layer++)
        add_parameter(target, "hide", *layer);
    add_parameter(target, "merge", options->merge ? "1" : NULL);
    add_parameter(target, "prefer", options->prefer);
    return g_string_free(target, false);
}

static long long number_in(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

/* The daemon's own words would name its parameters, not this command's flags. */
static void explain_conflicts(const json_t *problem, const char *zone, struct error *err)
{
    const json_t *conflicts = json_object_get(problem, "conflicts");
    size_t shown = MIN(json_array_size(conflicts), CONFLICTS_SHOWN);
    if (shown == 0)
        return;
    g_autoptr(GString) places = g_string_new(NULL);
    for (size_t i = 0; i < shown; i++) {
        const json_t *cell = json_array_get(conflicts, i);
        const char *layer = json_string_value(json_object_get(cell, "layer"));
        g_string_append_printf(places, "%s(%lld, %lld) on %.24s", i ? ", " : "",
                               number_in(cell, "x"), number_in(cell, "y"), layer ? layer : "?");
    }
    size_t count = (size_t)number_in(problem, "conflict_count");
    fail(err, ERROR_CONFLICT,
         "the files and the zone %s disagree on %zu painted tile%s: %s%s; nothing was changed. Add "
         "--prefer files or --prefer server",
         zone, count, plural(count), places->str, count > shown ? " and more" : "");
}

static void print_warnings(const json_t *reply, const char *zone, const char *label)
{
    const json_t *warnings = json_object_get(reply, "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++) {
        const char *warning = json_string_value(json_array_get(warnings, i));
        if (warning)
            print_line(stderr, "%s%s: warning: %s", label, g_get_prgname(), warning);
    }
    const json_t *discarded = json_object_get(reply, "discarded");
    size_t tiles = (size_t)number_in(discarded, "tiles");
    if (tiles > 0)
        print_line(stderr,
                   "%s%s: warning: discarded %zu tile%s painted on the server; revision %lld of %s "
                   "holds %s. --merge keeps painted tiles",
                   label, g_get_prgname(), tiles, plural(tiles), number_in(discarded, "revision"),
                   zone, tiles == 1 ? "it" : "them");
}

static char *describe_effect(const json_t *reply, enum push_outcome outcome)
{
    bool created = outcome == PUSH_CREATED;
    size_t chunks = json_array_size(json_object_get(reply, created ? "chunks" : "dirty"));
    size_t kept = (size_t)number_in(reply, "kept");
    GString *effect = g_string_new(NULL);
    g_string_printf(effect, "%zu chunk%s %s", chunks, plural(chunks),
                    created ? "created" : "changed");
    if (kept > 0)
        g_string_append_printf(effect, ", %zu painted tile%s kept", kept, plural(kept));
    if (outcome == PUSH_UNCHANGED)
        g_string_append(effect, " (already up to date)");
    return g_string_free(effect, false);
}

enum push_outcome push_map(const struct listed_map *map, const struct bundle *files,
                           const struct push_options *options, const char *label, struct error *err)
{
    g_autofree char *target = target_of(map->zone, files->files[0].path, options);
    struct remote_reply reply;
    bool pushed = remote_put(options->remote, target, files, &reply, err);
    json_auto_t *json = reply.json;
    if (!pushed) {
        explain_conflicts(json, map->zone, err);
        return PUSH_FAILED;
    }

    enum push_outcome outcome = reply.status == 201                                ? PUSH_CREATED
                                : json_is_true(json_object_get(json, "unchanged")) ? PUSH_UNCHANGED
                                                                                   : PUSH_CHANGED;
    print_warnings(json, map->zone, label);
    g_autofree char *effect = describe_effect(json, outcome);
    print_line(stdout, "%spushed %s (%zu file%s) to %s: %lldx%lld, revision %lld, %s", label,
               map->path, files->count, plural(files->count), map->zone, number_in(json, "width"),
               number_in(json, "height"), number_in(json, "revision"), effect);
    return outcome;
}
