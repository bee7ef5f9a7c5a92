/* `isobake render`: draws a map to an image file, with no daemon. */
#include <math.h>
#include <stdlib.h>

#include "cli/commands.h"
#include "cli/map_file.h"
#include "cli/output_file.h"
#include "cli/usage.h"
#include "render/drawing.h"

/* Above the daemon's limit, since the file goes straight to disk. */
enum { MAX_FILE_PIXELS = 1 << 30 };

struct render_order {
    const char *input;
    char *output;
    struct map_options map;
    char **layers; /* NULL for the visible ones */
    double scale;
    int width;
    gboolean crop, objects;
};

static struct zone *read_zone(const struct render_order *order, struct error *err)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    struct zone *zone = map_file_read(order->input, NULL, &order->map, paths, warnings, err);
    if (zone && !output_file_check(order->output, paths, err))
        g_clear_pointer(&zone, zone_release);
    for (guint i = 0; zone && i < warnings->len; i++)
        print_line(stderr, "%s: warning: %s", g_get_prgname(), (char *)warnings->pdata[i]);
    return zone;
}

static struct scene_rect crop_of(const struct zone *zone)
{
    struct tile_rect all = {0, 0, zone->width, zone->height};
    return zone->annotations ? zone->annotations->crop : projection_frame(&zone->projection, all);
}

static bool choose_picture(const struct zone *zone, const struct render_order *order,
                           struct picture *picture, struct error *err)
{
    const struct encoding_traits *traits = &encodings[output_file_encoding(order->output).kind];
    struct preview_options options = {.scale = order->scale,
                                      .width = order->width,
                                      .max_pixels = MIN(traits->max_pixels, MAX_FILE_PIXELS),
                                      .max_side = traits->max_side};
    if (order->crop)
        options.crop = crop_of(zone);
    if (!order->layers)
        options.layers = zone_visible_layers(zone);
    for (char **name = order->layers; name && *name; name++) {
        int index;
        if (!zone_find_layer(zone, *name, &index, err))
            return false;
        layer_set_add(&options.layers, index);
    }
    if (!picture_of_preview(zone, &options, picture, err))
        return false;
    picture->objects = order->objects;
    if (order->crop && order->scale > 0) { /* tmxrasterizer rounds down */
        picture->width = MAX((int)(options.crop.width * order->scale), 1);
        picture->height = MAX((int)(options.crop.height * order->scale), 1);
    }
    return true;
}

struct output {
    struct drawing drawing;
    struct encoding encoding;
    FILE *file;
    const char *name;
};

static bool write_part(void *context, const void *data, size_t size, struct error *err)
{
    const struct output *output = context;
    return size == 0 || fwrite(data, 1, size, output->file) == size ||
           fail_to_write(output->name, err);
}

static bool write_picture(void *context, FILE *file, const char *name, struct error *err)
{
    struct output *output = context;
    output->file = file;
    output->name = name;
    struct encoding_job job = {output->encoding, .threads = (int)g_get_num_processors()};
    return raster_write(&output->drawing.raster, job, write_part, output, err);
}

static int render(const struct render_order *order)
{
    struct error err;
    struct picture picture;
    struct zone *zone = read_zone(order, &err);
    bool done = zone && choose_picture(zone, order, &picture, &err);
    if (done) {
        struct output output = {drawing_of_picture(zone, &picture),
                                .encoding = output_file_encoding(order->output)};
        done = output_file_save(order->output, write_picture, &output, &err);
    }
    zone_release(zone);
    return done ? EXIT_SUCCESS : report_failure(&err);
}

static bool parse_scale(const char *text, double *scale)
{
    char *end;
    *scale = g_ascii_strtod(text, &end);
    return *end == '\0' && isfinite(*scale) && *scale > 0;
}

static int parse_and_render(struct render_order *order, int argc, char **argv)
{
    g_autofree char *scale = NULL, *width = NULL;
    const GOptionEntry options[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &order->output,
         "The file to write, as PNG or WebP by its suffix; - for standard output", "OUT.png"},
        {"scale", 0, 0, G_OPTION_ARG_STRING, &scale, "At 1, the default, a pixel is the scene's",
         "S"},
        {"width", 0, 0, G_OPTION_ARG_STRING, &width, "Scale the picture to this width", "PX"},
        {"crop", 0, 0, G_OPTION_ARG_NONE, &order->crop,
         "Show tmxrasterizer's rectangle, in place of all that sticks out", NULL},
        {"layer", 0, 0, G_OPTION_ARG_STRING_ARRAY, &order->layers,
         "Draw just this layer, even if hidden; may be repeated", "NAME"},
        {"objects", 0, 0, G_OPTION_ARG_NONE, &order->objects, "Draw the outlines of shapes", NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GOptionContext) context = g_option_context_new("FILE -o OUT.png");
    g_option_context_set_summary(context,
                                 "Draws a Tiled map, or a CSV or JSON grid, to an image file.");
    g_option_context_add_main_entries(context, options, NULL);
    g_option_context_add_group(context, import_option_group(&order->map.import));
    g_option_context_add_group(context, biome_option_group(&order->map));
    if (!parse_options(context, &argc, &argv, 1))
        return EXIT_USAGE;

    if (argc < 2)
        return report_usage("FILE is missing: name the map or the grid to draw");
    if (!order->output)
        return report_usage("-o is missing: name the PNG file to write");
    if (scale && width)
        return report_usage("give --scale or --width, not both");
    if (scale && !parse_scale(scale, &order->scale))
        return report_usage("--scale is \"%s\"; it must be a number above 0, such as 0.25", scale);
    guint64 pixels = 0;
    if (width && !g_ascii_string_to_unsigned(width, 10, 1, INT_MAX, &pixels, NULL))
        return report_usage("--width is \"%s\"; it must be a whole number of pixels above 0",
                            width);
    order->input = argv[1];
    order->width = (int)pixels;
    return render(order);
}

int command_render(int argc, char **argv)
{
    struct render_order order = {0};
    int status = parse_and_render(&order, argc, argv);
    g_free(order.output);
    g_strfreev(order.layers);
    map_options_clear(&order.map);
    return status;
}
