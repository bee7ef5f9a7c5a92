/* Bakes every chunk of the demo zone, or of a Tiled map, and has libpng encode the same pixels as
 * RGBA with its defaults. Prints the totals as JSON. Times are the thread's own, best of several.
 *
 * Usage: bake_bench [MAP] */
#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "cli/gather.h"
#include "formats/biome/biome_file.h"
#include "formats/json.h"
#include "formats/tiled/tiled.h"
#include "render/bake.h"
#include "world/chunks.h"
#include "world/demo.h"

enum { BAKE_ROUNDS = 25, LIBPNG_ROUNDS = 2, CHUNK_SIZE = 16 };

struct total {
    double ms;
    size_t bytes;
};

static double thread_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static struct zone *load_demo(struct error *err)
{
    g_autoptr(GPtrArray) biomes = biomes_load(NULL, err);
    for (guint i = 0; biomes && i < biomes->len; i++) {
        const struct biome *biome = biomes->pdata[i];
        if (strcmp(biome->name, DEFAULT_BIOME) == 0)
            return demo_zone(biome, DEMO_SEED, err);
    }
    return NULL;
}

static struct zone *load_map(const char *path, struct error *err)
{
    struct bundle *files = gather_files(path, NULL, err);
    struct zone *zone = files ? tiled_import(files, files->files[0].path, NULL, err) : NULL;
    bundle_release(files);
    return zone;
}

/* A round goes through all the chunks, so that no chunk is baked twice in a row. */
static struct total time_bakes(struct baker *baker, const struct zone *zone, const GArray *chunks)
{
    struct total best = {G_MAXDOUBLE, 0};
    for (int round = 0; round < BAKE_ROUNDS; round++) {
        best.bytes = 0;
        double started = thread_ms();
        for (guint i = 0; i < chunks->len; i++) {
            struct bytes *png = bake_chunk(baker, zone, g_array_index(chunks, struct chunk_pos, i));
            best.bytes += png->size;
            bytes_release(png);
        }
        double ms = thread_ms() - started;
        best.ms = MIN(best.ms, ms);
    }
    return best;
}

static void add_libpng(const struct bytes *png, struct total *total)
{
    png_image image = {.version = PNG_IMAGE_VERSION};
    png_image_begin_read_from_memory(&image, png->data, png->size);
    image.format = PNG_FORMAT_RGBA;
    g_autofree void *pixels = g_malloc(PNG_IMAGE_SIZE(image));
    g_autofree void *file = g_malloc(PNG_IMAGE_PNG_SIZE_MAX(image));
    if (!png_image_finish_read(&image, NULL, pixels, 0, NULL))
        g_error("libpng: %s", image.message);

    double best = G_MAXDOUBLE;
    png_alloc_size_t size = 0;
    for (int round = 0; round < LIBPNG_ROUNDS; round++) {
        size = PNG_IMAGE_PNG_SIZE_MAX(image);
        double started = thread_ms();
        if (!png_image_write_to_memory(&image, file, &size, 0, pixels, 0, NULL))
            g_error("libpng: %s", image.message);
        double ms = thread_ms() - started;
        best = MIN(best, ms);
    }
    total->ms += best;
    total->bytes += size;
}

int main(int argc, char **argv)
{
    json_setup();
    struct error err;
    struct zone *zone = argc > 1 ? load_map(argv[1], &err) : load_demo(&err);
    if (!zone) {
        fprintf(stderr, "bake_bench: %s\n", err.message);
        return EXIT_FAILURE;
    }
    zone_index_chunks(zone, CHUNK_SIZE);

    /* Aprons are left out: they are nearly empty, and would flatter the bake. */
    g_autoptr(GArray) chunks = g_array_new(FALSE, FALSE, sizeof(struct chunk_pos));
    for (int cy = 0; cy * CHUNK_SIZE < zone->height; cy++)
        for (int cx = 0; cx * CHUNK_SIZE < zone->width; cx++)
            g_array_append_vals(chunks, &(struct chunk_pos){cx, cy}, 1);

    struct baker *baker = baker_new();
    struct total bakes = time_bakes(baker, zone, chunks);
    struct total libpng = {0};
    for (guint i = 0; i < chunks->len; i++) {
        struct bytes *png = bake_chunk(baker, zone, g_array_index(chunks, struct chunk_pos, i));
        add_libpng(png, &libpng);
        bytes_release(png);
    }
    printf("{\"chunks\": %u, \"bake\": {\"ms\": %.3f, \"bytes\": %zu}, "
           "\"libpng\": {\"ms\": %.3f, \"bytes\": %zu}}\n",
           chunks->len, bakes.ms, bakes.bytes, libpng.ms, libpng.bytes);
    baker_free(baker);
    zone_release(zone);
    return EXIT_SUCCESS;
}
