/* Durations, counted in the buckets that monitoring sees. Zeroed is empty. Any thread. */
#ifndef ISOBAKE_BASE_HISTOGRAM_H
#define ISOBAKE_BASE_HISTOGRAM_H

#include <stdatomic.h>
#include <stdint.h>

enum { HISTOGRAM_BOUNDS = 18 };

/* Upper bounds, rising, from 25 microseconds to 10 seconds. */
extern const int64_t histogram_bounds_ns[HISTOGRAM_BOUNDS];

struct histogram {
    atomic_uint_least64_t counts[HISTOGRAM_BOUNDS + 1]; /* not cumulative; the last has no bound */
    atomic_uint_least64_t sum_ns;
};

void histogram_observe(struct histogram *histogram, int64_t duration_ns);

#endif
