/* Time, in whole units. */
#ifndef ISOBAKE_BASE_CLOCK_H
#define ISOBAKE_BASE_CLOCK_H

#include <stdint.h>

#define NS_PER_MS INT64_C(1000000)
#define NS_PER_SECOND INT64_C(1000000000)

/* Monotonic: for durations and deadlines. */
int64_t clock_now_ns(void);
/* Since the Unix epoch: for people. */
int64_t clock_wall_ms(void);

#endif
