/* `isobake backup` and `isobake restore`. */
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "cli/commands.h"
#include "cli/settings.h"
#include "cli/usage.h"
#include "store/backup.h"

/* The flags that name a store. */
typedef struct place {
    char *folder, *url;
} place;

static void place_clear(struct place *where)
{
    g_free(where->folder);
    g_free(where->url);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(place, place_clear)

static bool parse_place(GOptionContext *context, int *argc, char ***argv, int operands,
                        struct place *where)
{
    const GOptionEntry options[] = {
        {"data", 0, 0, G_OPTION_ARG_FILENAME, &where->folder,
         "The folder of an SQLite store (that of isobake serve)", "DIR"},
        {"database", 0, 0, G_OPTION_ARG_STRING, &where->url, "A PostgreSQL store instead", "URL"},
        G_OPTION_ENTRY_NULL,
    };
    g_option_context_add_main_entries(context, options, NULL);
    if (!parse_options(context, argc, argv, operands))
        return false;
    if (where->folder && where->url) {
        report_usage("give --data or --database, not both");
        return false;
    }
    if (where->folder && !*where->folder) {
        report_usage("--data is empty: name a folder");
        return false;
    }
    if (!where->folder)
        where->folder = default_data_folder();
    signal(SIGXFSZ, SIG_IGN); /* a file size limit then fails a write, as a full disk does */
    return true;
}

static int report_totals(const char *verb, const char *preposition, const char *path,
                         struct backup_totals totals)
{
    printf("%s %" PRId64 " zone%s and %" PRId64 " biome%s (%" PRId64 " revision%s) %s %s\n", verb,
           totals.zones, totals.zones == 1 ? "" : "s", totals.biomes, totals.biomes == 1 ? "" : "s",
           totals.revisions, totals.revisions == 1 ? "" : "s", preposition, path);
    return EXIT_SUCCESS;
}

int command_backup(int argc, char **argv)
{
    g_auto(place) where = {0};
    g_autofree char *output = NULL;
    gboolean skip_damaged = false;
    const GOptionEntry options[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "The file to write or replace", "FILE"},
        {"skip-damaged", 0, 0, G_OPTION_ARG_NONE, &skip_damaged,
         "Save all that is sound in a damaged store, and name what is left out", NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GOptionContext) context = g_option_context_new("-o FILE");
    g_option_context_set_summary(context, "Copies a store's zones, biomes, art and history to one "
                                          "file. Daemons may go on writing meanwhile.");
    g_option_context_add_main_entries(context, options, NULL);
    if (!parse_place(context, &argc, &argv, 0, &where))
        return EXIT_USAGE;
    if (!output || !*output)
        return report_usage("-o is missing: name the file to write");

    struct backup_totals totals;
    struct error err;
    g_autoptr(GString) losses = g_string_new(NULL);
    if (!backup_write(&(struct store_options){.folder = where.folder, .url = where.url}, output,
                      skip_damaged ? losses : NULL, &totals, &err))
        return report_failure(&err);
    fputs(losses->str, stderr);
    return report_totals("Saved", "to", output, totals);
}

int command_restore(int argc, char **argv)
{
    g_auto(place) where = {0};
    g_autoptr(GOptionContext) context = g_option_context_new("FILE");
    g_option_context_set_summary(context, "Fills a new or empty store, of either kind, from a file "
                                          "that isobake backup wrote.");
    if (!parse_place(context, &argc, &argv, 1, &where))
        return EXIT_USAGE;
    if (argc < 2)
        return report_usage("FILE is missing: name the backup to restore");
    if (unless_secret(argv[1]) != argv[1])
        return report_usage("FILE is a URL: a database goes after --database");

    struct backup_totals totals;
    struct error err;
    if (!backup_restore(argv[1], &(struct store_options){.folder = where.folder, .url = where.url},
                        &totals, &err))
        return report_failure(&err);
    return report_totals("Restored", "from", argv[1], totals);
}
