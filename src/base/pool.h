/* Worker threads behind a bounded queue. GThreadPool would not do: it has no hook at a thread's
 * start or end, lends its threads on with their nice value, and locks where TSan cannot see. */
#ifndef ISOBAKE_BASE_POOL_H
#define ISOBAKE_BASE_POOL_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

/* Values of `niceness`: for quick work that someone waits for, for slow work of that kind, and for
 * work that must hold up no other. */
enum { PRIORITY_PROMPT = 5, PRIORITY_PATIENT = 15, PRIORITY_SPARE = 19 };

/* Cells or bytes from which reading or writing them is a large job. */
enum { LARGE_JOB = 1 << 20 };

struct pool_options {
    const char *name; /* of the threads; at most 15 characters */
    int threads;
    size_t queue_limit;
    int niceness; /* added to the threads' nice value, so that they yield to the event loop */
    /* Optional scratch memory, made once per thread and handed to each of its jobs. */
    void *(*scratch_new)(void);
    void (*scratch_free)(void *scratch);
    /* An optional second lane, with a queue and threads of its own, so that small jobs never wait
     * behind large ones. Cost is in whatever unit suits the pool. */
    int large_threads;
    size_t large_cost;
};

typedef void pool_job(void *argument, void *scratch);

struct pool *pool_new(const struct pool_options *options);
/* The lane for a job of that cost. It is part of `pool`, and is freed with it. */
struct pool *pool_for(struct pool *pool, size_t cost);
/* False if the queue is full. Any thread. */
bool pool_submit(struct pool *pool, pool_job *job, void *argument);
size_t pool_queued(struct pool *pool);
size_t pool_queue_limit(const struct pool *pool);
/* Runs what is queued, then ends the threads. Accepts NULL. */
void pool_free(struct pool *pool);

/* One thread of the caller's own. Like running out of memory, failure ends the program. */
pthread_t thread_start(void *(*run)(void *), void *argument);

#endif
