#include "base/pool.h"

#include <glib.h>
#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

struct task {
    pool_job *job;
    void *argument;
};

struct pool {
    struct pool_options options;
    pthread_t *threads;
    pthread_mutex_t lock; /* guards the ring and `closing` */
    pthread_cond_t wake;
    struct task *ring;
    size_t first, count;
    bool closing;
};

/* False once the pool is closing and has run dry. */
static bool take_task(struct pool *pool, struct task *task)
{
    pthread_mutex_lock(&pool->lock);
    while (pool->count == 0 && !pool->closing)
        pthread_cond_wait(&pool->wake, &pool->lock);
    bool found = pool->count > 0;
    if (found) {
        *task = pool->ring[pool->first];
        pool->first = (pool->first + 1) % pool->options.queue_limit;
        pool->count--;
    }
    pthread_mutex_unlock(&pool->lock);
    return found;
}

static void *work(void *argument)
{
    struct pool *pool = argument;
    const struct pool_options *options = &pool->options;
    pthread_setname_np(pthread_self(), options->name);
    /* Linux keeps a nice value for each thread. A sandbox may refuse, which only costs latency. */
    id_t thread = (id_t)gettid();
    setpriority(PRIO_PROCESS, thread, getpriority(PRIO_PROCESS, thread) + options->niceness);

    void *scratch = options->scratch_new ? options->scratch_new() : NULL;
    struct task task;
    while (take_task(pool, &task))
        task.job(task.argument, scratch);
    if (scratch)
        options->scratch_free(scratch);
    return NULL;
}

struct pool *pool_new(const struct pool_options *options)
{
    struct pool *pool = g_new0(struct pool, 1);
    pool->options = *options;
    pool->ring = g_new(struct task, options->queue_limit);
    pool->threads = g_new(pthread_t, options->threads);
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->wake, NULL);
    for (int i = 0; i < options->threads; i++)
        pool->threads[i] = thread_start(work, pool);
    return pool;
}

bool pool_submit(struct pool *pool, pool_job *job, void *argument)
{
    pthread_mutex_lock(&pool->lock);
    bool has_room = pool->count < pool->options.queue_limit;
    if (has_room) {
        size_t slot = (pool->first + pool->count++) % pool->options.queue_limit;
        pool->ring[slot] = (struct task){job, argument};
        pthread_cond_signal(&pool->wake);
    }
    pthread_mutex_unlock(&pool->lock);
    return has_room;
}

size_t pool_queued(struct pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    size_t count = pool->count;
    pthread_mutex_unlock(&pool->lock);
    return count;
}

size_t pool_queue_limit(const struct pool *pool)
{
    return pool->options.queue_limit;
}

void pool_free(struct pool *pool)
{
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    pthread_cond_broadcast(&pool->wake);
    pthread_mutex_unlock(&pool->lock);
    for (int i = 0; i < pool->options.threads; i++)
        pthread_join(pool->threads[i], NULL);
    pthread_cond_destroy(&pool->wake);
    pthread_mutex_destroy(&pool->lock);
    g_free(pool->threads);
    g_free(pool->ring);
    g_free(pool);
}

pthread_t thread_start(void *(*run)(void *), void *argument)
{
    pthread_t thread;
    int failure = pthread_create(&thread, NULL, run, argument);
    if (failure)
        g_error("cannot start a thread: %s", g_strerror(failure));
    return thread;
}
