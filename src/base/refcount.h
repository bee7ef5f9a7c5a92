/* Reference counts for values that threads share. */
#ifndef ISOBAKE_BASE_REFCOUNT_H
#define ISOBAKE_BASE_REFCOUNT_H

#include <stdatomic.h>
#include <stdbool.h>

struct refcount {
    atomic_int count;
};

static inline void refcount_init(struct refcount *refs)
{
    atomic_init(&refs->count, 1);
}

static inline void refcount_retain(struct refcount *refs)
{
    atomic_fetch_add_explicit(&refs->count, 1, memory_order_relaxed);
}

/* True if that was the last reference. */
static inline bool refcount_release(struct refcount *refs)
{
    return atomic_fetch_sub_explicit(&refs->count, 1, memory_order_acq_rel) == 1;
}

/* True if the caller holds the only reference, and so may write. */
static inline bool refcount_is_sole(struct refcount *refs)
{
    return atomic_load_explicit(&refs->count, memory_order_acquire) == 1;
}

#endif
