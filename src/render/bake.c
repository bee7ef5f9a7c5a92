#include "render/bake.h"

#include "render/band.h"
#include "world/chunks.h"

struct baker {
    struct band_scratch *scratch;
    GByteArray *file;
};

struct baker *baker_new(void)
{
    struct baker *baker = g_new(struct baker, 1);
    *baker = (struct baker){band_scratch_new(), g_byte_array_new()};
    return baker;
}

void baker_free(struct baker *baker)
{
    band_scratch_free(baker->scratch);
    g_byte_array_unref(baker->file);
    g_free(baker);
}

struct bytes *bake_chunk(struct baker *baker, const struct zone *zone, struct chunk_pos chunk)
{
    int chunk_size = zone_chunk_size(zone);
    struct scene_rect rect = chunk_rect(chunk, chunk_size);
    struct picture picture = {rect, rect.width, rect.height, zone_visible_layers(zone), false};
    struct band_plan plan = band_plan(zone, &picture, chunk_bounds(chunk, chunk_size));

    g_byte_array_set_size(baker->file, 0);
    struct png_writer *writer = png_writer_open(&plan.header, band_collect, baker->file, NULL);
    for (int i = 0; i < plan.band_count; i++) {
        struct png_band band = band_make(baker->scratch, &plan, i);
        png_writer_add(writer, &band);
    }
    png_writer_close(writer);
    return bytes_copy(baker->file->data, baker->file->len);
}
