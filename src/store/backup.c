#include "store/backup.h"

#include <sys/stat.h>
#include <unistd.h>

#include "store/database.h"
#include "store/salvage.h"

struct copy {
    struct sql *from, *into;
    struct sql *at_fault;
    GString *losses; /* NULL if damage ends the copy */
    struct backup_totals *totals;
};

static bool copy_record(void *context, const struct record *record, struct error *err)
{
    struct copy *copy = context;
    if (records_insert(copy->into, record, err))
        return true;
    copy->at_fault = copy->into;
    return false;
}

static bool require_empty(struct sql *sql, struct error *err)
{
    struct log_mark head;
    enum mark_fate fate;
    return records_head(sql, (struct log_mark){0, 0}, &head, &fate, err) &&
           (head.sequence == 0 ||
            fail(err, ERROR_EXISTS, "it is not empty; restore into a new folder or database"));
}

static bool count(struct sql *sql, struct backup_totals *totals, struct error *err)
{
    /* A deleted zone leaves one record, its last. */
    const char *living = "SELECT count(DISTINCT name) FROM isobake_records "
                         "WHERE subject = $1 AND form <> $2";
    struct sql_value deleted = sql_number(RECORD_DELETED);
    return sql_query_number(sql, living, SQL_VALUES(sql_number(SUBJECT_ZONE), deleted),
                            &totals->zones, err) &&
           sql_query_number(sql, living, SQL_VALUES(sql_number(SUBJECT_BIOME), deleted),
                            &totals->biomes, err) &&
           sql_query_number(sql, "SELECT count(*) FROM isobake_records", NULL, &totals->revisions,
                            err);
}

static bool read_log(struct copy *copy, struct error *err)
{
    struct visitor visitor = {copy_record, copy};
    return copy->losses ? salvage_read(copy->from, visitor, copy->losses, err)
                        : records_read_all(copy->from, visitor, err);
}

static bool copy_steps(struct copy *copy, struct error *err)
{
    copy->at_fault = copy->into;
    if (!sql_begin(copy->into, SQL_WRITE, err) || !require_empty(copy->into, err))
        return false;
    copy->at_fault = copy->from;
    if (!sql_begin(copy->from, SQL_READ, err) || !read_log(copy, err))
        return false;
    copy->at_fault = copy->into;
    return count(copy->into, copy->totals, err) && sql_commit(copy->into, err);
}

/* Record by record, so that each is checked on its way. */
static bool copy_log(void *context, struct sql *into, struct error *err)
{
    struct copy *copy = context;
    copy->into = into;
    bool copied = copy_steps(copy, err) || fail_in(err, "%s", copy->at_fault->name);
    sql_rollback(copy->from);
    sql_rollback(into);
    return copied;
}

static bool check_destination(const char *path, struct error *err)
{
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return fail(err, ERROR_INVALID, "%s is not a regular file", path);
    /* A store has a log beside it, and a backup has none. */
    g_autofree char *log = g_strconcat(path, "-wal", NULL);
    return access(log, F_OK) != 0 ||
           fail(err, ERROR_CONFLICT, "%s is a store in use; choose another file", path);
}

bool backup_write(const struct store_options *from, const char *path, GString *losses,
                  struct backup_totals *totals, struct error *err)
{
    struct copy copy = {database_open_reader(from, err), .losses = losses, .totals = totals};
    bool written = copy.from && check_destination(path, err) &&
                   database_create_file(path, copy_log, &copy, err);
    sql_close(copy.from);
    return written;
}

static bool restore_from(struct sql *source, const struct store_options *into,
                         struct backup_totals *totals, struct error *err)
{
    int lock = into->url ? -1 : database_lock(into->folder, err);
    if (!into->url && lock < 0)
        return false;
    struct sql *target = database_open(into, err);
    bool restored = target && copy_log(&(struct copy){source, .totals = totals}, target, err);
    sql_close(target);
    if (lock >= 0)
        close(lock);
    return restored;
}

bool backup_restore(const char *path, const struct store_options *into,
                    struct backup_totals *totals, struct error *err)
{
    struct sql *source = database_open_file(path, err);
    bool restored = source && restore_from(source, into, totals, err);
    sql_close(source);
    return restored;
}
