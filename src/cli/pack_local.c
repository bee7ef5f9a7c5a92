/* Packing a map on disk. */
#include "base/pool.h"
#include "cli/pack_zone.h"
#include "formats/annotations_json.h"
#include "formats/atlas_json.h"
#include "formats/json.h"
#include "render/atlas_image.h"
#include "render/drawing.h"
#include "service/listings.h"

/* It is the size of diamonds, which a pack has none of. */
enum { ANY_CHUNK_SIZE = 16 };

static const char *store_image(const struct pack *pack, struct bytes *file, struct error *err)
{
    return pack_folder_store(pack->folder, file, encodings[pack->encoding.kind].name, err);
}

/* Takes over `atlas`, which is NULL after a failure. */
static bool link_atlas(const struct pack *pack, json_t *manifest, const char *key,
                       struct atlas *atlas, struct error *err)
{
    if (!atlas)
        return false;
    g_autofree const char **urls = g_new0(const char *, atlas->sheets->len + 1);
    bool going = true;
    for (int sheet = 0; going && sheet < (int)atlas->sheets->len; sheet++) {
        g_autofree struct image *image = atlas_draw(atlas, sheet);
        urls[sheet] = store_image(pack, atlas_image_encode(image, pack->encoding), err);
        going = urls[sheet] != NULL;
    }
    going = going && pack_folder_link(pack->folder, manifest, key, atlas_json(atlas, urls), err);
    atlas_free(atlas);
    return going;
}

struct square {
    const struct pack *pack;
    const struct chunks *chunks;
    json_t *listed; /* its item of the manifest */
    struct error *err;
    atomic_bool *failed; /* whoever sets it fills `err` */
};

static void bake_square(void *argument, void *encoder)
{
    const struct square *square = argument;
    if (atomic_load(square->failed))
        return;
    struct chunk_pos chunk = {(int)json_integer_value(json_object_get(square->listed, "cx")),
                              (int)json_integer_value(json_object_get(square->listed, "cy"))};
    struct drawing drawing = drawing_of_chunk(square->chunks->zone, square->chunks->cut, chunk);
    struct encoding_job job = {square->pack->encoding, encoder, 1};
    struct error err;
    const char *url = store_image(square->pack, raster_encode(&drawing.raster, job, &err), &err);
    if (url)
        json_string_set(json_object_get(square->listed, "url"), url);
    else if (!atomic_exchange(square->failed, true))
        *square->err = err;
}

static void *new_encoder(void)
{
    return encoder_new();
}

static void free_encoder(void *encoder)
{
    encoder_free(encoder);
}

static bool bake_squares(const struct pack *pack, const struct chunks *chunks, const json_t *list,
                         struct error *err)
{
    size_t count = json_array_size(list);
    g_autofree struct square *squares = g_new(struct square, count);
    atomic_bool failed = false;
    struct pool *bakers = pool_new(&(struct pool_options){.name = "baker",
                                                          .threads = (int)g_get_num_processors(),
                                                          .queue_limit = count + 1,
                                                          .scratch_new = new_encoder,
                                                          .scratch_free = free_encoder});
    for (size_t i = 0; i < count; i++) {
        squares[i] = (struct square){pack, chunks, json_array_get(list, i), err, &failed};
        pool_submit(bakers, bake_square, &squares[i]);
    }
    pool_free(bakers);
    return !failed;
}

/* With its squares baked, or else with no list of them. */
static json_t *manifest_of(const struct pack *pack, const struct zone *zone, struct error *err)
{
    struct edition *edition = edition_new(zone, ANY_CHUNK_SIZE);
    const struct chunks *chunks = edition_chunks(edition, CUT_SQUARES);
    struct bytes *text = manifest_json(
        edition, (struct listing){.cut = CUT_SQUARES, .encoding = pack->encoding}, NULL, NULL);
    json_auto_t *manifest = json_parse(text->data, text->size, err);
    bytes_release(text);
    if (!pack->with_squares)
        json_object_del(manifest, "chunks");
    bool baked = bake_squares(pack, chunks, json_object_get(manifest, "chunks"), err);
    edition_release(edition);
    return baked ? json_incref(manifest) : NULL;
}

static bool add_zone(const struct pack *pack, const struct zone *zone, GPtrArray *warnings,
                     struct error *err)
{
    json_auto_t *manifest = manifest_of(pack, zone, err);
    if (!manifest)
        return false;
    pack_folder_add_zone(pack->folder, zone->name, manifest);
    return link_atlas(pack, manifest, "atlas.json", atlas_of_zone(zone, err), err) &&
           pack_folder_link(pack->folder, manifest, "objects", annotations_json(zone), err) &&
           (!pack->with_spare || *zone->biome ||
            link_atlas(pack, manifest, "spare", atlas_of_unused(zone, err), err) ||
            forgive_spare(err, warnings));
}

bool pack_map_file(const struct pack *pack, const struct listed_map *map,
                   const struct map_options *options, GPtrArray *warnings, struct error *err)
{
    struct zone *zone = map_file_read(map->path, NULL, options, NULL, warnings, err);
    if (!zone)
        return false;
    g_strlcpy(zone->name, map->zone, sizeof zone->name);
    zone->revision = 1;
    bool packed = add_zone(pack, zone, warnings, err);
    zone_release(zone);
    return packed || fail_in(err, "%s", map->path);
}
