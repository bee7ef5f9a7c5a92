#include "store/sqlite.h"

#include <errno.h>
#include <inttypes.h>
#include <sqlite3.h>
#include <string.h>
#include <sys/stat.h>

enum {
    APPLICATION_ID = 0x69736f62, /* "isob", in the file's header */
    BUSY_TIMEOUT_MS = 5000,
    SMALLEST_PAGE = 512,
};

struct sqlite {
    struct sql sql;
    sqlite3 *db;
    GHashTable *statements; /* prepared, by their text */
    bool needs_wal;         /* the switch writes to the file, so it waits for the first write */
    int64_t roomy_pages;    /* the database's size at the last commit, which made room for it */
};

static bool is_out_of_room(int system_error)
{
    return system_error == ENOSPC || system_error == EDQUOT || system_error == EFBIG;
}

bool sqlite_fail_full(struct error *err)
{
    return fail(err, ERROR_FULL, "the store's disk is full; deleting zones makes room");
}

/* Call it right after the failure: a failed commit rolls back before SQLite notes errno. */
static bool fail_sqlite(struct sqlite *self, struct error *err)
{
    int cause = errno;
    int code = sqlite3_errcode(self->db);
    const char *text = sqlite3_errmsg(self->db);
    bool is_io = code == SQLITE_IOERR || code == SQLITE_CANTOPEN;
    if (code == SQLITE_FULL || (is_io && is_out_of_room(cause)))
        return sqlite_fail_full(err);
    if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB)
        return sql_fail_damaged(err, "%s", text);
    if (code == SQLITE_BUSY)
        return fail(err, ERROR_UNAVAILABLE,
                    "another program has held the database's lock for %d ms", BUSY_TIMEOUT_MS);
    return fail(err, code == SQLITE_IOERR ? ERROR_UNAVAILABLE : ERROR_SYSTEM, "SQLite: %s", text);
}

static bool execute(struct sqlite *self, const char *script, struct error *err)
{
    errno = 0;
    return sqlite3_exec(self->db, script, NULL, NULL, NULL) == SQLITE_OK || fail_sqlite(self, err);
}

/* To SQLite "$2" is a name, and "?2" a position. */
static sqlite3_stmt *prepare(struct sqlite *self, const char *text)
{
    sqlite3_stmt *statement = g_hash_table_lookup(self->statements, text);
    if (statement)
        return statement;
    g_autofree char *own = g_strdelimit(g_strdup(text), "$", '?');
    if (sqlite3_prepare_v2(self->db, own, -1, &statement, NULL) == SQLITE_OK)
        g_hash_table_insert(self->statements, g_strdup(text), statement);
    return statement;
}

static int bind_value(sqlite3_stmt *statement, int index, struct sql_value value)
{
    if (value.type == SQL_NUMBER)
        return sqlite3_bind_int64(statement, index, value.number);
    if (value.type == SQL_TEXT)
        return sqlite3_bind_text(statement, index, value.data, (int)value.size, SQLITE_STATIC);
    return sqlite3_bind_blob64(statement, index, value.data, value.size, SQLITE_STATIC);
}

static int bind_values(sqlite3_stmt *statement, const struct sql_value *values)
{
    int status = SQLITE_OK;
    for (int i = 0; status == SQLITE_OK && i < sqlite3_bind_parameter_count(statement); i++)
        status = bind_value(statement, i + 1, values[i]);
    return status;
}

static void add_row(sqlite3_stmt *statement, sql_rows *rows)
{
    rows->count++;
    rows->width = (size_t)sqlite3_column_count(statement);
    for (int i = 0; i < (int)rows->width; i++) {
        int type = sqlite3_column_type(statement, i);
        if (type == SQLITE_TEXT || type == SQLITE_BLOB) {
            const void *data = sqlite3_column_blob(statement, i);
            sql_rows_add_bytes(rows, data, (size_t)sqlite3_column_bytes(statement, i));
        } else {
            sql_rows_add_number(rows, sqlite3_column_int64(statement, i));
        }
    }
}

static bool run(struct sql *sql, const char *text, const struct sql_value *values, sql_rows *rows,
                struct error *err)
{
    struct sqlite *self = (struct sqlite *)sql;
    int64_t changes = sqlite3_total_changes64(self->db);
    errno = 0;
    sqlite3_stmt *statement = prepare(self, text);
    if (!statement)
        return fail_sqlite(self, err);
    int status = bind_values(statement, values);
    if (status == SQLITE_OK)
        while ((status = sqlite3_step(statement)) == SQLITE_ROW)
            add_row(statement, rows);
    bool done = status == SQLITE_DONE || fail_sqlite(self, err);
    rows->changed = sqlite3_total_changes64(self->db) - changes;
    sqlite3_reset(statement);
    sqlite3_clear_bindings(statement);
    return done;
}

static bool begin(struct sql *sql, enum sql_access access, struct error *err)
{
    struct sqlite *self = (struct sqlite *)sql;
    if (access == SQL_READ)
        return sql_run(sql, "BEGIN", NULL, err);
    if (self->needs_wal && !execute(self, "PRAGMA journal_mode = WAL", err))
        return false;
    self->needs_wal = false;
    return sql_run(sql, "BEGIN IMMEDIATE", NULL, err);
}

static void rollback(struct sql *sql)
{
    struct error ignored; /* the next BEGIN reports what is still wrong */
    if (!sqlite3_get_autocommit(((struct sqlite *)sql)->db))
        sql_run(sql, "ROLLBACK", NULL, &ignored);
}

/* Whether closing moves the log into the database, and whether the log's two files then stay. They
 * hold the room that opening needs, so a daemon can start on a disk that has filled up since. */
static void plan_close(struct sqlite *self, bool checkpoint, int keep_files)
{
    sqlite3_db_config(self->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, !checkpoint, NULL);
    sqlite3_file_control(self->db, "main", SQLITE_FCNTL_PERSIST_WAL, &keep_files);
}

static void trust(struct sql *sql)
{
    plan_close((struct sqlite *)sql, true, true);
}

static int64_t stamp(struct sql *sql)
{
    struct error ignored; /* reading the log reports it */
    int64_t version;
    sql_query_number(sql, "PRAGMA data_version", NULL, &version, &ignored);
    return version;
}

static bool count_pages(struct sql *sql, int64_t *pages, struct error *err)
{
    return sql_query_number(sql, "PRAGMA page_count", NULL, pages, err);
}

static bool size_of_pages(struct sql *sql, int64_t pages, int64_t *bytes, struct error *err)
{
    int64_t page_bytes;
    if (!sql_query_number(sql, "PRAGMA page_size", NULL, &page_bytes, err))
        return false;
    *bytes = pages * page_bytes;
    return true;
}

bool sqlite_size(struct sql *sql, int64_t *bytes, struct error *err)
{
    int64_t pages;
    return count_pages(sql, &pages, err) && size_of_pages(sql, pages, bytes, err);
}

/* Each page that the log holds gets its room in the file first. So the log can always be moved
 * there and emptied, however full the disk is by then. */
static bool make_room_in_file(struct sqlite *self, int64_t pages, struct error *err)
{
    int64_t bytes;
    return size_of_pages(&self->sql, pages, &bytes, err) &&
           (sqlite3_file_control(self->db, "main", SQLITE_FCNTL_SIZE_HINT, &bytes) == SQLITE_OK ||
            sqlite_fail_full(err));
}

static bool commit(struct sql *sql, struct error *err)
{
    struct sqlite *self = (struct sqlite *)sql;
    int64_t pages;
    if (!count_pages(sql, &pages, err) ||
        (pages != self->roomy_pages && !make_room_in_file(self, pages, err))) {
        rollback(sql);
        return false;
    }
    if (sql_run(sql, "COMMIT", NULL, err)) {
        self->roomy_pages = pages;
        trust(sql);
        return true;
    }
    /* Past the writing, the commit is whole in the log, where a restart would find it. */
    int code = sqlite3_extended_errcode(self->db);
    if (sqlite3_errcode(self->db) == SQLITE_IOERR && code != SQLITE_IOERR_WRITE) {
        err->kind = ERROR_UNDECIDED;
        fail_in(err, "the write may or may not have been stored");
    }
    rollback(sql);
    return false;
}

bool sqlite_empty_log(struct sql *sql)
{
    struct sqlite *self = (struct sqlite *)sql;
    struct error ignored;
    sqlite3_file *file;
    int64_t bytes;
    bool emptied =
        sqlite3_wal_checkpoint_v2(self->db, "main", SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL) ==
            SQLITE_OK &&
        begin(sql, SQL_WRITE, &ignored) && sqlite_size(sql, &bytes, &ignored) &&
        sqlite3_file_control(self->db, "main", SQLITE_FCNTL_FILE_POINTER, &file) == SQLITE_OK &&
        file->pMethods->xTruncate(file, bytes) == SQLITE_OK;
    rollback(sql);
    return emptied;
}

static bool get_version(struct sql *sql, int64_t *version, struct error *err)
{
    int64_t application, tables;
    if (!sql_query_number(sql, "PRAGMA user_version", NULL, version, err) ||
        !sql_query_number(sql, "PRAGMA application_id", NULL, &application, err) ||
        !sql_query_number(sql, "SELECT count(*) FROM sqlite_master", NULL, &tables, err))
        return false;
    bool is_new = *version == 0 && application == 0 && tables == 0;
    return is_new || (application == APPLICATION_ID && *version > 0) ||
           fail(err, ERROR_SYSTEM, "it is an SQLite database, but not isobake's");
}

static bool set_version(struct sql *sql, int64_t version, struct error *err)
{
    g_autofree char *script = g_strdup_printf(
        "PRAGMA application_id = %d; PRAGMA user_version = %" PRId64, APPLICATION_ID, version);
    return execute((struct sqlite *)sql, script, err);
}

static void close_sqlite(struct sql *sql)
{
    struct sqlite *self = (struct sqlite *)sql;
    g_hash_table_destroy(self->statements);
    sqlite3_close(self->db);
    g_free(self);
}

static const struct sql_driver driver = {
    .begin = begin,
    .run = run,
    .commit = commit,
    .rollback = rollback,
    .get_version = get_version,
    .set_version = set_version,
    .close = close_sqlite,
    .trust = trust,
    .stamp = stamp,
};

static void finalize(void *statement)
{
    sqlite3_finalize(statement);
}

bool sqlite_has_content(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && status.st_size > 0;
}

static bool connect_to(struct sqlite *self, const char *path, enum sqlite_mode mode,
                       struct error *err)
{
    g_autofree char *log = g_strconcat(path, "-wal", NULL);
    int flags = mode == SQLITE_MODE_READ ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE;
    bool has_log = sqlite_has_content(log);
    /* SQLite would delete the log and start afresh. */
    if (has_log && !sqlite_has_content(path))
        return fail(err, ERROR_SYSTEM,
                    "the database is damaged (it is missing or empty, but %s is not); restore a "
                    "backup",
                    log);

    g_autofree char *absolute =
        g_canonicalize_filename(path, NULL); /* never "file:" or ":memory:" */
    if (sqlite3_open_v2(absolute, &self->db, flags | SQLITE_OPEN_NOMUTEX, NULL) != SQLITE_OK)
        return fail(err, ERROR_SYSTEM, "%s", g_strerror(sqlite3_system_errno(self->db)));
    sqlite3_busy_timeout(self->db, BUSY_TIMEOUT_MS);
    /* A database that turns out to be unusable stays as it was found, log and all. */
    plan_close(self, !has_log, g_file_test(log, G_FILE_TEST_EXISTS));
    self->needs_wal = mode == SQLITE_MODE_LIVE;
    /* Without a chunk size, SQLite ignores hints of the file's size. */
    sqlite3_file_control(self->db, "main", SQLITE_FCNTL_CHUNK_SIZE, &(int){SMALLEST_PAGE});
    if (mode == SQLITE_MODE_NEW && !execute(self, "PRAGMA auto_vacuum = INCREMENTAL", err))
        return false;
    return execute(self,
                   "PRAGMA synchronous = FULL; PRAGMA secure_delete = OFF;"
                   "PRAGMA temp_store = MEMORY; PRAGMA cache_size = -512;" /* KiB */
                   "PRAGMA journal_size_limit = 8388608",
                   err);
}

struct sql *sqlite_open(const char *path, enum sqlite_mode mode, struct error *err)
{
    /* Its statistics take a global lock at each allocation. Only the first call counts. */
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    struct sqlite *self = g_new0(struct sqlite, 1);
    self->sql = (struct sql){&driver, .name = g_strdup(path)};
    self->statements = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, finalize);
    if (connect_to(self, path, mode, err))
        return &self->sql;
    fail_in(err, "%s", path);
    sql_close(&self->sql);
    return NULL;
}

bool sqlite_check(struct sql *sql, struct error *err)
{
    g_autoptr(sql_rows) rows = sql_query(sql, "PRAGMA integrity_check(1)", NULL, err);
    if (!rows)
        return false;
    const char *verdict = rows->count > 0 ? sql_cell_text(sql_row(rows, 0)) : "";
    const char *last_line = strrchr(verdict, '\n');
    return strcmp(verdict, "ok") == 0 ||
           sql_fail_damaged(err, "%s", last_line ? last_line + 1 : verdict);
}
