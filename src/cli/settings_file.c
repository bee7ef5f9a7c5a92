#include "cli/settings_file.h"

#include <ini.h>
#include <string.h>

#include "base/lines.h"
#include "base/log.h"

enum { MAX_FILE_BYTES = 1 << 16, MAX_LINE_BYTES = 4096 };

struct reading {
    struct settings *settings;
    const char *path;
    char **lines;
    int line;         /* the one that inih has now, from 1 */
    int failed_line;  /* where `err` was filled, or 0 */
    GHashTable *seen; /* the settings that have had a line */
    struct error *err;
};

/* Feeding inih by hand gives the handler line numbers. It also keeps inih from reading an indented
 * line as more of the value above, and the end of a long line as a line of its own. */
static char *next_line(char *buffer, int size, void *context)
{
    struct reading *reading = context;
    if (reading->failed_line || !reading->lines[reading->line])
        return NULL;
    const char *line = g_strstrip(reading->lines[reading->line++]);
    if (g_strlcpy(buffer, line, (size_t)size) < (size_t)size)
        return buffer;
    fail(reading->err, ERROR_INVALID, "the line is longer than %d bytes", size - 1);
    reading->failed_line = reading->line;
    return NULL;
}

/* Without its quotes, or a comment after it: inih knows only those that start with ';'. */
static char *bare_value(const char *text)
{
    const char *quote = text[0] == '"' || text[0] == '\'' ? strchr(text + 1, text[0]) : NULL;
    const char *end = quote ? quote + 1 : text;
    while (*end != '\0' && !(*end == '#' && (end == text || g_ascii_isspace(end[-1]))))
        end++;
    while (end > text && g_ascii_isspace(end[-1]))
        end--;
    if (quote && end == quote + 1)
        return g_strndup(text + 1, (size_t)(quote - text - 1));
    return g_strndup(text, (size_t)(end - text));
}

static char *resolve_value(const struct reading *reading, const struct setting *setting,
                           const char *text)
{
    g_autofree char *value = bare_value(text);
    bool is_path = setting->type == &file_type || setting->type == &folder_type;
    if (!is_path || value[0] == '\0' || g_path_is_absolute(value) || strstr(value, "://"))
        return g_steal_pointer(&value);
    if (g_str_has_prefix(value, "~/"))
        return g_build_filename(g_get_home_dir(), value + 2, NULL);
    g_autofree char *folder = g_path_get_dirname(reading->path);
    return g_build_filename(folder, value, NULL);
}

static bool apply_key(struct reading *reading, const char *key, const char *text)
{
    g_autofree char *name = g_strdelimit(g_ascii_strdown(key, -1), "_", '-');
    const struct setting *setting = setting_named(name);
    if (!setting)
        return fail(reading->err, ERROR_INVALID,
                    "unknown key \"%.100s\"; the keys are the flags that 'isobake serve --help' "
                    "lists, without their leading dashes",
                    key);
    if (!g_hash_table_add(reading->seen, (void *)setting) && setting->type != &origins_type)
        log_line(LOG_LEVEL_WARNING, "%s:%d: %s is set again; the last value counts", reading->path,
                 reading->line, setting->name);
    g_autofree char *value = resolve_value(reading, setting, text);
    return settings_set(reading->settings, setting, value, reading->err);
}

static int on_key(void *context, const char *section, const char *key, const char *text)
{
    (void)section; /* sections are only headings */
    struct reading *reading = context;
    if (!apply_key(reading, key, text))
        reading->failed_line = reading->line;
    return !reading->failed_line;
}

bool settings_read_file(struct settings *settings, const char *path, struct error *err)
{
    g_auto(GStrv) lines = lines_read_file(path, MAX_FILE_BYTES, err);
    if (!lines)
        return false;
#if HAVE_DECL_INI_MAX_LINE
    ini_max_line = MAX_LINE_BYTES; /* a database URL can pass inih's 200 */
#endif
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    struct reading reading = {settings, path, lines, .seen = seen, .err = err};
    int bad_line = ini_parse_stream(next_line, &reading, on_key, &reading);
    if (bad_line != 0 && bad_line != reading.failed_line)
        return fail(err, ERROR_MALFORMED,
                    "%s:%d: expected KEY = VALUE, or a comment that starts with #", path, bad_line);
    if (reading.failed_line)
        return fail_in(err, "%s:%d", path, reading.failed_line);
    return true;
}
