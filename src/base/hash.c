#include "base/hash.h"

#include <string.h>
#include <xxhash.h>

struct hash hash_of(const void *data, size_t size)
{
    XXH128_hash_t hash = XXH3_128bits(data, size);
    return (struct hash){hash.high64, hash.low64};
}

struct hash hash_of_words(uint64_t *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        words[i] = GUINT64_TO_LE(words[i]);
    return hash_of(words, count * sizeof *words);
}

struct hash hash_mix(struct hash hash, struct hash more)
{
    uint64_t words[] = {hash.high, hash.low, more.high, more.low};
    return hash_of_words(words, G_N_ELEMENTS(words));
}

struct hash hash_mix_number(struct hash hash, int64_t number)
{
    return hash_mix(hash, (struct hash){0, (uint64_t)number});
}

struct hash_text hash_text(struct hash hash)
{
    static const char hex[] = "0123456789abcdef";
    struct hash_text text = {{0}};
    for (int i = 0; i < 16; i++) {
        text.digits[i] = hex[(hash.high >> (60 - 4 * i)) & 15];
        text.digits[16 + i] = hex[(hash.low >> (60 - 4 * i)) & 15];
    }
    return text;
}

bool hash_parse(const char *text, struct hash *hash)
{
    *hash = (struct hash){0};
    for (int i = 0; i < 32 && g_ascii_isxdigit(text[i]); i++) {
        uint64_t *half = i < 16 ? &hash->high : &hash->low;
        *half = *half << 4 | (uint64_t)g_ascii_xdigit_value(text[i]);
    }
    return strcmp(text, hash_text(*hash).digits) == 0;
}

static guint hash_key(const void *key)
{
    return (guint)((const struct hash *)key)->low;
}

static gboolean same_key(const void *a, const void *b)
{
    return hash_equal(*(const struct hash *)a, *(const struct hash *)b);
}

GHashTable *table_by_hash(GDestroyNotify free_key, GDestroyNotify free_value)
{
    return g_hash_table_new_full(hash_key, same_key, free_key, free_value);
}
