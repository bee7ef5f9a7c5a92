/* 128-bit content hashes (XXH3), the same on every machine. */
#ifndef ISOBAKE_BASE_HASH_H
#define ISOBAKE_BASE_HASH_H

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct hash {
    uint64_t high, low;
};

struct hash_text {
    char digits[33];
};

struct hash hash_of(const void *data, size_t size);
/* Of numbers, whatever the machine's byte order; they are left in little-endian order. */
struct hash hash_of_words(uint64_t *words, size_t count);
/* Folds more into a hash. Order matters. */
struct hash hash_mix(struct hash hash, struct hash more);
struct hash hash_mix_number(struct hash hash, int64_t number);
struct hash_text hash_text(struct hash hash);
/* False unless it is such a text. */
bool hash_parse(const char *text, struct hash *hash);

/* Its keys point to struct hash. Either function may be NULL. */
GHashTable *table_by_hash(GDestroyNotify free_key, GDestroyNotify free_value);

static inline bool hash_equal(struct hash a, struct hash b)
{
    return a.high == b.high && a.low == b.low;
}

#endif
