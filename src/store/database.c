#include "store/database.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "store/postgres.h"
#include "store/schema.h"
#include "store/sqlite.h"

static char *database_path(const char *folder)
{
    return g_build_filename(folder, "isobake.db", NULL);
}

int database_lock(const char *folder, struct error *err)
{
    /* SQLite's own locks would let two daemons write in turn, each unaware of the other. */
    int lock = -1;
    if (g_mkdir_with_parents(folder, 0700) == 0)
        lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) == 0)
        return lock;
    if (errno == EWOULDBLOCK)
        fail(err, ERROR_CONFLICT, "the data folder %s is in use by another isobake", folder);
    else
        fail(err, ERROR_SYSTEM, "cannot use the data folder %s: %s", folder, g_strerror(errno));
    if (lock >= 0)
        close(lock);
    return -1;
}

static struct sql *connect_to(const struct store_options *options, enum sqlite_mode mode,
                              struct error *err)
{
    if (options->url)
        return postgres_open(options->url, err);
    g_autofree char *path = database_path(options->folder);
    return sqlite_open(path, mode, err);
}

/* `sql` may be NULL, if the error is set already. */
static struct sql *refuse(struct sql *sql, struct error *err)
{
    if (sql)
        fail_in(err, "%s", sql->name);
    sql_close(sql);
    return NULL;
}

struct sql *database_open(const struct store_options *options, struct error *err)
{
    struct sql *sql = connect_to(options, SQLITE_MODE_LIVE, err);
    bool usable = sql && (options->url || sqlite_check(sql, err)) && schema_migrate(sql, err);
    return usable ? sql : refuse(sql, err);
}

struct sql *database_open_reader(const struct store_options *options, struct error *err)
{
    struct sql *sql = connect_to(options, SQLITE_MODE_READ, err);
    return sql && schema_require(sql, err) ? sql : refuse(sql, err);
}

struct sql *database_open_file(const char *path, struct error *err)
{
    struct sql *sql = sqlite_open(path, SQLITE_MODE_READ, err);
    return sql && schema_require(sql, err) && sqlite_check(sql, err) ? sql : refuse(sql, err);
}
