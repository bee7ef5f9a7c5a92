#include "cli/setting_types.h"

#include <inttypes.h>
#include <string.h>

#include "cli/listener.h"
#include "cli/usage.h"

static bool refuse(const struct setting *setting, const char *text, const char *wanted,
                   struct error *err)
{
    return fail(err, ERROR_INVALID, "%s is \"%.200s\"; it must be %s", setting->name,
                unless_secret(text), wanted);
}

static bool parse_switch(const struct setting *setting, const char *text, void *field,
                         struct error *err)
{
    static const char *const yes[] = {"true", "yes", "on", "1", NULL};
    static const char *const no[] = {"false", "no", "off", "0", NULL};
    g_autofree char *word = g_ascii_strdown(text, -1);
    if (!g_strv_contains(yes, word) && !g_strv_contains(no, word))
        return refuse(setting, text, "true or false", err);
    *(bool *)field = g_strv_contains(yes, word);
    return true;
}

static char *format_switch(const void *field)
{
    return g_strdup(*(const bool *)field ? "true" : "false");
}

static bool parse_count(const struct setting *setting, const char *text, void *field,
                        struct error *err)
{
    if (g_ascii_string_to_signed(text, 10, setting->min, setting->max, field, NULL))
        return true;
    g_autofree char *wanted =
        g_strdup_printf("a whole number from %" PRId64 " to %" PRId64, setting->min, setting->max);
    return refuse(setting, text, wanted, err);
}

static char *format_count(const void *field)
{
    return g_strdup_printf("%" PRId64, *(const int64_t *)field);
}

static bool parse_chunk_size(const struct setting *setting, const char *text, void *field,
                             struct error *err)
{
    if (strcmp(text, "16") != 0 && strcmp(text, "8") != 0)
        return refuse(setting, text, "16 or 8", err);
    *(int64_t *)field = g_ascii_strtoll(text, NULL, 10);
    return true;
}

static char *format_size(const void *field)
{
    static const char *const units[] = {"", "K", "M", "G"};
    int64_t number = *(const int64_t *)field;
    size_t unit = 0;
    for (; number != 0 && number % 1024 == 0 && unit + 1 < G_N_ELEMENTS(units); unit++)
        number /= 1024;
    return g_strdup_printf("%" PRId64 "%s", number, units[unit]);
}

/* The power of two that a unit such as "M", "mb" or "MiB" stands for, or -1. */
static int unit_shift(const char *unit)
{
    static const char *const spellings[][4] = {
        {"", "b"}, {"k", "kb", "kib"}, {"m", "mb", "mib"}, {"g", "gb", "gib"}};
    g_autofree char *word = g_strchug(g_ascii_strdown(unit, -1));
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++) {
        if (g_strv_contains(spellings[i], word))
            return 10 * (int)i;
    }
    return -1;
}

static bool parse_size(const struct setting *setting, const char *text, void *field,
                       struct error *err)
{
    char *unit = NULL;
    int64_t number = g_ascii_strtoll(text, &unit, 10);
    int shift = unit_shift(unit);
    if (g_ascii_isdigit(text[0]) && shift >= 0 && number <= setting->max >> shift &&
        number << shift >= setting->min) {
        *(int64_t *)field = number << shift;
        return true;
    }
    g_autofree char *min = format_size(&setting->min);
    g_autofree char *max = format_size(&setting->max);
    g_autofree char *wanted =
        g_strdup_printf("a whole number of bytes, K, M or G, from %s to %s", min, max);
    return refuse(setting, text, wanted, err);
}

static void clear_text(void *field)
{
    g_clear_pointer((char **)field, g_free);
}

static bool keep_text(const char *text, void *field)
{
    clear_text(field);
    *(char **)field = g_strdup(text);
    return true;
}

static char *format_text(const void *field)
{
    return g_strdup(*(char *const *)field);
}

static bool parse_address(const struct setting *setting, const char *text, void *field,
                          struct error *err)
{
    if (!listener_address_is_valid(text))
        return refuse(setting, text, "HOST:PORT, such as 127.0.0.1:8080 or [::1]:8080", err);
    return keep_text(text, field);
}

static bool parse_path(const struct setting *setting, const char *text, void *field,
                       struct error *err)
{
    if (text[0] == '\0' || strstr(text, "://"))
        return refuse(setting, text, "a path", err);
    return keep_text(text, field);
}

/* Neither of these two shows the value, for the password's sake. */
static bool parse_database(const struct setting *setting, const char *text, void *field,
                           struct error *err)
{
    if (!g_str_has_prefix(text, "postgresql://") && !g_str_has_prefix(text, "postgres://"))
        return fail(err, ERROR_INVALID, "%s must be a URL that starts with postgresql://",
                    setting->name);
    return keep_text(text, field);
}

static char *format_database(const void *field)
{
    return *(char *const *)field ? g_strdup("postgresql://(hidden)") : NULL;
}

/* As a browser writes it in Origin: lower case, no default port, no slash. NULL if it is not one.
 */
static char *normal_origin(const char *text)
{
    if (strcmp(text, "*") == 0)
        return g_strdup(text);
    g_autoptr(GUri) uri = g_uri_parse(text, G_URI_FLAGS_SCHEME_NORMALIZE, NULL);
    if (!uri || g_uri_get_userinfo(uri) || g_uri_get_query(uri) || g_uri_get_fragment(uri))
        return NULL;
    const char *scheme = g_uri_get_scheme(uri);
    const char *host = g_uri_get_host(uri);
    if (!host || host[0] == '\0' || strchr(host, '*') || strlen(g_uri_get_path(uri)) > 1)
        return NULL;

    int port = g_uri_get_port(uri);
    if ((port == 80 && strcmp(scheme, "http") == 0) ||
        (port == 443 && strcmp(scheme, "https") == 0))
        port = -1;
    g_autofree char *origin =
        g_uri_join(G_URI_FLAGS_NONE, scheme, NULL, host, port, "", NULL, NULL);
    return g_ascii_strdown(origin, -1);
}

static bool parse_origins(const struct setting *setting, const char *text, void *field,
                          struct error *err)
{
    static const char wanted[] = "* or SCHEME://HOST[:PORT], with no path";
    if (text[0] == '\0')
        return refuse(setting, text, wanted, err);
    char ***origins = field;
    g_auto(GStrv) words = g_strsplit_set(text, ", \t", -1);
    for (char **word = words; *word; word++) {
        if (**word == '\0')
            continue;
        char *origin = normal_origin(*word);
        if (!origin)
            return refuse(setting, *word, wanted, err);
        size_t count = *origins ? g_strv_length(*origins) : 0;
        *origins = g_renew(char *, *origins, count + 2);
        (*origins)[count] = origin;
        (*origins)[count + 1] = NULL;
    }
    return true;
}

static char *format_origins(const void *field)
{
    char **origins = *(char **const *)field;
    return origins ? g_strjoinv(" ", origins) : NULL;
}

static void clear_origins(void *field)
{
    g_clear_pointer((char ***)field, g_strfreev);
}

const struct setting_type switch_type = {NULL, parse_switch, format_switch, NULL};
const struct setting_type count_type = {"N", parse_count, format_count, NULL};
const struct setting_type seconds_type = {"SECONDS", parse_count, format_count, NULL};
const struct setting_type size_type = {"SIZE", parse_size, format_size, NULL};
const struct setting_type chunk_size_type = {"16|8", parse_chunk_size, format_count, NULL};
const struct setting_type address_type = {"HOST:PORT", parse_address, format_text, clear_text};
const struct setting_type file_type = {"FILE", parse_path, format_text, clear_text};
const struct setting_type folder_type = {"DIR", parse_path, format_text, clear_text};
const struct setting_type database_type = {"URL", parse_database, format_database, clear_text};
const struct setting_type origins_type = {"ORIGIN", parse_origins, format_origins, clear_origins};
