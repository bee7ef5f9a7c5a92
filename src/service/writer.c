#include "service/writer.h"

#include "base/clock.h"
#include "base/log.h"
#include "base/this_thread.h"
#include "service/lines.h"
#include "service/parts.h"
#include "service/replay.h"

enum {
    MAX_GROUP = 128,
    MAX_GROUP_BYTES = 1 << 20,
    /* A proposal that other daemons have outrun this often is prepared under the store's lock, at
     * any cost: a stream of small writes must not starve it. */
    MAX_LOSSES = 2,
};

#define PATIENCE_NS (2 * NS_PER_SECOND)

#define POLL_INTERVAL NS_PER_SECOND /* against missed notices, and to see the store come back */

struct writer {
    struct service *service;
    struct lines *lines;
    pthread_t thread;
    int64_t sequence; /* of the last record read or committed; for whoever has the turn */

    pthread_mutex_t lock; /* guards all below */
    pthread_cond_t wake, caught_up;
    GQueue proposals;
    uint64_t reads_asked, reads_done; /* of the log */
    bool is_turn_taken;
    pthread_t holder; /* of the turn */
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

static bool take_record(void *context, const struct record *record, struct error *err)
{
    struct writer *writer = context;
    if (record->subject == SUBJECT_BIOME)
        return replay_biome(writer->service, record, err);
    lines_add_record(writer->lines, record);
    return true;
}

static bool read_log(struct writer *writer, struct error *err)
{
    int64_t head;
    if (!store_read_since(writer->service->store, writer->sequence, take_record, writer, &head,
                          err))
        return false;
    writer->sequence = head;
    return true;
}

/* Whether the log holds nothing for its zones that has yet to be published. */
static bool await_records(struct writer *writer, const struct proposal *proposal, int64_t deadline)
{
    if (!store_is_shared(writer->service->store))
        return true;
    if (write_is_of_biomes(proposal_first(proposal)))
        return lines_await_records(writer->lines, NULL, deadline);
    g_autofree const char **names = proposal_zones(proposal);
    for (const char **name = names; *name; name++)
        if (!lines_await_records(writer->lines, *name, deadline))
            return false;
    return true;
}

/* With the store locked and read to its end. False if it must go back to its line. A quick one is
 * prepared again here, as asking for the lock again would take longer, and might lose again. */
static bool make_current(struct writer *writer, struct proposal *proposal)
{
    if (await_records(writer, proposal, 0) && proposal_is_current(proposal))
        return true;
    bool is_starving = proposal->losses++ >= MAX_LOSSES;
    if ((!is_starving && !proposal_is_quick(proposal)) ||
        !await_records(writer, proposal, clock_now_ns() + (is_starving ? PATIENCE_NS : QUICK_NS)))
        return false;
    proposal_prepare(proposal);
    return await_records(writer, proposal, 0) && proposal_is_current(proposal);
}

static bool depends_on_any(const struct proposal *proposal, const GPtrArray *others)
{
    for (guint i = 0; i < others->len; i++)
        if (proposal_depends_on(proposal, others->pdata[i]))
            return true;
    return false;
}

/* Leaves in the group those that can be committed together. */
static void check_group(struct writer *writer, GPtrArray *group)
{
    gsize count;
    g_autofree struct proposal **offered = (struct proposal **)g_ptr_array_steal(group, &count);
    for (gsize i = 0; i < count; i++) {
        if (make_current(writer, offered[i]) && !depends_on_any(offered[i], group)) {
            proposal_check_memory(offered[i], group);
            g_ptr_array_add(group, offered[i]);
        } else {
            lines_retry(writer->lines, offered[i]);
        }
    }
}

static bool commit(struct writer *writer, const GPtrArray *group, struct error *err)
{
    struct service *service = writer->service;
    int64_t started = clock_now_ns();
    int64_t sequence = writer->sequence;
    for (guint i = 0; i < group->len; i++)
        proposal_append(group->pdata[i], &sequence);
    if (sequence == writer->sequence)
        return true;
    if (!store_commit(service->store, err))
        return false;
    writer->sequence = sequence;
    histogram_observe(&service->counters.commit_time, clock_now_ns() - started);
    atomic_fetch_add(&service->counters.commits, 1);
    note_health(writer, NULL);
    return true;
}

static void write_group(struct writer *writer, GPtrArray *group)
{
    struct store *store = writer->service->store;
    struct error err;
    int64_t head;
    bool written = store_begin(store, &head, &err) &&
                   (head == writer->sequence || read_log(writer, &err)) &&
                   lines_check(writer->lines, &err);
    if (written)
        check_group(writer, group);
    written = written && commit(writer, group, &err);
    store_rollback(store);
    if (!written)
        note_health(writer, &err);

    for (guint i = 0; i < group->len; i++) {
        if (written)
            proposal_publish(group->pdata[i]);
        else /* even a refusal may rest on an earlier write of the group */
            proposal_fail(group->pdata[i], &err);
    }
    for (guint i = 0; i < group->len; i++)
        lines_finish(writer->lines, group->pdata[i]);
}

/* A biome bears on zones that its proposal cannot name in advance, and only deletions by themselves
 * go through on a full disk. */
static bool may_share_commit(const struct proposal *first, const struct proposal *next)
{
    const struct write *a = proposal_first(first);
    const struct write *b = proposal_first(next);
    return !write_is_of_biomes(a) && !write_is_of_biomes(b) &&
           (a->kind == WRITE_DELETE) == (b->kind == WRITE_DELETE);
}

/* With the lock held. */
static void take_group(struct writer *writer, GPtrArray *group)
{
    size_t bytes = 0;
    for (const struct proposal *next; (next = g_queue_peek_head(&writer->proposals));) {
        bytes += proposal_bytes(next);
        if (group->len > 0 && (group->len == MAX_GROUP || bytes > MAX_GROUP_BYTES ||
                               !may_share_commit(group->pdata[0], next)))
            return;
        g_ptr_array_add(group, g_queue_pop_head(&writer->proposals));
    }
}

/* Reads the log to its end, and tries a store that has failed. */
static void poll_store(struct writer *writer)
{
    struct service *service = writer->service;
    bool up = service->counters.store_up;
    struct error err;
    bool works = read_log(writer, &err) && lines_check(writer->lines, &err) &&
                 (up || store_probe(service->store, &err));
    note_health(writer, works ? NULL : &err);
}

static bool needs_polling(const struct service *service)
{
    return store_is_shared(service->store) || !service->counters.store_up;
}

/* With the lock held, which it lets go of meanwhile: commits a group, or else polls. Either one
 * reads the log to its end. */
static void take_turn(struct writer *writer)
{
    g_autoptr(GPtrArray) group = g_ptr_array_new();
    take_group(writer, group);
    uint64_t asked = writer->reads_asked;
    writer->is_turn_taken = true;
    writer->holder = pthread_self();
    pthread_mutex_unlock(&writer->lock);

    if (group->len > 0)
        write_group(writer, group);
    else if (needs_polling(writer->service))
        poll_store(writer);

    pthread_mutex_lock(&writer->lock);
    writer->is_turn_taken = false;
    writer->reads_done = asked;
    pthread_cond_broadcast(&writer->caught_up);
}

static bool has_work(const struct writer *writer)
{
    return writer->proposals.length > 0 || writer->reads_done != writer->reads_asked;
}

static void *run(void *argument)
{
    struct writer *writer = argument;
    this_thread_name("writer");
    pthread_mutex_lock(&writer->lock);
    while (!writer->closing) {
        bool is_due = (has_work(writer) && !writer->is_turn_taken) ||
                      !clock_wait(&writer->wake, &writer->lock, clock_now_ns() + POLL_INTERVAL);
        if (is_due && !writer->is_turn_taken)
            take_turn(writer);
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

static void on_prepared(void *context, struct proposal *proposal)
{
    struct writer *writer = context;
    pthread_mutex_lock(&writer->lock);
    g_queue_push_tail(&writer->proposals, proposal);
    /* Waking another thread for a lone edit would make it a tenth slower. */
    if (!writer->is_turn_taken && writer->proposals.length == 1)
        take_turn(writer);
    if (!writer->is_turn_taken && has_work(writer))
        pthread_cond_signal(&writer->wake);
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
    writer->lines = lines_new(service, on_prepared, writer);
    writer->thread = thread_start(run, writer);
    store_watch(service->store, on_notice, writer);
    return writer;
}

void writer_stop(struct writer *writer)
{
    if (!writer)
        return;
    lines_drain(writer->lines);
    store_watch(writer->service->store, NULL, NULL);
    pthread_mutex_lock(&writer->lock);
    writer->closing = true;
    pthread_cond_signal(&writer->wake);
    pthread_mutex_unlock(&writer->lock);
    pthread_join(writer->thread, NULL);
    lines_free(writer->lines);
    pthread_cond_destroy(&writer->caught_up);
    pthread_cond_destroy(&writer->wake);
    pthread_mutex_destroy(&writer->lock);
    g_free(writer);
}

bool writer_submit(struct writer *writer, struct write *write, struct error *err)
{
    return lines_add_write(writer->lines, write, err);
}

bool writer_is_this_thread(struct writer *writer)
{
    pthread_mutex_lock(&writer->lock);
    bool holds = writer->is_turn_taken && pthread_equal(writer->holder, pthread_self());
    pthread_mutex_unlock(&writer->lock);
    return holds;
}

size_t writer_backlog(struct writer *writer)
{
    pthread_mutex_lock(&writer->lock);
    size_t count = writer->proposals.length;
    pthread_mutex_unlock(&writer->lock);
    return count;
}

void writer_catch_up(struct writer *writer, const char *zone, int64_t deadline_ns)
{
    g_assert(this_thread_may_wait());
    if (!store_is_shared(writer->service->store) || !writer->service->counters.store_up)
        return;
    pthread_mutex_lock(&writer->lock);
    uint64_t ticket = ask_for_read(writer);
    while (writer->reads_done < ticket &&
           clock_wait(&writer->caught_up, &writer->lock, deadline_ns))
        continue;
    pthread_mutex_unlock(&writer->lock);
    if (zone)
        lines_await_records(writer->lines, zone, deadline_ns);
}
