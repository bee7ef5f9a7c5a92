#include "service/lines.h"

#include <string.h>

#include "base/clock.h"
#include "service/parts.h"
#include "service/replay.h"

enum {
    MAX_QUEUED = 4096,
    MAX_JOINED = 128,     /* edits in one proposal */
    LARGE_WORK = 1 << 17, /* cells; some milliseconds */
    SMALL_THREADS = 4,
    LARGE_THREADS = 2,
};

struct line {
    struct lines *lines;
    char *key;
    GQueue records;              /* the first stays until it is published */
    GQueue writes;               /* not yet in a proposal */
    struct proposal *proposal;   /* NULL unless it has one */
    bool is_prepared;            /* so the proposal is with the writer */
    bool is_working;             /* a job of it is in the pool */
    bool has_failed, is_resting; /* its first record did; it waits to be tried again */
};

struct lines {
    struct service *service;
    struct pool *preparers;
    void (*ready)(void *context, struct proposal *proposal);
    void *context;

    pthread_mutex_t lock; /* guards all below, and the lines */
    pthread_cond_t progress;
    GHashTable *lines; /* by key; only those that have work */
    size_t writes, records;
    int failed_lines;
    struct error failure;
    bool closing;
};

static void free_line(void *data)
{
    struct line *line = data;
    g_queue_clear_full(&line->records, record_free);
    g_free(line->key);
    g_free(line);
}

struct lines *lines_new(struct service *service,
                        void (*ready)(void *context, struct proposal *proposal), void *context)
{
    struct lines *lines = g_new0(struct lines, 1);
    lines->service = service;
    lines->ready = ready;
    lines->context = context;
    pthread_mutex_init(&lines->lock, NULL);
    clock_condition_init(&lines->progress);
    lines->lines = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_line);
    lines->preparers =
        pool_new(&(struct pool_options){"preparer", SMALL_THREADS, SIZE_MAX,
                                        .large_threads = LARGE_THREADS, .large_cost = LARGE_WORK});
    return lines;
}

void lines_drain(struct lines *lines)
{
    pthread_mutex_lock(&lines->lock);
    while (lines->writes > 0)
        pthread_cond_wait(&lines->progress, &lines->lock);
    pthread_mutex_unlock(&lines->lock);
}

void lines_free(struct lines *lines)
{
    pthread_mutex_lock(&lines->lock);
    lines->closing = true;
    pthread_mutex_unlock(&lines->lock);
    pool_free(lines->preparers);
    g_hash_table_destroy(lines->lines);
    pthread_cond_destroy(&lines->progress);
    pthread_mutex_destroy(&lines->lock);
    g_free(lines);
}

/* All biomes share a line, under a name that no zone can have. */
static const char *key_of(const struct write *write)
{
    return write_is_of_biomes(write) ? "" : write_target(write);
}

static struct line *line_for(struct lines *lines, const char *key)
{
    struct line *line = g_hash_table_lookup(lines->lines, key);
    if (!line) {
        line = g_new0(struct line, 1);
        line->lines = lines;
        line->key = g_strdup(key);
        g_hash_table_insert(lines->lines, line->key, line);
    }
    return line;
}

static size_t cost_of_record(const struct line *line, const struct record *record)
{
    bool is_whole = record->form == RECORD_STATE || strcmp(record->action, "biome") == 0;
    const struct zone *zone =
        is_whole ? zones_acquire(line->lines->service->zones, line->key) : NULL;
    size_t cost = (size_t)record->changed + cells_of(zone);
    zone_release(zone);
    return cost;
}

static bool repeats_a_key(const struct proposal *proposal, const struct write *write)
{
    for (guint i = 0; write->key && i < proposal->writes->len; i++)
        if (g_strcmp0(((struct write *)proposal->writes->pdata[i])->key, write->key) == 0)
            return true;
    return false;
}

/* Small edits that have queued up share a proposal, and so a commit. */
static void join_edits(struct line *line)
{
    struct proposal *proposal = line->proposal;
    const struct write *first = proposal_first(proposal);
    size_t cost = first->cost;
    while (first->kind == WRITE_EDIT && proposal->losses == 0 &&
           proposal->writes->len < MAX_JOINED) {
        const struct write *next = g_queue_peek_head(&line->writes);
        if (!next || next->kind != WRITE_EDIT || repeats_a_key(proposal, next) ||
            (cost += next->cost) >= LARGE_WORK)
            return;
        g_ptr_array_add(proposal->writes, g_queue_pop_head(&line->writes));
    }
}

static pool_job follow, prepare;

/* With the lock held: starts the line's next job, or frees it if it has none. */
static void move_on(struct line *line)
{
    struct lines *lines = line->lines;
    if (line->is_working || lines->closing)
        return;
    if (!line->proposal && line->writes.length > 0) {
        line->proposal = proposal_new(lines->service);
        g_ptr_array_add(line->proposal->writes, g_queue_pop_head(&line->writes));
    }
    if (line->records.length > 0 && !line->is_resting) {
        size_t cost = cost_of_record(line, g_queue_peek_head(&line->records));
        line->is_working = pool_submit(pool_for(lines->preparers, cost), follow, line);
    } else if (line->proposal && !line->is_prepared) {
        size_t cost = proposal_first(line->proposal)->cost;
        line->is_working = pool_submit(pool_for(lines->preparers, cost), prepare, line);
    } else if (!line->proposal && line->records.length == 0) {
        g_hash_table_remove(lines->lines, line->key);
    }
}

static void prepare(void *argument, void *scratch)
{
    (void)scratch;
    struct line *line = argument;
    struct lines *lines = line->lines;
    pthread_mutex_lock(&lines->lock);
    struct proposal *proposal = line->proposal;
    join_edits(line);
    pthread_mutex_unlock(&lines->lock);

    proposal_prepare(proposal);

    pthread_mutex_lock(&lines->lock);
    line->is_working = false;
    line->is_prepared = true;
    move_on(line);
    pthread_mutex_unlock(&lines->lock);
    lines->ready(lines->context, proposal);
}

static void drop_first_record(struct line *line)
{
    record_free(g_queue_pop_head(&line->records));
    line->lines->records--;
    line->lines->failed_lines -= line->has_failed;
    line->has_failed = line->is_resting = false;
    pthread_cond_broadcast(&line->lines->progress);
}

/* Whether a later record has the whole zone, or deletes it. */
static bool first_record_is_moot(const struct line *line)
{
    for (const GList *link = line->records.head->next; link; link = link->next)
        if (((const struct record *)link->data)->form != RECORD_DELTA)
            return true;
    return false;
}

static void follow(void *argument, void *scratch)
{
    (void)scratch;
    struct line *line = argument;
    struct lines *lines = line->lines;
    pthread_mutex_lock(&lines->lock);
    const struct record *record = g_queue_peek_head(&line->records);
    pthread_mutex_unlock(&lines->lock);

    struct error err;
    bool published = replay_news(lines->service, record, &err);

    pthread_mutex_lock(&lines->lock);
    if (published || first_record_is_moot(line)) {
        drop_first_record(line);
    } else {
        lines->failed_lines += !line->has_failed;
        lines->failure = err;
        line->has_failed = line->is_resting = true;
    }
    line->is_working = false;
    move_on(line);
    pthread_mutex_unlock(&lines->lock);
}

bool lines_add_write(struct lines *lines, struct write *write, struct error *err)
{
    pthread_mutex_lock(&lines->lock);
    bool has_room = lines->writes < MAX_QUEUED;
    if (has_room) {
        struct line *line = line_for(lines, key_of(write));
        g_queue_push_tail(&line->writes, write);
        lines->writes++;
        move_on(line);
    }
    pthread_mutex_unlock(&lines->lock);
    return has_room ||
           fail(err, ERROR_BUSY, "the write queue is full, at its limit of %d; try again shortly",
                MAX_QUEUED);
}

/* With the lock held. */
static struct line *take_back_from_writer(struct lines *lines, const struct proposal *proposal)
{
    struct line *line = line_for(lines, key_of(proposal_first(proposal)));
    g_assert(line->proposal == proposal && line->is_prepared);
    line->is_prepared = false;
    return line;
}

void lines_retry(struct lines *lines, struct proposal *proposal)
{
    pthread_mutex_lock(&lines->lock);
    move_on(take_back_from_writer(lines, proposal));
    pthread_mutex_unlock(&lines->lock);
}

static void finish(void *argument, void *scratch)
{
    (void)scratch;
    proposal_finish(argument);
}

void lines_finish(struct lines *lines, struct proposal *proposal)
{
    pthread_mutex_lock(&lines->lock);
    struct line *line = take_back_from_writer(lines, proposal);
    line->proposal = NULL;
    move_on(line);
    lines->writes -= proposal->writes->len;
    pthread_cond_broadcast(&lines->progress);
    pthread_mutex_unlock(&lines->lock);

    if (proposal_is_quick(proposal))
        proposal_finish(proposal);
    else
        pool_submit(lines->preparers, finish, proposal);
}

void lines_add_record(struct lines *lines, const struct record *record)
{
    pthread_mutex_lock(&lines->lock);
    struct line *line = line_for(lines, record->name);
    const struct record *last = g_queue_peek_tail(&line->records);
    /* A read that broke off is made again from its start. */
    if (!last || last->revision < record->revision) {
        g_queue_push_tail(&line->records, record_copy(record));
        lines->records++;
    }
    move_on(line);
    pthread_mutex_unlock(&lines->lock);
}

/* With the lock held. 0 if none waits. */
static int64_t waiting_revision(struct lines *lines, const char *name, bool last)
{
    const struct line *line = g_hash_table_lookup(lines->lines, name);
    const GList *link = !line ? NULL : last ? line->records.tail : line->records.head;
    return link ? ((const struct record *)link->data)->revision : 0;
}

static bool has_records_up_to(struct lines *lines, const char *name, int64_t revision)
{
    if (!name)
        return lines->records > 0;
    int64_t first = waiting_revision(lines, name, false);
    return first != 0 && first <= revision;
}

bool lines_await_records(struct lines *lines, const char *name, int64_t deadline_ns)
{
    pthread_mutex_lock(&lines->lock);
    int64_t last = name ? waiting_revision(lines, name, true) : 0;
    while (has_records_up_to(lines, name, last) &&
           clock_wait(&lines->progress, &lines->lock, deadline_ns))
        continue;
    bool published = !has_records_up_to(lines, name, last);
    pthread_mutex_unlock(&lines->lock);
    return published;
}

bool lines_check(struct lines *lines, struct error *err)
{
    pthread_mutex_lock(&lines->lock);
    bool is_sound = lines->failed_lines == 0;
    if (!is_sound) {
        *err = lines->failure;
        g_autoptr(GList) all = g_hash_table_get_values(lines->lines);
        for (const GList *link = all; link; link = link->next) {
            ((struct line *)link->data)->is_resting = false;
            move_on(link->data);
        }
    }
    pthread_mutex_unlock(&lines->lock);
    return is_sound;
}
