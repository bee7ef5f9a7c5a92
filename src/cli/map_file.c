#include "cli/map_file.h"

#include "cli/gather.h"
#include "formats/biome/biome_file.h"
#include "formats/map_formats.h"
#include "service/biomes.h"

static gboolean set_flag(const char *flag, const char *value, void *context, GError **problem)
{
    (void)value;
    (void)problem;
    struct import_options *options = context;
    *(g_str_has_suffix(flag, "native") ? &options->native : &options->strict) = true;
    return TRUE;
}

GOptionGroup *import_option_group(struct import_options *options)
{
    void *callback = G_GNUC_EXTENSION(void *) set_flag;
    const GOptionEntry entries[] = {
        {"native", 0, G_OPTION_FLAG_NO_ARG, G_OPTION_ARG_CALLBACK, callback,
         "Keep an isometric map's own grid, in place of scaling it to the game's", NULL},
        {"strict", 0, G_OPTION_FLAG_NO_ARG, G_OPTION_ARG_CALLBACK, callback,
         "Refuse a map with a fault that would be a warning", NULL},
        /* As a file name, it is taken as typed in any locale. */
        {"hide", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->hidden,
         "Import this layer or group as hidden; may be repeated", "LAYER"},
        G_OPTION_ENTRY_NULL,
    };
    GOptionGroup *group = g_option_group_new(
        "map", "Reading Tiled maps:", "Show the options for Tiled maps", options, NULL);
    g_option_group_add_entries(group, entries);
    return group;
}

GOptionGroup *biome_option_group(struct map_options *options)
{
    const GOptionEntry entries[] = {
        {"biome", 0, 0, G_OPTION_ARG_STRING, &options->biome,
         "The biome of a grid that names none (" DEFAULT_BIOME ")", "NAME"},
        {"biomes", 0, 0, G_OPTION_ARG_FILENAME, &options->biome_folder,
         "Folder of NAME.json biomes to add to the built-in ones", "DIR"},
        G_OPTION_ENTRY_NULL,
    };
    GOptionGroup *group =
        g_option_group_new("grid", "Reading grids:", "Show the options for grids", NULL, NULL);
    g_option_group_add_entries(group, entries);
    return group;
}

void map_options_clear(struct map_options *options)
{
    import_options_clear(&options->import);
    g_clear_pointer(&options->biome, g_free);
    g_clear_pointer(&options->biome_folder, g_free);
}

/* Paints the biomes only when a grid asks for one. */
static struct biome *find_biome(void *folder, const char *name, struct error *err)
{
    g_autoptr(GPtrArray) configured = biomes_load(folder, err);
    if (!configured)
        return NULL;
    struct biomes *biomes = biomes_new(configured);
    struct biome *biome = biomes_acquire(biomes, name, err);
    biomes_free(biomes);
    return biome;
}

struct zone *map_file_read(const char *path, const char *place, const struct map_options *options,
                           GPtrArray *disk_paths, GPtrArray *warnings, struct error *err)
{
    struct bundle *files = gather_files(path, place, disk_paths, err);
    if (!files)
        return NULL;
    struct map_reading reading = {.files = files,
                                  .entry = files->files[0].path,
                                  .biome = options->biome,
                                  .biomes = {find_biome, options->biome_folder},
                                  .options = options->import,
                                  .warnings = warnings};
    struct zone *zone = map_read(&reading, err);
    bundle_release(files);
    return zone;
}
