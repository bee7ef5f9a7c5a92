/* `isobake diff`: tells how two map files differ, with no daemon. */
#include <stdlib.h>
#include <string.h>

#include "cli/commands.h"
#include "cli/map_file.h"
#include "cli/output_file.h"
#include "cli/usage.h"
#include "formats/diff_text.h"
#include "render/diff_picture.h"

/* As for diff(1). */
enum { EXIT_SAME, EXIT_DIFFERENT, EXIT_TROUBLE };

/* What git gives for the side on which a file does not exist. */
#define NO_FILE "/dev/null"

struct request {
    const char *old, *new;
    char *output, *beside;
    struct map_options map;
};

static struct zone *read_side(const struct request *request, const char *path, const char *other,
                              GPtrArray *inputs, struct error *err)
{
    const char *place = request->beside ? request->beside : other;
    struct zone *zone = map_file_read(path, place, &request->map, inputs, NULL, err);
    /* The two files may well have one name. */
    if (!zone)
        fail_in(err, "%s", path == request->old ? "OLD" : "NEW");
    return zone;
}

static bool save_picture(const struct diff *diff, const char *path, struct error *err)
{
    g_autofree struct image *image = diff_draw(diff, (struct diff_picture){0});
    struct bytes *file = image_encode(image, output_file_encoding(path));
    bool saved = output_file_save_bytes(path, file, err);
    bytes_release(file);
    return saved;
}

static bool report(const struct request *request, const struct diff *diff, struct error *err)
{
    if (request->output && !save_picture(diff, request->output, err))
        return false;
    g_autofree char *text = diff_text(diff);
    if (g_strcmp0(request->output, "-") == 0) { /* the picture has closed standard output */
        fputs(text, stderr);
        return true;
    }
    return (fputs(text, stdout) >= 0 && fflush(stdout) == 0) ||
           fail_to_write("standard output", err);
}

static int compare(const struct request *request, struct error *err)
{
    g_autoptr(GPtrArray) inputs = g_ptr_array_new_with_free_func(g_free);
    struct zone *before = read_side(request, request->old, request->new, inputs, err);
    struct zone *after =
        before ? read_side(request, request->new, request->old, inputs, err) : NULL;
    int status = EXIT_TROUBLE;
    if (after && (!request->output || output_file_check(request->output, inputs, err))) {
        g_autoptr(owned_diff) diff = diff_new(before, after);
        if (report(request, diff, err))
            status = diff_is_empty(diff) ? EXIT_SAME : EXIT_DIFFERENT;
    }
    zone_release(before);
    zone_release(after);
    return status;
}

static int describe_lone_map(const struct request *request, struct error *err)
{
    bool is_added = strcmp(request->old, NO_FILE) == 0;
    const char *path = is_added ? request->new : request->old;
    struct zone *zone = read_side(request, path, NULL, NULL, err);
    if (!zone)
        return EXIT_TROUBLE;
    print_line(stdout, "map: %s, with %dx%d tiles and %d layer%s", is_added ? "added" : "removed",
               zone->width, zone->height, zone->layer_count, plural((size_t)zone->layer_count));
    zone_release(zone);
    return EXIT_DIFFERENT;
}

static int run(int argc, char **argv, struct request *request)
{
    const GOptionEntry options[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &request->output,
         "Draw before and after, with the changes marked", "OUT.png"},
        {"beside", 0, 0, G_OPTION_ARG_FILENAME, &request->beside,
         "Where a map that lies away from its art belongs (the other map)", "FILE"},
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GOptionContext) context = g_option_context_new("OLD NEW");
    g_option_context_set_summary(
        context, "Compares two Tiled maps, or two grids: cells, objects, layers, size and art.\n"
                 "Exits with 0 if they are the same, 1 if they differ, and 2 on trouble.");
    g_option_context_add_main_entries(context, options, NULL);
    g_option_context_add_group(context, import_option_group(&request->map.import));
    g_option_context_add_group(context, biome_option_group(&request->map));
    if (!parse_options(context, &argc, &argv, 2))
        return EXIT_USAGE;
    if (argc < 3)
        return report_usage("%s missing: name the two maps to compare",
                            argc < 2 ? "OLD and NEW are" : "NEW is");

    request->old = argv[1];
    request->new = argv[2];
    struct error err;
    bool is_lone = strcmp(request->old, NO_FILE) == 0 || strcmp(request->new, NO_FILE) == 0;
    int status = is_lone ? describe_lone_map(request, &err) : compare(request, &err);
    if (status == EXIT_TROUBLE)
        report_failure(&err);
    return status;
}

int command_diff(int argc, char **argv)
{
    struct request request = {0};
    int status = run(argc, argv, &request);
    g_free(request.output);
    g_free(request.beside);
    map_options_clear(&request.map);
    return status;
}
