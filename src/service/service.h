/* What the daemon does, apart from HTTP: this header starts, tunes and stops it, and finds its
 * zones and biomes. Those beside it that take a service do the rest. */
#ifndef ISOBAKE_SERVICE_SERVICE_H
#define ISOBAKE_SERVICE_SERVICE_H

#include <glib.h>

#include "formats/map_formats.h"
#include "service/zones.h"
#include "store/store.h"

struct service_options {
    int chunk_size;    /* 16 or 8 */
    int workers;       /* threads that bake */
    size_t bake_queue; /* bakes that may wait */
    size_t cache_bytes;
    size_t cache_slots; /* 0 for no limit */
    size_t zone_memory; /* for all zones and stored biomes */
    int64_t history;    /* revisions kept of each zone; at least 1 */
    int webp_quality;
};

/* Loads everything in `store`, which must outlive it. Retains `biomes`, from biomes_load(). */
struct service *service_new(const struct service_options *options, struct store *store,
                            GPtrArray *biomes, struct error *err);
/* Finishes the work that it has accepted. Accepts NULL. */
void service_free(struct service *service);

/* These are for any thread, and return when done. */

struct encoding service_encoding(const struct service *service, enum encoding_kind kind);

/* The zone as it is now, or NULL if there is none. Release it when done. */
struct edition *service_zone(struct service *service, const char *name);
/* Retained, or NULL with an ERROR_NOT_FOUND that lists the biomes. */
struct biome *service_biome(struct service *service, const char *name, struct error *err);
/* 0 unless that biome is a stored one. */
int64_t service_biome_revision(struct service *service, const char *name);
/* All of them, by name. The array releases them. */
GPtrArray *service_biomes(struct service *service);
/* For reading a map with its biomes, and sharing its zones' art. */
struct map_reading service_map_reading(struct service *service);

/* Has `changed` called after each new revision, on the publisher's thread. NULL stops it. */
void service_watch(struct service *service, void (*changed)(void *context), void *context);
/* What to tell someone who has seen that revision of the zone. */
struct event service_next_event(struct service *service, const char *name, int64_t revision,
                                struct listing listing);

/* Whether other daemons may write to its store. */
bool service_is_shared(const struct service *service);
/* Waits until what they had committed by now is published here, or the deadline has passed:
 * the biomes, and that zone unless it is NULL. */
void service_catch_up(struct service *service, const char *zone, int64_t deadline_ns);

/* Creates the zone "demo" unless it exists. */
bool service_create_demo(struct service *service, struct error *err);
void service_set_cache_limits(struct service *service, size_t bytes, size_t slots);
/* Replaces the configured biomes, and redraws the zones that use a changed one. Fails, changing
 * nothing, if a zone would lose its biome or a tile that it uses. */
bool service_set_biomes(struct service *service, GPtrArray *biomes, struct error *err);

#endif
