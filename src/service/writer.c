#include "service/writer.h"

#include <semaphore.h>

#include "base/clock.h"
#include "base/log.h"
#include "service/group.h"
#include "service/replay.h"

enum { MAX_QUEUED = 4096, MAX_GROUP = 128 };

#define POLL_INTERVAL NS_PER_SECOND /* against missed notices, and to see the store come back */

struct writer {
    struct service *service;
    pthread_t thread;
    int64_t sequence; /* of the last record published; the thread's own */

    pthread_mutex_t lock; /* guards all below */
    pthread_cond_t wake, caught_up;
    GQueue writes;
    uint64_t reads_asked, reads_done; /* of the log */
    bool closing;
};

/* `err` is NULL if the store has just worked. */
static void note_health(struct writer *writer, const struct error *err)
{
    struct service_counters *counters = &writer->service->counters;
    bool was_up = atomic_exchange(&counters->store_up, !err);
    if (err)
        atomic_fetch_add(&counters->store_errors, 1);
    if (err && was_up)
        log_line(LOG_LEVEL_ERROR, "writes are refused until the store recovers: %s", err->message);
    else if (!err && !was_up)
        log_line(LOG_LEVEL_INFO, "the store takes writes again");
}

/* With the store locked and caught up. Lowers `*count` to the writes that fit in one group. */
static bool commit(struct writer *writer, struct write **writes, size_t *count, struct error *err)
{
    struct service *service = writer->service;
    struct group *group = group_new(service);
    size_t added = 0;
    while (added < *count && group_has_room(group, writes[added]))
        group_add(group, writes[added++]);
    *count = added;

    bool committed = true;
    if (!group_is_empty(group)) {
        int64_t started = clock_now_ns();
        int64_t sequence = writer->sequence;
        committed = group_append(group, &sequence, err) && store_commit(service->store, err);
        if (committed) {
            writer->sequence = sequence;
            histogram_observe(&service->counters.commit_time, clock_now_ns() - started);
            atomic_fetch_add(&service->counters.commits, 1);
            note_health(writer, NULL);
        }
    }
    if (committed)
        group_publish(group);
    group_free(group);
    return committed;
}

/* Finishes the first of the writes and as many more as share its fate, and returns their number. */
static size_t write_group(struct writer *writer, struct write **writes, size_t count)
{
    struct service *service = writer->service;
    struct error err;
    int64_t head;
    bool written = store_begin(service->store, &head, &err) &&
                   (head == writer->sequence || replay_news(service, &writer->sequence, &err)) &&
                   commit(writer, writes, &count, &err);
    store_rollback(service->store);
    if (!written)
        note_health(writer, &err);
    for (size_t i = 0; i < count; i++) {
        /* Even a refusal may rest on an earlier write of the group. */
        if (!written)
            writes[i]->err = err;
        writes[i]->done(writes[i]);
    }
    return count;
}

/* Reads the log to its end, and tries a store that has failed. */
static void poll_store(struct writer *writer)
{
    struct service *service = writer->service;
    bool up = service->counters.store_up;
    struct error err;
    bool works =
        replay_news(service, &writer->sequence, &err) && (up || store_probe(service->store, &err));
    note_health(writer, works ? NULL : &err);
}

static bool needs_polling(const struct service *service)
{
    return store_is_shared(service->store) || !service->counters.store_up;
}

static void *run(void *argument)
{
    struct writer *writer = argument;
    pthread_setname_np(pthread_self(), "writer");
    pthread_mutex_lock(&writer->lock);
    while (!writer->closing || writer->writes.length > 0) {
        bool idle = writer->writes.length == 0 && writer->reads_done == writer->reads_asked;
        if (idle && clock_wait(&writer->wake, &writer->lock, clock_now_ns() + POLL_INTERVAL))
            continue;
        struct write *writes[MAX_GROUP];
        size_t count = 0;
        while (count < MAX_GROUP && writer->writes.length > 0)
            writes[count++] = g_queue_pop_head(&writer->writes);
        uint64_t asked = writer->reads_asked;
        pthread_mutex_unlock(&writer->lock);

        /* Either one reads the log to its end. */
        for (size_t done = 0; done < count;)
            done += write_group(writer, writes + done, count - done);
        if (count == 0 && needs_polling(writer->service))
            poll_store(writer);

        pthread_mutex_lock(&writer->lock);
        writer->reads_done = asked;
        pthread_cond_broadcast(&writer->caught_up);
    }
    pthread_mutex_unlock(&writer->lock);
    return NULL;
}

/* With the lock held. */
static uint64_t ask_for_read(struct writer *writer)
{
    pthread_cond_signal(&writer->wake);
    return ++writer->reads_asked;
}

static void on_notice(void *context)
{
    struct writer *writer = context;
    pthread_mutex_lock(&writer->lock);
    ask_for_read(writer);
    pthread_mutex_unlock(&writer->lock);
}

struct writer *writer_start(struct service *service, int64_t sequence)
{
    struct writer *writer = g_new0(struct writer, 1);
    writer->service = service;
    writer->sequence = sequence;
    pthread_mutex_init(&writer->lock, NULL);
    clock_condition_init(&writer->wake);
    clock_condition_init(&writer->caught_up);
    writer->thread = thread_start(run, writer);
    store_watch(service->store, on_notice, writer);
    return writer;
}

void writer_stop(struct writer *writer)
{
    if (!writer)
        return;
    store_watch(writer->service->store, NULL, NULL);
    pthread_mutex_lock(&writer->lock);
    writer->closing = true;
    pthread_cond_signal(&writer->wake);
    pthread_mutex_unlock(&writer->lock);
    pthread_join(writer->thread, NULL);
    pthread_cond_destroy(&writer->caught_up);
    pthread_cond_destroy(&writer->wake);
    pthread_mutex_destroy(&writer->lock);
    g_free(writer);
}

bool writer_submit(struct writer *writer, struct write *write, struct error *err)
{
    pthread_mutex_lock(&writer->lock);
    bool has_room = writer->writes.length < MAX_QUEUED;
    if (has_room) {
        g_queue_push_tail(&writer->writes, write);
        pthread_cond_signal(&writer->wake);
    }
    pthread_mutex_unlock(&writer->lock);
    return has_room ||
           fail(err, ERROR_BUSY, "the write queue is full, at its limit of %d; try again shortly",
                MAX_QUEUED);
}

static void post(struct write *write)
{
    sem_post(write->context);
}

bool writer_perform(struct writer *writer, struct write *write, struct error *err)
{
    sem_t finished;
    sem_init(&finished, 0, 0);
    write->done = post;
    write->context = &finished;
    if (writer_submit(writer, write, &write->err))
        while (sem_wait(&finished) != 0)
            continue; /* interrupted */
    write->context = NULL;
    sem_destroy(&finished);
    *err = write->err;
    return err->kind == ERROR_NONE;
}

void writer_catch_up(struct writer *writer, int64_t deadline_ns)
{
    if (!store_is_shared(writer->service->store) || !writer->service->counters.store_up)
        return;
    pthread_mutex_lock(&writer->lock);
    uint64_t ticket = ask_for_read(writer);
    while (writer->reads_done < ticket &&
           clock_wait(&writer->caught_up, &writer->lock, deadline_ns))
        continue;
    pthread_mutex_unlock(&writer->lock);
}
