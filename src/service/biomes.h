/* The biomes as they are now: those stored through the API, over those from the binary and the
 * settings. Any thread reads; the writer publishes. */
#ifndef ISOBAKE_SERVICE_BIOMES_H
#define ISOBAKE_SERVICE_BIOMES_H

#include "formats/grids.h"

/* `configured` is from biomes_load(). */
struct biomes *biomes_new(GPtrArray *configured);
void biomes_free(struct biomes *biomes);

/* Retained, or NULL with an ERROR_INVALID that lists the biomes. */
struct biome *biomes_acquire(struct biomes *biomes, const char *name, struct error *err);
struct biome_lookup biomes_lookup(struct biomes *biomes);
/* All of them, by name. The array releases them. */
GPtrArray *biomes_list(struct biomes *biomes);
/* 0 unless that biome is a stored one. */
int64_t biomes_revision(struct biomes *biomes, const char *name);
/* The last that was stored under that name, which outlives a deletion. */
int64_t biomes_last_revision(struct biomes *biomes, const char *name);
/* Changes whenever any biome does. */
uint64_t biomes_version(struct biomes *biomes);
/* Whether these are the configured biomes already. */
bool biomes_are_configured(struct biomes *biomes, const GPtrArray *configured);

/* NULL deletes the stored one. */
void biomes_publish(struct biomes *biomes, const char *name, struct biome *biome, int64_t revision);
void biomes_configure(struct biomes *biomes, const GPtrArray *configured);

/* The memory of the stored ones. */
size_t biomes_bytes(struct biomes *biomes);
/* The same, if that one were stored, unless it is NULL. */
size_t biomes_forecast(struct biomes *biomes, const struct biome *biome);

#endif
