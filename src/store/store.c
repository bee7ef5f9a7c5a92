#include "store/store.h"

#include <inttypes.h>
#include <pthread.h>
#include <unistd.h>

#include "store/database.h"
#include "store/files.h"
#include "store/records.h"
#include "store/reserve.h"

enum { PROBE_BYTES = 64 << 10 }; /* more than an ordinary commit takes */

/* Two connections, so that reading history never holds up a commit. */
struct store {
    int folder_lock; /* -1 for PostgreSQL */

    pthread_mutex_t write_lock; /* guards these five; held from store_begin() to the end */
    struct sql *writer;
    struct reserve *reserve; /* NULL for PostgreSQL */
    struct log_mark seen;    /* the last record known to be committed */
    unsigned seen_epoch;     /* the writer's reconnections by then */
    int64_t seen_stamp;      /* the writer's stamp by then; 0 after a failure */

    pthread_mutex_t read_lock; /* guards these two */
    struct sql *reader;
    unsigned reader_epoch; /* the writer's reconnections that the reader has followed */

    void (*on_loss)(void);
    atomic_bool has_lost;

    /* The writing thread's own. */
    bool in_transaction;
    GPtrArray *appended; /* copies of the transaction's records */
};

const char *subject_word(enum subject subject)
{
    return subject == SUBJECT_ZONE ? "zone" : "biome";
}

struct record *record_copy(const struct record *record)
{
    struct record *copy = g_memdup2(record, sizeof *record);
    copy->name = g_strdup(record->name);
    copy->action = g_strdup(record->action);
    copy->author = g_strdup(record->author);
    bytes_retain(copy->payload);
    bundle_retain(copy->files);
    return copy;
}

void record_free(void *record)
{
    struct record *copy = record;
    g_free((char *)copy->name);
    g_free((char *)copy->action);
    g_free((char *)copy->author);
    bytes_release(copy->payload);
    bundle_release(copy->files);
    g_free(copy);
}

static bool open_parts(struct store *store, const struct store_options *options, struct error *err)
{
    if (!options->url) {
        store->folder_lock = database_lock(options->folder, err);
        if (store->folder_lock < 0 || !database_check_not_lost(options->folder, err))
            return false;
    }
    store->writer = database_open(options, err);
    store->reader = store->writer ? database_open_reader(options, err) : NULL;
    if (store->reader && !options->url)
        store->reserve = reserve_new(options->folder, store->writer);
    return store->reader != NULL;
}

struct store *store_open(const struct store_options *options, struct error *err)
{
    struct store *store = g_new0(struct store, 1);
    store->folder_lock = -1;
    store->on_loss = options->on_loss;
    store->appended = g_ptr_array_new_with_free_func(record_free);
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
    g_ptr_array_unref(store->appended);
    reserve_free(store->reserve);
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

bool store_has_lost(const struct store *store)
{
    return store->has_lost;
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
    if (outcome)
        reserve_restore(store->reserve); /* not in a database that may be unusable */
    else
        store->seen_stamp = 0;
    pthread_mutex_unlock(&store->write_lock);
    return outcome;
}

static bool find_head(struct store *store, struct error *err)
{
    const struct sql_driver *driver = store->writer->driver;
    int64_t stamp = driver->stamp ? driver->stamp(store->writer) : 0;
    if (stamp != 0 && stamp == store->seen_stamp)
        return true;
    struct log_mark head;
    enum mark_fate fate;
    if (!records_head(store->writer, store->seen, &head, &fate, err))
        return false;
    /* Another server's log may have lost the record, and dropped the one that took its place. */
    unsigned epoch = store->writer->reconnections;
    bool lost = fate == MARK_LOST || (fate == MARK_DROPPED && epoch != store->seen_epoch);
    if (lost && !atomic_exchange(&store->has_lost, true) && store->on_loss)
        store->on_loss();
    if (store->has_lost)
        return fail(err, ERROR_UNAVAILABLE,
                    "the database has lost change %" PRId64 ", as after a restore or a failover",
                    store->seen.sequence);
    store->seen = head;
    store->seen_epoch = epoch;
    store->seen_stamp = stamp;
    return true;
}

/* What a transaction writes. */
struct work {
    bool (*write)(struct store *store, const struct work *work, struct error *err);
    const struct record *fold;
    bool frees; /* more than it takes, so it may keep some of the reserve */
    bool on_loan;
};

/* Ends the transaction. On a full disk, it tries again with the reserve. */
static bool commit_work(struct store *store, struct work work, struct error *err)
{
    struct sql *sql = store->writer;
    if (work.write(store, &work, err) && sql_commit(sql, err)) {
        if (work.frees)
            reserve_note_freed(store->reserve);
        return true;
    }
    sql_rollback(sql);
    if (err->kind != ERROR_FULL || !store->reserve)
        return false;

    work.on_loan = true;
    bool committed = (reserve_lend(store->reserve) || work.frees) &&
                     sql_begin(sql, SQL_WRITE, err) && work.write(store, &work, err) &&
                     (work.frees || reserve_check_growth(store->reserve, err)) &&
                     sql_commit(sql, err);
    sql_rollback(sql);
    reserve_restore(store->reserve);
    if (committed)
        *err = (struct error){0};
    return committed;
}

bool store_begin(struct store *store, int64_t *head, struct error *err)
{
    if (!enter_writer(store, SQL_WRITE, err) || !find_head(store, err))
        return leave_writer(store, false);
    store->in_transaction = true;
    *head = store->seen.sequence;
    return true;
}

void store_append(struct store *store, struct record *record)
{
    g_assert(store->in_transaction);
    record->sequence = store->seen.sequence + store->appended->len + 1;
    g_ptr_array_add(store->appended, record_copy(record));
}

static bool write_appended(struct store *store, const struct work *work, struct error *err)
{
    for (guint i = 0; i < store->appended->len; i++) {
        const struct record *record = store->appended->pdata[i];
        /* A long history would not go through the reserve at once: reserve_restore() drops it. */
        bool drops =
            record->form == RECORD_DELETED ? !work->on_loan : record->subject == SUBJECT_BIOME;
        if (!records_insert(store->writer, record, err) ||
            (drops && !records_drop_before(store->writer, record, err)))
            return false;
    }
    return true;
}

static bool end_transaction(struct store *store, bool outcome)
{
    g_ptr_array_set_size(store->appended, 0);
    store->in_transaction = false;
    return leave_writer(store, outcome);
}

bool store_commit(struct store *store, struct error *err)
{
    struct work work = {write_appended, .frees = true};
    struct log_mark last = store->seen;
    for (guint i = 0; i < store->appended->len; i++) {
        const struct record *record = store->appended->pdata[i];
        work.frees &= record->form == RECORD_DELETED;
        last = (struct log_mark){record->sequence, record->time_ms};
    }
    bool committed = commit_work(store, work, err);
    if (committed)
        store->seen = last;
    return end_transaction(store, committed);
}

void store_rollback(struct store *store)
{
    if (store->in_transaction)
        end_transaction(store, false);
}

static bool read_to_head(struct store *store, int64_t sequence, struct visitor visitor,
                         int64_t *head, struct error *err)
{
    *head = store->seen.sequence;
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
        return read_to_head(store, sequence, visitor, head, err);
    return leave_writer(store, enter_writer(store, SQL_READ, err) && find_head(store, err) &&
                                   read_to_head(store, sequence, visitor, head, err));
}

/* Stores a content that no file uses, in place of any that an earlier probe left. */
static bool write_filler(struct sql *sql, struct error *err)
{
    g_autofree void *filler = g_malloc0(PROBE_BYTES);
    return files_sweep(sql, err) &&
           sql_run(sql, "INSERT INTO isobake_contents (hash, content) VALUES ('probe', $1)",
                   SQL_VALUES(sql_blob(filler, PROBE_BYTES)), err);
}

/* It borrows nothing: lent out each second, the reserve would go to whatever filled the disk. */
bool store_probe(struct store *store, struct error *err)
{
    struct sql *sql = store->writer;
    return leave_writer(store, enter_writer(store, SQL_WRITE, err) && write_filler(sql, err) &&
                                   sql_commit(sql, err) && sql_begin(sql, SQL_WRITE, err) &&
                                   files_sweep(sql, err) && sql_commit(sql, err));
}

static bool write_fold(struct store *store, const struct work *work, struct error *err)
{
    const struct record *state = work->fold;
    return records_fold(store->writer, state->name, state->revision, state->payload, state->files,
                        err);
}

bool store_fold(struct store *store, const char *zone, int64_t revision, struct bytes *payload,
                struct bundle *files, struct error *err)
{
    struct record state = {.name = zone, .revision = revision, .payload = payload, .files = files};
    struct work work = {write_fold, &state, .frees = true};
    /* The state may have been rebuilt from records that a failover has since lost. */
    return leave_writer(store, enter_writer(store, SQL_WRITE, err) && find_head(store, err) &&
                                   commit_work(store, work, err));
}

/* Call leave_reader() afterwards, even on failure. */
static bool enter_reader(struct store *store, struct error *err)
{
    pthread_mutex_lock(&store->read_lock);
    /* A server that the writer has left may still answer, with the past. */
    unsigned epoch = store->writer->reconnections;
    if (epoch != store->reader_epoch)
        store->reader->driver->hang_up(store->reader);
    store->reader_epoch = epoch;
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

bool store_read_deltas(struct store *store, const char *zone, int64_t after, int64_t through,
                       record_visitor *visit, void *context, struct error *err)
{
    struct visitor visitor = {visit, context};
    return leave_reader(store,
                        enter_reader(store, err) &&
                            records_read_deltas(store->reader, zone, after, through, visitor, err));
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
