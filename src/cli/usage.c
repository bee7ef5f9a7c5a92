#include "cli/usage.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/commands.h"

const char *unless_secret(const char *text)
{
    bool has_login = strstr(text, "://") && strchr(text, '@');
    return has_login || strstr(text, "password=") ? "(hidden: it may hold a password)" : text;
}

void print_line(FILE *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    for (char *next = line; *next; next++)
        if (g_ascii_iscntrl(*next))
            *next = ' ';
    fprintf(out, "%s\n", line);
    fflush(out);
}

int report_usage(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const char *program = g_get_prgname();
    fprintf(stderr, "%s: %s\nSee '%s --help'.\n", program, message, program);
    return EXIT_USAGE;
}

int report_failure(const struct error *err)
{
    print_line(stderr, "%s: %s", g_get_prgname(), err->message);
    return EXIT_FAILURE;
}

/* GLib's own --help would show only the main group. */
static void offer_help(GOptionContext *context, gboolean *wants_help)
{
    const GOptionEntry entries[] = {
        {"help", 'h', 0, G_OPTION_ARG_NONE, wants_help, "Show these options", NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_option_context_set_help_enabled(context, false);
    g_option_context_add_main_entries(context, entries, NULL);
}

bool parse_options(GOptionContext *context, int *argc, char ***argv, int operands)
{
    g_autoptr(GError) error = NULL;
    gboolean wants_help = false;
    offer_help(context, &wants_help);
    if (!g_option_context_parse(context, argc, argv, &error)) {
        /* GLib quotes an unknown option with its value, which may be a password. */
        if (error->code == G_OPTION_ERROR_UNKNOWN_OPTION)
            error->message[strcspn(error->message, "=")] = '\0';
        report_usage("%s", error->message);
        return false;
    }
    if (wants_help) {
        char *help = g_option_context_get_help(context, false, NULL);
        fputs(help, stdout);
        g_free(help);
        exit(EXIT_SUCCESS);
    }
    /* GLib leaves "--" in place when an operand after it starts with a dash. */
    if (*argc > 1 && strcmp((*argv)[1], "--") == 0) {
        (*argv)[1] = (*argv)[0];
        ++*argv;
        --*argc;
    }
    if (*argc > operands + 1) {
        report_usage("unexpected argument \"%s\"", unless_secret((*argv)[operands + 1]));
        return false;
    }
    return true;
}
