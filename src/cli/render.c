/* `isobake render`: draws a map to a PNG file, with no daemon. */
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/commands.h"
#include "cli/gather.h"
#include "cli/usage.h"
#include "formats/biome/biome_file.h"
#include "formats/encoding.h"
#include "formats/zone_file.h"
#include "render/drawing.h"

/* Above the daemon's limit, since the file goes straight to disk. */
enum { MAX_FILE_PIXELS = 1 << 30 };

struct request {
    const char *input, *output;
    const char *biome, *biome_folder;
    char **layers; /* NULL for the visible ones */
    double scale;
    int width;
};

static struct biome *find_biome(void *context, const char *name, struct error *err)
{
    const struct request *request = context;
    g_autoptr(GPtrArray) biomes = biomes_load(request->biome_folder, err);
    if (!biomes)
        return NULL;
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < biomes->len; i++) {
        struct biome *biome = biomes->pdata[i];
        if (strcmp(biome->name, name) == 0)
            return biome_retain(biome);
        g_string_append_printf(names, "%s%s", i ? ", " : "", biome->name);
    }
    fail(err, ERROR_INVALID, "there is no biome \"%.64s\"; the biomes are %s", name, names->str);
    return NULL;
}

static bool check_output_is_no_input(const char *output, const GPtrArray *inputs, struct error *err)
{
    struct stat target, source;
    if (stat(output, &target) != 0)
        return true;
    for (guint i = 0; i < inputs->len; i++)
        if (stat(inputs->pdata[i], &source) == 0 && source.st_dev == target.st_dev &&
            source.st_ino == target.st_ino)
            return fail(err, ERROR_INVALID, "%s is one of the map's own files; give another -o",
                        output);
    return true;
}

static struct zone *read_zone(struct request *request, struct error *err)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    struct bundle *files = gather_files(request->input, paths, err);
    struct zone *zone = NULL;
    if (files && check_output_is_no_input(request->output, paths, err))
        zone = zone_file_read(files, files->files[0].path, request->biome,
                              (struct biome_lookup){find_biome, request}, warnings, err);
    bundle_release(files);
    for (guint i = 0; zone && i < warnings->len; i++)
        print_line(stderr, "%s: warning: %s", g_get_prgname(), (char *)warnings->pdata[i]);
    return zone;
}

static bool frame(const struct zone *zone, const struct request *request, struct picture *picture,
                  struct error *err)
{
    struct preview_options options = {
        .scale = request->scale, .width = request->width, .max_pixels = MAX_FILE_PIXELS};
    if (!request->layers)
        options.layers = zone_visible_layers(zone);
    for (char **name = request->layers; name && *name; name++) {
        int index;
        if (!zone_find_layer(zone, *name, &index, err))
            return false;
        layer_set_add(&options.layers, index);
    }
    return picture_of_preview(zone, &options, picture, err);
}

struct output {
    const char *path;
    FILE *file;
};

static bool fail_to_write(const char *path, struct error *err)
{
    return fail(err, ERROR_SYSTEM, "cannot write %s: %s", path, g_strerror(errno));
}

static bool write_part(void *context, const void *data, size_t size, struct error *err)
{
    const struct output *output = context;
    return fwrite(data, 1, size, output->file) == size || fail_to_write(output->path, err);
}

/* Closes the file, which is NULL if it could not be opened. */
static bool draw_into(const struct zone *zone, const struct picture *picture, struct output output,
                      struct error *err)
{
    if (!output.file)
        return fail_to_write(output.path, err);
    struct drawing drawing = drawing_of_picture(zone, picture);
    struct encoding_job job = {.threads = (int)g_get_num_processors()};
    bool drawn = raster_write(&drawing.raster, job, write_part, &output, err);
    bool closed = fclose(output.file) == 0;
    return drawn && (closed || fail_to_write(output.path, err));
}

/* A file is replaced whole or not at all. Links, pipes and devices are written through. */
static bool save(const struct zone *zone, const struct picture *picture, const char *path,
                 struct error *err)
{
    struct stat existing;
    if (strcmp(path, "-") == 0)
        return draw_into(zone, picture, (struct output){"standard output", stdout}, err);
    if (lstat(path, &existing) == 0 && !S_ISREG(existing.st_mode))
        return draw_into(zone, picture, (struct output){path, fopen(path, "wb")}, err);

    g_autofree char *temporary = g_strconcat(path, ".XXXXXX", NULL);
    int descriptor = g_mkstemp_full(temporary, O_WRONLY, 0666);
    if (descriptor < 0)
        return fail_to_write(path, err);
    bool saved = draw_into(zone, picture, (struct output){path, fdopen(descriptor, "wb")}, err) &&
                 (rename(temporary, path) == 0 || fail_to_write(path, err));
    if (!saved)
        unlink(temporary);
    return saved;
}

static int render(struct request *request)
{
    struct error err;
    struct picture picture;
    struct zone *zone = read_zone(request, &err);
    bool done =
        zone && frame(zone, request, &picture, &err) && save(zone, &picture, request->output, &err);
    zone_release(zone);
    return done ? EXIT_SUCCESS : report_failure(&err);
}

static bool parse_scale(const char *text, double *scale)
{
    char *end;
    *scale = g_ascii_strtod(text, &end);
    return *end == '\0' && isfinite(*scale) && *scale > 0;
}

int command_render(int argc, char **argv)
{
    g_autofree char *output = NULL, *scale = NULL, *width = NULL, *biome = NULL, *folder = NULL;
    g_auto(GStrv) layers = NULL;
    const GOptionEntry options[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
         "The file to write, or - for standard output", "OUT.png"},
        {"scale", 0, 0, G_OPTION_ARG_STRING, &scale, "At 1, the default, a tile is 64x32", "S"},
        {"width", 0, 0, G_OPTION_ARG_STRING, &width, "Scale the picture to this width", "PX"},
        {"layer", 0, 0, G_OPTION_ARG_STRING_ARRAY, &layers,
         "Draw just this layer, even if hidden; may be repeated", "NAME"},
        {"biome", 0, 0, G_OPTION_ARG_STRING, &biome,
         "The biome of a grid that names none (" DEFAULT_BIOME ")", "NAME"},
        {"biomes", 0, 0, G_OPTION_ARG_FILENAME, &folder,
         "Folder of NAME.json biomes to add to the built-in ones", "DIR"},
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GOptionContext) context = g_option_context_new("FILE -o OUT.png");
    g_option_context_set_summary(context,
                                 "Draws a Tiled map, or a CSV or JSON grid, to a PNG file.");
    g_option_context_add_main_entries(context, options, NULL);
    if (!parse_options(context, &argc, &argv, 1))
        return EXIT_USAGE;

    if (argc < 2)
        return report_usage("FILE is missing: name the map or the grid to draw");
    if (!output)
        return report_usage("-o is missing: name the PNG file to write");
    if (scale && width)
        return report_usage("give --scale or --width, not both");
    struct request request = {argv[1], output, biome, folder, layers, 0, 0};
    if (scale && !parse_scale(scale, &request.scale))
        return report_usage("--scale is \"%s\"; it must be a number above 0, such as 0.25", scale);
    guint64 pixels = 0;
    if (width && !g_ascii_string_to_unsigned(width, 10, 1, INT_MAX, &pixels, NULL))
        return report_usage("--width is \"%s\"; it must be a whole number of pixels above 0",
                            width);
    request.width = (int)pixels;
    return render(&request);
}
