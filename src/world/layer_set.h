/* A choice of a zone's layers, by index. Zeroed is none. */
#ifndef ISOBAKE_WORLD_LAYER_SET_H
#define ISOBAKE_WORLD_LAYER_SET_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "world/limits.h"

enum { LAYER_SET_WORDS = (MAX_LAYERS + 63) / 64 };

struct layer_set {
    uint64_t words[LAYER_SET_WORDS];
};

static inline bool layer_set_has(struct layer_set set, int layer)
{
    return set.words[layer / 64] >> layer % 64 & 1;
}

static inline void layer_set_add(struct layer_set *set, int layer)
{
    set->words[layer / 64] |= UINT64_C(1) << layer % 64;
}

static inline struct layer_set layer_set_union(struct layer_set a, struct layer_set b)
{
    for (int i = 0; i < LAYER_SET_WORDS; i++)
        a.words[i] |= b.words[i];
    return a;
}

static inline bool layer_set_equal(struct layer_set a, struct layer_set b)
{
    return memcmp(&a, &b, sizeof a) == 0;
}

#endif
