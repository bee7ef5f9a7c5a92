#include "base/pool.h"

#include <glib.h>
#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/this_thread.h"

struct task {
    pool_job *job;
    void *argument;
};

struct pool {
    struct pool_options options;
    struct pool *large; /* NULL if there is one lane */
    pthread_t *threads;
    pthread_mutex_t lock; /* guards the rest */
    GQueue tasks;
    /* The condition of each thread that waits. The latest is woken first: its caches are warm. */
    GQueue idle;
    bool closing;
};

/* NULL once the pool is closing and has run dry. */
static struct task *take_task(struct pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    pthread_cond_t wake = PTHREAD_COND_INITIALIZER;
    while (pool->tasks.length == 0 && !pool->closing) {
        g_queue_push_head(&pool->idle, &wake);
        pthread_cond_wait(&wake, &pool->lock);
        g_queue_remove(&pool->idle, &wake); /* if it woke by itself */
    }
    pthread_cond_destroy(&wake);
    struct task *task = g_queue_pop_head(&pool->tasks);
    pthread_mutex_unlock(&pool->lock);
    return task;
}

/* Under the lock. False if none waits. */
static bool wake_one(struct pool *pool)
{
    pthread_cond_t *wake = g_queue_pop_head(&pool->idle);
    if (wake)
        pthread_cond_signal(wake);
    return wake != NULL;
}

static void *work(void *argument)
{
    struct pool *pool = argument;
    const struct pool_options *options = &pool->options;
    this_thread_name(options->name);
    /* Linux keeps a nice value for each thread. A sandbox may refuse, which only costs latency. */
    id_t thread = (id_t)gettid();
    setpriority(PRIO_PROCESS, thread, getpriority(PRIO_PROCESS, thread) + options->niceness);

    void *scratch = options->scratch_new ? options->scratch_new() : NULL;
    for (struct task *task; (task = take_task(pool)); g_free(task))
        task->job(task->argument, scratch);
    if (scratch)
        options->scratch_free(scratch);
    return NULL;
}

static struct pool *lane_new(const struct pool_options *options, int threads)
{
    struct pool *pool = g_new0(struct pool, 1);
    pool->options = *options;
    pool->options.threads = threads;
    pool->threads = g_new(pthread_t, threads);
    pthread_mutex_init(&pool->lock, NULL);
    for (int i = 0; i < threads; i++)
        pool->threads[i] = thread_start(work, pool);
    return pool;
}

struct pool *pool_new(const struct pool_options *options)
{
    struct pool *pool = lane_new(options, options->threads);
    if (options->large_threads > 0)
        pool->large = lane_new(options, options->large_threads);
    return pool;
}

struct pool *pool_for(struct pool *pool, size_t cost)
{
    return pool->large && cost >= pool->options.large_cost ? pool->large : pool;
}

bool pool_submit(struct pool *pool, pool_job *job, void *argument)
{
    pthread_mutex_lock(&pool->lock);
    bool has_room = pool->tasks.length < pool->options.queue_limit;
    if (has_room) {
        g_queue_push_tail(&pool->tasks,
                          g_memdup2(&(struct task){job, argument}, sizeof(struct task)));
        wake_one(pool);
    }
    pthread_mutex_unlock(&pool->lock);
    return has_room;
}

size_t pool_queued(struct pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    size_t count = pool->tasks.length;
    pthread_mutex_unlock(&pool->lock);
    return count;
}

size_t pool_queue_limit(const struct pool *pool)
{
    return pool->options.queue_limit;
}

static void lane_free(struct pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    while (wake_one(pool))
        continue;
    pthread_mutex_unlock(&pool->lock);
    for (int i = 0; i < pool->options.threads; i++)
        pthread_join(pool->threads[i], NULL);
    pthread_mutex_destroy(&pool->lock);
    g_free(pool->threads);
    g_free(pool);
}

void pool_free(struct pool *pool)
{
    if (!pool)
        return;
    /* Large last, since a job that turns out to be large may move there. */
    struct pool *large = pool->large;
    lane_free(pool);
    if (large)
        lane_free(large);
}

pthread_t thread_start(void *(*run)(void *), void *argument)
{
    pthread_t thread;
    int failure = pthread_create(&thread, NULL, run, argument);
    if (failure)
        g_error("cannot start a thread: %s", g_strerror(failure));
    return thread;
}
