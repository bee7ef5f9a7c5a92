#include "store/store.h"

#include <pthread.h>
#include <unistd.h>

#include "store/database.h"
#include "store/files.h"
#include "store/records.h"

enum { PROBE_BYTES = 64 << 10 }; /* more than an ordinary commit takes */

/* Two connections, so that reading history never holds up a commit. */
struct store {
    int folder_lock; /* -1 for PostgreSQL */

    pthread_mutex_t write_lock; /* guards `writer`; held from store_begin() to the end */
    struct sql *writer;
    pthread_mutex_t read_lock; /* guards `reader` */
    struct sql *reader;

    /* The writing thread's own. */
    bool in_transaction;
    struct log_mark seen; /* the last record known to be committed */
    struct log_mark tail; /* the last record of the transaction */
};

static bool open_parts(struct store *store, const struct store_options *options, struct error *err)
{
    if (!options->url) {
        store->folder_lock = database_lock(options->folder, err);
        if (store->folder_lock < 0)
            return false;
    }
    store->writer = database_open(options, err);
    store->reader = store->writer ? database_open_reader(options, err) : NULL;
    return store->reader != NULL;
}

struct store *store_open(const struct store_options *options, struct error *err)
{
    struct store *store = g_new0(struct store, 1);
    store->folder_lock = -1;
    pthread_mutex_init(&store->write_lock, NULL);
    pthread_mutex_init(&store->read_lock, NULL);
    if (open_parts(store, options, err))
        return store;
    store_close(store);
    return NULL;
}

void store_close(struct store *store)
{
    if (!store)
        return;
    store_rollback(store);
    sql_close(store->reader);
    sql_close(store->writer); /* last, so that SQLite moves its log into the file */
    if (store->folder_lock >= 0)
        close(store->folder_lock);
    pthread_mutex_destroy(&store->read_lock);
    pthread_mutex_destroy(&store->write_lock);
    g_free(store);
}

const char *store_name(const struct store *store)
{
    return store->writer->name;
}

bool store_is_shared(const struct store *store)
{
    return store->writer->driver->watch != NULL;
}

void store_watch(struct store *store, void (*notify)(void *context), void *context)
{
    if (store_is_shared(store))
        store->writer->driver->watch(store->writer, notify, context);
}

/* Call leave_writer() afterwards, even on failure. */
static bool enter_writer(struct store *store, enum sql_access access, struct error *err)
{
    pthread_mutex_lock(&store->write_lock);
    return sql_begin(store->writer, access, err);
}

/* Returns `outcome`. */
static bool leave_writer(struct store *store, bool outcome)
{
    sql_rollback(store->writer);
    pthread_mutex_unlock(&store->write_lock);
    return outcome;
}

static bool find_head(struct store *store, struct error *err)
{
    struct log_mark head;
    if (!records_head(store->writer, store->seen, &head, err))
        return false;
    store->seen = store->tail = head;
    return true;
}

bool store_begin(struct store *store, int64_t *head, struct error *err)
{
    if (!enter_writer(store, SQL_WRITE, err) || !find_head(store, err))
        return leave_writer(store, false);
    store->in_transaction = true;
    *head = store->seen.sequence;
    return true;
}

bool store_append(struct store *store, struct record *record, struct error *err)
{
    record->sequence = store->tail.sequence + 1;
    store->tail = (struct log_mark){record->sequence, record->time_ms};
    bool supersedes = record->form == RECORD_DELETED || record->subject == SUBJECT_BIOME;
    return records_insert(store->writer, record, err) &&
           (!supersedes || records_drop_before(store->writer, record, err));
}

bool store_commit(struct store *store, struct error *err)
{
    bool committed = sql_commit(store->writer, err);
    if (committed)
        store->seen = store->tail;
    store->in_transaction = false;
    return leave_writer(store, committed);
}

void store_rollback(struct store *store)
{
    if (store->in_transaction)
        leave_writer(store, false);
    store->in_transaction = false;
}

static bool read_to_tail(struct store *store, int64_t sequence, struct visitor visitor,
                         int64_t *head, struct error *err)
{
    *head = store->tail.sequence;
    if (*head != sequence && !records_read_since(store->writer, sequence, visitor, err))
        return false;
    if (store->writer->driver->trust)
        store->writer->driver->trust(store->writer);
    return true;
}

bool store_read_since(struct store *store, int64_t sequence, record_visitor *visit, void *context,
                      int64_t *head, struct error *err)
{
    struct visitor visitor = {visit, context};
    if (store->in_transaction)
        return read_to_tail(store, sequence, visitor, head, err);
    return leave_writer(store, enter_writer(store, SQL_READ, err) && find_head(store, err) &&
                                   read_to_tail(store, sequence, visitor, head, err));
}

/* Stores a content that no file uses, in place of any that an earlier probe left. */
static bool write_filler(struct sql *sql, struct error *err)
{
    g_autofree void *filler = g_malloc0(PROBE_BYTES);
    return files_sweep(sql, err) &&
           sql_run(sql, "INSERT INTO isobake_contents (hash, content) VALUES ('probe', $1)",
                   SQL_VALUES(sql_blob(filler, PROBE_BYTES)), err);
}

bool store_probe(struct store *store, struct error *err)
{
    struct sql *sql = store->writer;
    return leave_writer(store, enter_writer(store, SQL_WRITE, err) && write_filler(sql, err) &&
                                   sql_commit(sql, err) && sql_begin(sql, SQL_WRITE, err) &&
                                   files_sweep(sql, err) && sql_commit(sql, err));
}

bool store_fold(struct store *store, const char *zone, int64_t revision, struct bytes *payload,
                struct bundle *files, struct error *err)
{
    return leave_writer(store,
                        enter_writer(store, SQL_WRITE, err) &&
                            records_fold(store->writer, zone, revision, payload, files, err) &&
                            sql_commit(store->writer, err));
}

/* Call leave_reader() afterwards, even on failure. */
static bool enter_reader(struct store *store, struct error *err)
{
    pthread_mutex_lock(&store->read_lock);
    return sql_begin(store->reader, SQL_READ, err);
}

/* Returns `outcome`. */
static bool leave_reader(struct store *store, bool outcome)
{
    sql_rollback(store->reader);
    pthread_mutex_unlock(&store->read_lock);
    return outcome;
}

bool store_read_revision(struct store *store, const char *zone, int64_t revision,
                         record_visitor *visit, void *context, struct error *err)
{
    struct visitor visitor = {visit, context};
    return leave_reader(store,
                        enter_reader(store, err) &&
                            records_read_revision(store->reader, zone, revision, visitor, err));
}

bool store_read_history(struct store *store, const char *zone, int64_t newest, int64_t oldest,
                        record_visitor *visit, void *context, struct error *err)
{
    struct visitor visitor = {visit, context};
    return leave_reader(
        store, enter_reader(store, err) &&
                   records_read_history(store->reader, zone, newest, oldest, visitor, err));
}

bool store_weigh(struct store *store, const char *zone, int64_t revision,
                 struct store_weight *weight, struct error *err)
{
    return leave_reader(store, enter_reader(store, err) &&
                                   records_weigh(store->reader, zone, revision, weight, err));
}
