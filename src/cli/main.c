/* Picks the command. */
#include <glib.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/commands.h"
#include "cli/usage.h"
#include "formats/json.h"

static const struct command {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *summary;
} commands[] = {
    {"serve", command_serve, "Run the daemon"},
    {"push", command_push, "Upload a map, or a folder of them, to a daemon, once or on every save"},
    {"render", command_render, "Draw a map to an image file, with no daemon"},
    {"diff", command_diff, "Tell how two map files differ, with no daemon"},
    {"pack", command_pack, "Write maps, or a daemon's zones, as files for any static host"},
    {"backup", command_backup, "Copy a store to one file, while the daemon runs"},
    {"restore", command_restore, "Fill an empty store from a backup"},
};

static void print_usage(FILE *out)
{
    fputs("Usage: isobake COMMAND [OPTION...]\n\n"
          "Bakes tile maps into chunks, atlases and previews, and serves them.\n\n"
          "Commands:\n",
          out);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        fprintf(out, "  %-9s %s\n", commands[i].name, commands[i].summary);
    fputs("\n'isobake COMMAND --help' lists a command's options.\n"
          "'isobake --version' prints the version.\n",
          out);
}

static int dispatch(int argc, char **argv)
{
    if (argc < 2) {
        print_usage(stderr);
        return EXIT_USAGE;
    }
    const char *name = argv[1];
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0) {
        print_usage(stdout);
        return EXIT_SUCCESS;
    }
    if (strcmp(name, "--version") == 0) {
        puts(PACKAGE_STRING);
        return EXIT_SUCCESS;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        if (strcmp(name, commands[i].name) == 0) {
            g_autofree char *program = g_strconcat("isobake ", name, NULL);
            g_set_prgname(program);
            return commands[i].run(argc - 1, argv + 1);
        }
    }
    /* What follows '=' in a misplaced option may be a password. */
    g_autofree char *word = g_strndup(name, strcspn(name, "="));
    fprintf(stderr, "isobake: \"%s\" is not a command\n\n", unless_secret(word));
    print_usage(stderr);
    return EXIT_USAGE;
}

int main(int argc, char **argv)
{
    /* GLib converts arguments and help through the locale. All text here is UTF-8. */
    setlocale(LC_CTYPE, "C.UTF-8");
    json_setup();
    return dispatch(argc, argv);
}
