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
#include "formats/encoding.h"
#include "formats/json.h"
#include "formats/tiled/tiled.h"
#include "render/drawing.h"
#include "world/chunks.h"
#include "world/demo.h"

enum { ROUNDS = 3, BAKES_A_ROUND = 10, CHUNK_SIZE = 16 };

struct cost {
    double ms;
    size_t bytes;
};

struct sample {
    struct chunk_pos chunk;
    struct cost bake, libpng; /* the best so far */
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

static void keep_best(struct cost *best, double started, size_t bytes)
{
    double ms = thread_ms() - started;
    if (best->bytes == 0 || ms < best->ms)
        *best = (struct cost){ms, bytes};
}

static struct bytes *time_bake(struct encoder *encoder, const struct zone *zone,
                               struct sample *sample)
{
    double started = thread_ms();
    struct error err;
    struct drawing drawing =
        drawing_of_chunk(zone, (struct cut){CUT_DIAMONDS, CHUNK_SIZE}, sample->chunk);
    struct bytes *png =
        raster_encode(&drawing.raster, (struct encoding_job){.encoder = encoder}, &err);
    keep_best(&sample->bake, started, png->size);
    return png;
}

static void time_libpng(const struct bytes *png, struct sample *sample)
{
    png_image image = {.version = PNG_IMAGE_VERSION};
    png_image_begin_read_from_memory(&image, png->data, png->size);
    image.format = PNG_FORMAT_RGBA;
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    g_autofree void *pixels = g_malloc(PNG_IMAGE_SIZE(image));
    g_autofree void *file = g_malloc(size);
    if (!png_image_finish_read(&image, NULL, pixels, 0, NULL))
        g_error("libpng: %s", image.message);

    double started = thread_ms();
    if (!png_image_write_to_memory(&image, file, &size, 0, pixels, 0, NULL))
        g_error("libpng: %s", image.message);
    keep_best(&sample->libpng, started, size);
}

/* The two take turns, so that a change in the machine's speed falls on both. No chunk is baked
 * twice in a row, which would let the processor learn its branches. */
static void measure(const struct zone *zone, struct sample *samples, int count)
{
    struct encoder *encoder = encoder_new();
    for (int pass = 0; pass < ROUNDS * BAKES_A_ROUND; pass++) {
        for (int i = 0; i < count; i++) {
            struct bytes *png = time_bake(encoder, zone, &samples[i]);
            if ((pass + i) % BAKES_A_ROUND == 0)
                time_libpng(png, &samples[i]);
            bytes_release(png);
        }
    }
    encoder_free(encoder);
}

static struct cost sum(struct cost a, struct cost b)
{
    return (struct cost){a.ms + b.ms, a.bytes + b.bytes};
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

    /* Aprons are left out: they are nearly empty, and would flatter the bake. */
    int columns = ceil_div(zone->width, CHUNK_SIZE);
    int count = columns * ceil_div(zone->height, CHUNK_SIZE);
    g_autofree struct sample *samples = g_new0(struct sample, count);
    for (int i = 0; i < count; i++)
        samples[i].chunk = (struct chunk_pos){i % columns, i / columns};
    measure(zone, samples, count);

    struct cost bakes = {0};
    struct cost libpng = {0};
    for (int i = 0; i < count; i++) {
        bakes = sum(bakes, samples[i].bake);
        libpng = sum(libpng, samples[i].libpng);
    }
    printf("{\"chunks\": %d, \"bake\": {\"ms\": %.3f, \"bytes\": %zu}, "
           "\"libpng\": {\"ms\": %.3f, \"bytes\": %zu}}\n",
           count, bakes.ms, bakes.bytes, libpng.ms, libpng.bytes);
    zone_release(zone);
    return EXIT_SUCCESS;
}
