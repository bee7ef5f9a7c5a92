#include "store/backup.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "store/database.h"
#include "store/records.h"
#include "store/schema.h"
#include "store/sqlite.h"

struct copy {
    struct sql *from, *into;
    struct sql *at_fault;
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
    return records_head(sql, (struct log_mark){0, 0}, &head, err) &&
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

static bool copy_steps(struct copy *copy, struct backup_totals *totals, struct error *err)
{
    copy->at_fault = copy->into;
    if (!sql_begin(copy->into, SQL_WRITE, err) || !require_empty(copy->into, err))
        return false;
    copy->at_fault = copy->from;
    if (!sql_begin(copy->from, SQL_READ, err) ||
        !records_read_all(copy->from, (struct visitor){copy_record, copy}, err))
        return false;
    copy->at_fault = copy->into;
    return count(copy->into, totals, err) && sql_commit(copy->into, err);
}

/* Record by record, so that each is checked on its way. */
static bool copy_log(struct sql *from, struct sql *into, struct backup_totals *totals,
                     struct error *err)
{
    struct copy copy = {from, into, NULL};
    bool copied = copy_steps(&copy, totals, err) || fail_in(err, "%s", copy.at_fault->name);
    sql_rollback(from);
    sql_rollback(into);
    return copied;
}

static bool fail_to_write(const char *path, struct error *err)
{
    return fail(err, ERROR_SYSTEM, "cannot write %s: %s", path, g_strerror(errno));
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

static bool move_into_place(const char *draft, const char *path, struct error *err)
{
    g_autofree char *folder = g_path_get_dirname(path);
    int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0)
        return fail_to_write(path, err);
    bool moved = (rename(draft, path) == 0 && fsync(descriptor) == 0) || fail_to_write(path, err);
    close(descriptor);
    return moved;
}

static bool write_file(struct sql *from, const char *path, struct backup_totals *totals,
                       struct error *err)
{
    g_autofree char *draft = g_strconcat(path, ".partial-XXXXXX", NULL);
    int descriptor = g_mkstemp(draft);
    if (descriptor < 0)
        return fail_to_write(path, err);
    close(descriptor);

    struct sql *into = sqlite_open(draft, SQLITE_MODE_BACKUP, err);
    bool copied = into && (schema_migrate(into, err) || fail_in(err, "%s", draft)) &&
                  copy_log(from, into, totals, err);
    sql_close(into);
    if (copied && move_into_place(draft, path, err))
        return true;
    unlink(draft);
    return false;
}

bool backup_write(const struct store_options *from, const char *path, struct backup_totals *totals,
                  struct error *err)
{
    struct sql *source = database_open_reader(from, err);
    bool written = source && check_destination(path, err) && write_file(source, path, totals, err);
    sql_close(source);
    return written;
}

static bool restore_from(struct sql *source, const struct store_options *into,
                         struct backup_totals *totals, struct error *err)
{
    int lock = into->url ? -1 : database_lock(into->folder, err);
    if (!into->url && lock < 0)
        return false;
    struct sql *target = database_open(into, err);
    bool restored = target && copy_log(source, target, totals, err);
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
