#include "base/log.h"

#include <glib.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <time.h>

static void append_prefix(GString *line, enum log_level level)
{
    if (g_log_writer_is_journald(fileno(stderr))) {
        g_string_append_printf(line, "<%d>", (int)level);
        return;
    }
    time_t now = time(NULL);
    struct tm parts;
    char stamp[32];
    if (strftime(stamp, sizeof stamp, "%FT%TZ ", gmtime_r(&now, &parts)))
        g_string_append(line, stamp);
    if (level != LOG_LEVEL_INFO)
        g_string_append(line, level == LOG_LEVEL_ERROR ? "error: " : "warning: ");
}

/* Beyond ASCII too there are line breaks, terminal controls and marks that reverse text. And
 * journalctl hides a whole line that is not UTF-8. */
static void append_escaped(GString *line, const char *text)
{
    while (*text) {
        gunichar character = g_utf8_get_char_validated(text, -1);
        bool is_plain =
            g_unichar_validate(character) &&
            (character == ' ' || (g_unichar_isprint(character) && !g_unichar_isspace(character)));
        if (is_plain) {
            g_string_append_unichar(line, character);
            text = g_utf8_next_char(text);
        } else {
            g_string_append_printf(line, "\\x%02x", (unsigned char)*text++);
        }
    }
}

void log_line(enum log_level level, const char *format, ...)
{
    char message[2048];
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    GString *line = g_string_new(NULL);
    append_prefix(line, level);
    append_escaped(line, message);
    g_string_append_c(line, '\n');
    (void)fwrite(line->str, 1, line->len, stderr);
    g_string_free(line, TRUE);
}
