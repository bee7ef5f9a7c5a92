/* Time, in whole units. */
#ifndef ISOBAKE_BASE_CLOCK_H
#define ISOBAKE_BASE_CLOCK_H

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

#define NS_PER_MS INT64_C(1000000)
#define NS_PER_SECOND INT64_C(1000000000)

/* Monotonic: for durations and deadlines. */
int64_t clock_now_ns(void);
/* Since the Unix epoch: for people. */
int64_t clock_wall_ms(void);

/* Makes a condition for clock_wait(). */
void clock_condition_init(pthread_cond_t *condition);
/* Like pthread_cond_wait(), but false once clock_now_ns() has passed the deadline. */
bool clock_wait(pthread_cond_t *condition, pthread_mutex_t *lock, int64_t deadline_ns);

#endif
