#include "store/reserve.h"

#include <fcntl.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "store/sqlite.h"

enum { MAX_BYTES = 8 << 20, DISK_SHARE = 8, STEP_BYTES = 64 << 10, NEARLY_FULL_BYTES = 64 << 20 };

struct reserve {
    struct sql *sql;
    char *folder, *path;
    int64_t size, held;
    int64_t ceiling; /* of the database's size, during a loan */
};

/* Zeros if the system does not say. */
static struct statvfs disk_of(const struct reserve *reserve)
{
    struct statvfs disk;
    return statvfs(reserve->folder, &disk) == 0 ? disk : (struct statvfs){0};
}

static int64_t free_bytes(const struct reserve *reserve)
{
    struct statvfs disk = disk_of(reserve);
    return (int64_t)(disk.f_bavail * disk.f_frsize);
}

struct reserve *reserve_new(const char *folder, struct sql *sql)
{
    struct reserve *reserve = g_new0(struct reserve, 1);
    reserve->sql = sql;
    reserve->folder = g_strdup(folder);
    reserve->path = g_build_filename(folder, RESERVE_FILE, NULL);
    struct statvfs disk = disk_of(reserve);
    reserve->size =
        CLAMP((int64_t)(disk.f_blocks * disk.f_frsize / DISK_SHARE), STEP_BYTES, MAX_BYTES);
    return reserve;
}

void reserve_free(struct reserve *reserve)
{
    if (!reserve)
        return;
    g_free(reserve->path);
    g_free(reserve->folder);
    g_free(reserve);
}

/* Commits the statement again and again, through an empty log each time, until it has no effect. */
static void repeat(struct sql *sql, const char *statement)
{
    struct error ignored; /* what is left over waits for the next time */
    for (bool more = true; more && sqlite_empty_log(sql);) {
        g_autoptr(sql_rows) rows =
            sql_begin(sql, SQL_WRITE, &ignored) ? sql_query(sql, statement, NULL, &ignored) : NULL;
        more = rows && (rows->count > 0 || rows->changed > 0) && sql_commit(sql, &ignored);
        sql_rollback(sql);
    }
}

/* Drops what lies under deletions, and gives free pages back to the disk. In slices, as the log
 * takes a copy of each page that they change. "form <> 1" selects the partial index. */
static bool shrink(struct sql *sql)
{
    static const char *const chores[] = {
        "DELETE FROM isobake_records WHERE rowid IN (SELECT buried.rowid "
        "FROM isobake_records grave CROSS JOIN isobake_records buried USING (subject, name) "
        "WHERE grave.form <> 1 AND grave.form = 2 AND buried.revision < grave.revision LIMIT 64)",
        "DELETE FROM isobake_files WHERE rowid IN (SELECT rowid FROM isobake_files "
        "WHERE sequence NOT IN (SELECT sequence FROM isobake_records) LIMIT 64)",
        "DELETE FROM isobake_contents WHERE hash IN (SELECT hash FROM isobake_contents "
        "WHERE hash NOT IN (SELECT hash FROM isobake_files) LIMIT 64)",
        "PRAGMA incremental_vacuum(64)",
    };
    if (!sqlite_empty_log(sql))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(chores); i++)
        repeat(sql, chores[i]);
    return true;
}

bool reserve_lend(struct reserve *reserve)
{
    if (truncate(reserve->path, 0) == 0)
        reserve->held = 0;
    struct error ignored;
    int64_t bytes;
    if (!shrink(reserve->sql) || !sqlite_size(reserve->sql, &bytes, &ignored))
        return false;
    reserve->ceiling = bytes + MAX(0, free_bytes(reserve) - reserve->size);
    return true;
}

bool reserve_check_growth(struct reserve *reserve, struct error *err)
{
    int64_t bytes;
    return sqlite_size(reserve->sql, &bytes, err) &&
           (bytes <= reserve->ceiling || sqlite_fail_full(err));
}

void reserve_note_freed(struct reserve *reserve)
{
    if (reserve && free_bytes(reserve) < NEARLY_FULL_BYTES)
        shrink(reserve->sql);
}

void reserve_restore(struct reserve *reserve)
{
    if (!reserve || reserve->held >= reserve->size)
        return;
    shrink(reserve->sql);
    int file = open(reserve->path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (file < 0)
        return;
    while (reserve->held < reserve->size && posix_fallocate(file, reserve->held, STEP_BYTES) == 0)
        reserve->held += STEP_BYTES;
    close(file);
}
