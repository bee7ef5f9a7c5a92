#include "service/biomes.h"

#include <pthread.h>
#include <string.h>

struct stored {
    struct biome *biome;
    int64_t revision;
};

struct biomes {
    pthread_mutex_t lock;   /* guards all below */
    GHashTable *configured; /* struct biome by name */
    GHashTable *stored;     /* struct stored by name */
    GHashTable *deleted;    /* the revision of the deletion, by name */
    size_t bytes;
    uint64_t version;
};

static void release_biome(void *biome)
{
    biome_release(biome);
}

static void free_stored(void *stored)
{
    biome_release(((struct stored *)stored)->biome);
    g_free(stored);
}

struct biomes *biomes_new(GPtrArray *configured)
{
    struct biomes *biomes = g_new0(struct biomes, 1);
    pthread_mutex_init(&biomes->lock, NULL);
    biomes->configured = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, release_biome);
    biomes->stored = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_stored);
    biomes->deleted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    biomes_configure(biomes, configured);
    return biomes;
}

void biomes_free(struct biomes *biomes)
{
    g_hash_table_destroy(biomes->configured);
    g_hash_table_destroy(biomes->stored);
    g_hash_table_destroy(biomes->deleted);
    pthread_mutex_destroy(&biomes->lock);
    g_free(biomes);
}

struct biome *biomes_acquire(struct biomes *biomes, const char *name, struct error *err)
{
    pthread_mutex_lock(&biomes->lock);
    const struct stored *stored = g_hash_table_lookup(biomes->stored, name);
    struct biome *biome =
        biome_retain(stored ? stored->biome : g_hash_table_lookup(biomes->configured, name));
    pthread_mutex_unlock(&biomes->lock);
    if (biome)
        return biome;

    g_autoptr(GPtrArray) all = biomes_list(biomes);
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < all->len; i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "", ((struct biome *)all->pdata[i])->name);
    fail(err, ERROR_INVALID, "there is no biome \"%.64s\"; the biomes are %s", name, names->str);
    return NULL;
}

static struct biome *find(void *biomes, const char *name, struct error *err)
{
    return biomes_acquire(biomes, name, err);
}

struct biome_lookup biomes_lookup(struct biomes *biomes)
{
    return (struct biome_lookup){find, biomes};
}

static int by_name(const void *a, const void *b)
{
    return strcmp((*(struct biome *const *)a)->name, (*(struct biome *const *)b)->name);
}

GPtrArray *biomes_list(struct biomes *biomes)
{
    GPtrArray *list = g_ptr_array_new_with_free_func(release_biome);
    GHashTableIter at;
    void *name;
    void *value;
    pthread_mutex_lock(&biomes->lock);
    for (g_hash_table_iter_init(&at, biomes->stored); g_hash_table_iter_next(&at, NULL, &value);)
        g_ptr_array_add(list, biome_retain(((struct stored *)value)->biome));
    g_hash_table_iter_init(&at, biomes->configured);
    while (g_hash_table_iter_next(&at, &name, &value))
        if (!g_hash_table_contains(biomes->stored, name))
            g_ptr_array_add(list, biome_retain(value));
    pthread_mutex_unlock(&biomes->lock);
    g_ptr_array_sort(list, by_name);
    return list;
}

int64_t biomes_revision(struct biomes *biomes, const char *name)
{
    pthread_mutex_lock(&biomes->lock);
    const struct stored *stored = g_hash_table_lookup(biomes->stored, name);
    int64_t revision = stored ? stored->revision : 0;
    pthread_mutex_unlock(&biomes->lock);
    return revision;
}

int64_t biomes_last_revision(struct biomes *biomes, const char *name)
{
    pthread_mutex_lock(&biomes->lock);
    const struct stored *stored = g_hash_table_lookup(biomes->stored, name);
    const int64_t *deleted = g_hash_table_lookup(biomes->deleted, name);
    int64_t revision = stored ? stored->revision : deleted ? *deleted : 0;
    pthread_mutex_unlock(&biomes->lock);
    return revision;
}

uint64_t biomes_version(struct biomes *biomes)
{
    pthread_mutex_lock(&biomes->lock);
    uint64_t version = biomes->version;
    pthread_mutex_unlock(&biomes->lock);
    return version;
}

bool biomes_are_configured(struct biomes *biomes, const GPtrArray *configured)
{
    pthread_mutex_lock(&biomes->lock);
    bool same = g_hash_table_size(biomes->configured) == configured->len;
    for (guint i = 0; same && i < configured->len; i++) {
        const struct biome *biome = configured->pdata[i];
        const struct biome *own = g_hash_table_lookup(biomes->configured, biome->name);
        same = own && hash_equal(art_identity(own->art), art_identity(biome->art));
    }
    pthread_mutex_unlock(&biomes->lock);
    return same;
}

static size_t charge(const struct biome *biome)
{
    return biome ? art_bytes(biome->art) + biome->source->size : 0;
}

/* With the lock held: the bytes once `biome`, which may be NULL, is stored under that name. */
static size_t bytes_with(struct biomes *biomes, const char *name, const struct biome *biome)
{
    const struct stored *old = g_hash_table_lookup(biomes->stored, name);
    return biomes->bytes + charge(biome) - charge(old ? old->biome : NULL);
}

void biomes_publish(struct biomes *biomes, const char *name, struct biome *biome, int64_t revision)
{
    struct stored stored = {biome_retain(biome), revision};
    pthread_mutex_lock(&biomes->lock);
    biomes->bytes = bytes_with(biomes, name, biome);
    biomes->version++;
    if (biome) {
        g_hash_table_replace(biomes->stored, biome->name, g_memdup2(&stored, sizeof stored));
    } else {
        g_hash_table_replace(biomes->deleted, g_strdup(name),
                             g_memdup2(&revision, sizeof revision));
        g_hash_table_remove(biomes->stored, name);
    }
    pthread_mutex_unlock(&biomes->lock);
}

void biomes_configure(struct biomes *biomes, const GPtrArray *configured)
{
    pthread_mutex_lock(&biomes->lock);
    biomes->version++;
    g_hash_table_remove_all(biomes->configured);
    for (guint i = 0; i < configured->len; i++) {
        struct biome *biome = biome_retain(configured->pdata[i]);
        g_hash_table_replace(biomes->configured, biome->name, biome);
    }
    pthread_mutex_unlock(&biomes->lock);
}

size_t biomes_bytes(struct biomes *biomes)
{
    pthread_mutex_lock(&biomes->lock);
    size_t bytes = biomes->bytes;
    pthread_mutex_unlock(&biomes->lock);
    return bytes;
}

size_t biomes_forecast(struct biomes *biomes, const struct biome *biome)
{
    pthread_mutex_lock(&biomes->lock);
    size_t bytes = biome ? bytes_with(biomes, biome->name, biome) : biomes->bytes;
    pthread_mutex_unlock(&biomes->lock);
    return bytes;
}
