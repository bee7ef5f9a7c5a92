#include "store/postgres.h"

#include "base/clock.h"
#include "store/postgres_link.h"
#include "store/postgres_listener.h"

/* Every query here has an index, and a young table's statistics must not talk the planner out of
 * it. A server that is set to acknowledge commits before they are on its disk is overruled. */
static const char session_setup[] = "SET enable_seqscan = off; SET jit = off;"
                                    "SELECT set_config('synchronous_commit', 'on', false) "
                                    "WHERE current_setting('synchronous_commit') = 'off'";

static const char begin_reading[] = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY";

/* One lock orders all writes, so sequences become visible in order and a reader that has seen one
 * has seen all before it. Each later statement sees what the last holder committed. The server ends
 * the session of a daemon that freezes with the lock. The key is "isobake" in ASCII. */
static const char begin_writing[] = "BEGIN ISOLATION LEVEL READ COMMITTED READ WRITE;"
                                    "SET LOCAL lock_timeout = '10s';"
                                    "SET LOCAL idle_in_transaction_session_timeout = '30s';"
                                    "SELECT pg_advisory_xact_lock(x'69736f62616b65'::bigint)";

struct postgres {
    struct sql sql;
    char *url;
    char *signature;      /* on its notices, so that its own listener can skip them */
    PGconn *link;         /* NULL while it is lost */
    GHashTable *prepared; /* on this link */
    bool has_seen_primary;
    int64_t retry_ns;
    struct error refusal; /* of the last attempt to connect, and the answer until `retry_ns` */
    struct postgres_listener *listener;
};

/* A standby will do for reading, until a writable host has been found. From then on it would not:
 * it may lack commits that the daemon has seen. */
static PGconn *find_host(struct postgres *self)
{
    PGconn *link = link_open(self->url, LINK_WRITABLE, &self->refusal);
    self->has_seen_primary |= link != NULL;
    return self->has_seen_primary ? link : link_open(self->url, LINK_ANY, &self->refusal);
}

/* A failure stands for as long again as it took, so that requests that have queued up behind a
 * timeout do not each wait for their own. */
static bool connect_to(struct postgres *self, struct error *err)
{
    int64_t started = clock_now_ns();
    if (started >= self->retry_ns) {
        self->link = find_host(self);
        g_hash_table_remove_all(self->prepared);
        if (self->link && link_execute(&self->link, session_setup, &self->refusal))
            return true;
        g_clear_pointer(&self->link, PQfinish);
        self->retry_ns = 2 * clock_now_ns() - started;
    }
    *err = self->refusal;
    return false;
}

static bool begin(struct sql *sql, enum sql_access access, struct error *err)
{
    struct postgres *self = (struct postgres *)sql;
    const char *script = access == SQL_READ ? begin_reading : begin_writing;
    if (self->link && link_execute(&self->link, script, err))
        return true;
    /* The connection may have died while idle, with the server long since back or replaced. */
    if (self->link || !connect_to(self, err))
        return false;
    sql->reconnections++;
    return link_execute(&self->link, script, err);
}

static void hang_up(struct sql *sql)
{
    g_clear_pointer(&((struct postgres *)sql)->link, PQfinish);
}

static void add_cell(sql_rows *rows, const PGresult *result, int row, int column)
{
    const uint8_t *data = (const uint8_t *)PQgetvalue(result, row, column);
    int size = PQgetlength(result, row, column);
    Oid type = PQftype(result, column);
    if (PQgetisnull(result, row, column)) {
        sql_rows_add_number(rows, 0);
    } else if (type == INT8_OID || type == INT4_OID) {
        uint64_t number = data[0] & 0x80 ? UINT64_MAX : 0;
        for (int i = 0; i < size; i++)
            number = number << 8 | data[i];
        sql_rows_add_number(rows, (int64_t)number);
    } else {
        sql_rows_add_bytes(rows, data, (size_t)size);
    }
}

static bool run(struct sql *sql, const char *statement, const struct sql_value *values,
                sql_rows *rows, struct error *err)
{
    struct postgres *self = (struct postgres *)sql;
    PGresult *result = link_query(&self->link, self->prepared, statement, values, err);
    if (!result)
        return false;
    rows->count = (size_t)PQntuples(result);
    rows->width = (size_t)PQnfields(result);
    rows->changed = g_ascii_strtoll(PQcmdTuples(result), NULL, 10);
    for (int row = 0; row < (int)rows->count; row++)
        for (int column = 0; column < (int)rows->width; column++)
            add_cell(rows, result, row, column);
    PQclear(result);
    return true;
}

static void rollback(struct sql *sql)
{
    struct postgres *self = (struct postgres *)sql;
    struct error ignored; /* losing the connection rolls back too */
    if (self->link && PQtransactionStatus(self->link) != PQTRANS_IDLE)
        link_execute(&self->link, "ROLLBACK", &ignored);
}

static bool commit(struct sql *sql, struct error *err)
{
    struct postgres *self = (struct postgres *)sql;
    g_autofree char *script =
        g_strdup_printf("NOTIFY " NOTICE_CHANNEL ", '%s'; COMMIT", self->signature);
    if (link_execute(&self->link, script, err))
        return true;
    /* Only a server that lives to refuse a commit has surely not made it. */
    if (!self->link) {
        err->kind = ERROR_UNDECIDED;
        fail_in(err, "the write may or may not have been stored");
    }
    rollback(sql);
    return false;
}

static bool get_version(struct sql *sql, int64_t *version, struct error *err)
{
    /* Unlike to_regclass(), this sees a table that was made while we waited for the lock. */
    int64_t exists;
    *version = 0;
    return sql_query_number(sql,
                            "SELECT count(*) FROM pg_tables WHERE tablename = 'isobake_schema' "
                            "AND schemaname = ANY (current_schemas(false))",
                            NULL, &exists, err) &&
           (!exists ||
            sql_query_number(sql, "SELECT version FROM isobake_schema", NULL, version, err));
}

static bool set_version(struct sql *sql, int64_t version, struct error *err)
{
    return sql_run(sql, "CREATE TABLE IF NOT EXISTS isobake_schema (version BIGINT PRIMARY KEY)",
                   NULL, err) &&
           sql_run(sql, "DELETE FROM isobake_schema", NULL, err) &&
           sql_run(sql, "INSERT INTO isobake_schema VALUES ($1)", SQL_VALUES(sql_number(version)),
                   err);
}

static void watch(struct sql *sql, void (*notify)(void *context), void *context)
{
    struct postgres *self = (struct postgres *)sql;
    g_clear_pointer(&self->listener, postgres_listener_stop);
    if (notify)
        self->listener = postgres_listener_start(self->url, self->signature, notify, context);
}

static void close_postgres(struct sql *sql)
{
    struct postgres *self = (struct postgres *)sql;
    postgres_listener_stop(self->listener);
    PQfinish(self->link);
    g_hash_table_destroy(self->prepared);
    g_free(self->signature);
    g_free(self->url);
    g_free(self);
}

static const struct sql_driver driver = {
    .begin = begin,
    .run = run,
    .commit = commit,
    .rollback = rollback,
    .get_version = get_version,
    .set_version = set_version,
    .close = close_postgres,
    .hang_up = hang_up,
    .watch = watch,
};

struct sql *postgres_open(const char *url, struct error *err)
{
    struct postgres *self = g_new(struct postgres, 1);
    *self =
        (struct postgres){{.driver = &driver}, g_strdup(url), .signature = g_uuid_string_random()};
    self->prepared = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    if (!connect_to(self, err)) {
        sql_close(&self->sql);
        return NULL;
    }
    self->sql.name = g_strdup_printf("PostgreSQL database \"%s\" at %s:%s", PQdb(self->link),
                                     PQhost(self->link), PQport(self->link));
    return &self->sql;
}
