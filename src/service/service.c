#include "service/service.h"

#include "service/images.h"
#include "service/parts.h"
#include "service/past.h"
#include "service/receipts.h"
#include "service/replay.h"
#include "service/writer.h"
#include "world/demo.h"

enum { PICTURE_QUEUE = 256, CHORE_QUEUE = 64 };

enum { PAST_SHARE = 8 }; /* past revisions may hold this part of the zones' memory again */

static void *new_encoder(void)
{
    return encoder_new();
}

static void free_encoder(void *encoder)
{
    encoder_free(encoder);
}

struct service *service_new(const struct service_options *options, struct store *store,
                            GPtrArray *biomes, struct error *err)
{
    struct service *service = g_new0(struct service, 1);
    service->options = *options;
    service->store = store;
    service->zones = zones_new();
    service->biomes = biomes_new(biomes);
    service->cache = cache_new(options->cache_bytes, options->cache_slots);
    service->shelf = shelf_new();
    service->past = past_new(options->zone_memory / PAST_SHARE);
    service->receipts = receipts_new();
    service->counters.store_up = true;

    int64_t sequence;
    if (!replay_all(service, &sequence, err)) {
        service_free(service);
        return NULL;
    }
    service->bakers[ENCODING_PNG] = pool_new(
        &(struct pool_options){"baker", options->workers, options->bake_queue, PRIORITY_PROMPT,
                               .scratch_new = new_encoder, .scratch_free = free_encoder});
    service->bakers[ENCODING_WEBP] = pool_new(&(struct pool_options){
        "webp-baker", options->workers, options->bake_queue, .niceness = PRIORITY_PATIENT});
    service->painters = pool_new(&(struct pool_options){
        "painter", options->workers, PICTURE_QUEUE, PRIORITY_SPARE,
        .large_threads = options->workers, .large_cost = MANY_CELLS_IN_SIGHT});
    service->poster_painters = pool_new(&(struct pool_options){
        "poster-painter", options->workers, PICTURE_QUEUE, .niceness = PRIORITY_SPARE});
    service->packers = pool_new(&(struct pool_options){"packer", 1, PICTURE_QUEUE, PRIORITY_PATIENT,
                                                       .large_threads = options->workers,
                                                       .large_cost = LARGE_JOB});
    service->janitor =
        pool_new(&(struct pool_options){"janitor", 1, CHORE_QUEUE, .niceness = PRIORITY_PROMPT});
    service->writer = writer_start(service, sequence);
    return service;
}

void service_free(struct service *service)
{
    if (!service)
        return;
    writer_stop(service->writer);
    pool_free(service->janitor);
    pool_free(service->packers);
    pool_free(service->poster_painters);
    pool_free(service->painters);
    for (int i = 0; i < ENCODING_KINDS; i++)
        pool_free(service->bakers[i]);
    cache_free(service->cache);
    receipts_free(service->receipts);
    past_free(service->past);
    biomes_free(service->biomes);
    zones_free(service->zones);
    shelf_release(service->shelf);
    g_free(service);
}

struct encoding service_encoding(const struct service *service, enum encoding_kind kind)
{
    return (struct encoding){kind, service->options.webp_quality};
}

struct edition *service_zone(struct service *service, const char *name)
{
    return zones_acquire_edition(service->zones, name);
}

struct biome *service_biome(struct service *service, const char *name, struct error *err)
{
    struct biome *biome = biomes_acquire(service->biomes, name, err);
    if (!biome)
        err->kind = ERROR_NOT_FOUND;
    return biome;
}

int64_t service_biome_revision(struct service *service, const char *name)
{
    return biomes_revision(service->biomes, name);
}

GPtrArray *service_biomes(struct service *service)
{
    return biomes_list(service->biomes);
}

struct map_reading service_map_reading(struct service *service)
{
    return (struct map_reading){.biomes = biomes_lookup(service->biomes), .shelf = service->shelf};
}

void service_watch(struct service *service, void (*changed)(void *context), void *context)
{
    zones_watch(service->zones, changed, context);
}

struct event service_next_event(struct service *service, const char *name, int64_t revision,
                                struct listing listing)
{
    return zones_next_event(service->zones, name, revision, listing);
}

bool service_is_shared(const struct service *service)
{
    return store_is_shared(service->store);
}

void service_catch_up(struct service *service, const char *zone, int64_t deadline_ns)
{
    writer_catch_up(service->writer, zone, deadline_ns);
}

bool service_create_demo(struct service *service, struct error *err)
{
    const struct zone *existing = zones_acquire(service->zones, "demo");
    if (existing) {
        zone_release(existing);
        return true;
    }
    struct biome *biome = biomes_acquire(service->biomes, DEFAULT_BIOME, err);
    struct zone *zone = biome ? demo_zone(biome, DEMO_SEED, err) : NULL;
    biome_release(biome);
    if (!zone)
        return false;

    struct write *write = write_new(WRITE_UPLOAD, "demo", NULL);
    write->zone = zone;
    guard_list_add(&write->guard.none_of, ANY_REVISION); /* another daemon may be starting too */
    bool exists = write_perform(service, write, err) || err->kind == ERROR_UNMET;
    write_free(write);
    return exists;
}

void service_set_cache_limits(struct service *service, size_t bytes, size_t slots)
{
    cache_set_limits(service->cache, bytes, slots);
}

bool service_set_biomes(struct service *service, GPtrArray *biomes, struct error *err)
{
    /* So that tokens can be reloaded while the store is down. */
    if (biomes_are_configured(service->biomes, biomes))
        return true;
    struct write *write = write_new(WRITE_CONFIGURE, "", NULL);
    write->configured = g_ptr_array_ref(biomes);
    bool done = write_perform(service, write, err);
    write_free(write);
    return done;
}
