#include "store/database.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

#include "store/postgres.h"
#include "store/reserve.h"
#include "store/schema.h"
#include "store/sqlite.h"

#define DATABASE_FILE "isobake.db"

static const char *const store_files[] = {DATABASE_FILE, DATABASE_FILE "-wal", DATABASE_FILE "-shm",
                                          RESERVE_FILE};

static char *database_path(const char *folder)
{
    return g_build_filename(folder, DATABASE_FILE, NULL);
}

/* SQLite would open it for reading without a word, and fail at the first edit. */
static bool check_writable(const char *folder, int descriptor, struct error *err)
{
    if (faccessat(descriptor, ".", W_OK, AT_EACCESS) != 0)
        return fail(err, ERROR_SYSTEM, "cannot write to the data folder %s: %s", folder,
                    g_strerror(errno));
    for (size_t i = 0; i < G_N_ELEMENTS(store_files); i++)
        if (faccessat(descriptor, store_files[i], W_OK, AT_EACCESS) != 0 && errno != ENOENT)
            return fail(err, ERROR_SYSTEM, "cannot write to %s in the data folder %s: %s",
                        store_files[i], folder, g_strerror(errno));
    return true;
}

int database_lock(const char *folder, struct error *err)
{
    /* SQLite's own locks would let two daemons write in turn, each unaware of the other. */
    int lock = -1;
    if (g_mkdir_with_parents(folder, 0700) == 0)
        lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) == 0) {
        if (check_writable(folder, lock, err))
            return lock;
    } else if (errno == EWOULDBLOCK) {
        fail(err, ERROR_CONFLICT, "the data folder %s is in use by another isobake", folder);
    } else {
        fail(err, ERROR_SYSTEM, "cannot use the data folder %s: %s", folder, g_strerror(errno));
    }
    if (lock >= 0)
        close(lock);
    return -1;
}

bool database_check_not_lost(const char *folder, struct error *err)
{
    g_autofree char *path = database_path(folder);
    if (sqlite_has_content(path))
        return true;
    for (size_t i = 0; i < G_N_ELEMENTS(store_files); i++) {
        g_autofree char *trace = g_build_filename(folder, store_files[i], NULL);
        if (g_file_test(trace, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK))
            return fail(err, ERROR_SYSTEM,
                        "%s %s, so the store is lost or damaged; restore a backup, or remove the "
                        "folder's isobake.* files to start with no zones",
                        path,
                        g_file_test(path, G_FILE_TEST_EXISTS)
                            ? "is empty (0 bytes), as a failed copy leaves it"
                            : "is missing from the files that were beside it");
    }
    return true;
}

static bool fail_to_write(const char *path, struct error *err)
{
    return fail(err, ERROR_SYSTEM, "cannot write %s: %s", path, g_strerror(errno));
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

bool database_create_file(const char *path, database_filler *fill, void *context, struct error *err)
{
    g_autofree char *draft = g_strconcat(path, ".partial-XXXXXX", NULL);
    int descriptor = g_mkstemp(draft);
    if (descriptor < 0)
        return fail_to_write(path, err);
    close(descriptor);

    struct sql *sql = sqlite_open(draft, SQLITE_MODE_NEW, err);
    bool filled = sql && (schema_migrate(sql, err) || fail_in(err, "%s", draft)) &&
                  (!fill || fill(context, sql, err));
    sql_close(sql);
    if (filled && move_into_place(draft, path, err))
        return true;
    unlink(draft);
    return false;
}

/* A store appears whole, so an empty file is never one that a crash left half made. */
static bool create_if_absent(const char *folder, struct error *err)
{
    g_autofree char *path = database_path(folder);
    g_autofree char *log = g_strconcat(path, "-wal", NULL);
    return sqlite_has_content(path) || sqlite_has_content(log) ||
           database_create_file(path, NULL, NULL, err);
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
    if (!options->url && !create_if_absent(options->folder, err))
        return NULL;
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
