#include "store/postgres_link.h"

#include <poll.h>
#include <string.h>

#define DISK_FULL "53100"
#define READ_ONLY "25006"
#define NOT_SUPPORTED "0A000" /* what a standby says to BEGIN READ WRITE */

enum {
    SILENCE_MS = 15000, /* longer than a write waits for the lock */
    MAX_PARAMETERS = 16,
};

/* libpq's messages quote the parts of a URL. A password with a bare '@' or '/' spills into them. */
static bool check_url(const char *url, struct error *err)
{
    if (!g_str_has_prefix(url, "postgresql://") && !g_str_has_prefix(url, "postgres://"))
        return fail(err, ERROR_INVALID, "the database's URL must start with postgresql://");
    const char *login = strstr(url, "//") + 2;
    const char *at = strrchr(login, '@');
    PQconninfoOption *parts = PQconninfoParse(url, NULL);
    bool valid = parts && (!at || at == login + strcspn(login, "@/?"));
    PQconninfoFree(parts);
    return valid || fail(err, ERROR_INVALID,
                         "the database's URL is not of the form "
                         "postgresql://USER:PASSWORD@HOST:PORT/NAME?OPTION=VALUE; in a name or a "
                         "password, write @ / ? %% as %%40 %%2F %%3F %%25");
}

static bool fail_unreachable(const PGconn *link, struct error *err)
{
    const char *text = PQerrorMessage(link);
    return fail(err, ERROR_UNAVAILABLE, "cannot reach PostgreSQL: %.*s", (int)strcspn(text, "\n"),
                text);
}

static void ignore_notice(void *context, const char *message)
{
    (void)context;
    (void)message;
}

PGconn *link_open(const char *url, enum link_host host, struct error *err)
{
    if (!check_url(url, err))
        return NULL;
    /* The URL overrides what comes before it. */
    const char *const names[] = {"application_name",
                                 "connect_timeout",
                                 "keepalives_idle",
                                 "keepalives_interval",
                                 "keepalives_count",
                                 "target_session_attrs",
                                 "dbname",
                                 "client_encoding",
                                 NULL};
    const char *kind = host == LINK_WRITABLE ? "read-write" : "any";
    const char *const values[] = {"isobake", "5", "10", "5", "3", kind, url, "UTF8", NULL};
    PGconn *link = PQconnectdbParams(names, values, true);
    if (PQstatus(link) == CONNECTION_OK && PQsetnonblocking(link, true) == 0) {
        PQsetNoticeProcessor(link, ignore_notice, NULL); /* else they go to standard error */
        return link;
    }
    fail_unreachable(link, err);
    PQfinish(link);
    return NULL;
}

/* All in binary. */
struct parameters {
    int count;
    uint64_t numbers[MAX_PARAMETERS];
    Oid types[MAX_PARAMETERS];
    const char *data[MAX_PARAMETERS];
    int sizes[MAX_PARAMETERS], binary[MAX_PARAMETERS];
};

static void fill_parameters(struct parameters *all, const struct sql_value *values)
{
    for (all->count = 0; values[all->count].type != SQL_END; all->count++) {
        int i = all->count;
        g_assert(i < MAX_PARAMETERS);
        struct sql_value value = values[i];
        bool is_number = value.type == SQL_NUMBER;
        all->numbers[i] = GUINT64_TO_BE((uint64_t)value.number);
        all->types[i] = is_number ? INT8_OID : value.type == SQL_TEXT ? TEXT_OID : BYTEA_OID;
        all->data[i] = is_number ? (const char *)&all->numbers[i] : value.data;
        all->sizes[i] = (int)(is_number ? sizeof *all->numbers : value.size);
        all->binary[i] = true;
    }
}

/* Until PQgetResult() would not block. */
static bool await_result(PGconn *link, struct error *err)
{
    for (;;) {
        int unsent = PQflush(link);
        if (unsent < 0)
            return fail_unreachable(link, err);
        if (!PQisBusy(link))
            return true;
        struct pollfd socket = {PQsocket(link), unsent ? POLLIN | POLLOUT : POLLIN, 0};
        if (poll(&socket, 1, SILENCE_MS) == 0)
            return fail(err, ERROR_UNAVAILABLE, "PostgreSQL has not answered for %d seconds",
                        SILENCE_MS / 1000);
        if (!PQconsumeInput(link))
            return fail_unreachable(link, err);
    }
}

/* A script stops at its first error, so the last result tells how it went. */
static bool collect_results(PGconn *link, PGresult **last, struct error *err)
{
    while (await_result(link, err)) {
        PGresult *next = PQgetResult(link);
        if (!next)
            return PQstatus(link) == CONNECTION_OK || fail_unreachable(link, err);
        PQclear(*last);
        *last = next;
    }
    return false;
}

static bool has_state(const PGresult *result, const char *state)
{
    return g_strcmp0(PQresultErrorField(result, PG_DIAG_SQLSTATE), state) == 0;
}

static bool check_result(const PGresult *result, struct error *err)
{
    ExecStatusType status = PQresultStatus(result);
    if (status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK)
        return true;
    const char *text = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
    /* Whatever else it is (a lock, a standby, a missing grant), the daemon rides it out. */
    return fail(err, has_state(result, DISK_FULL) ? ERROR_FULL : ERROR_UNAVAILABLE,
                "PostgreSQL: %s", text ? text : PQresStatus(status));
}

static bool check_link(const PGconn *link, struct error *err)
{
    return link || fail(err, ERROR_UNAVAILABLE, "the connection to PostgreSQL was lost");
}

static PGresult *take_answer(PGconn **link, bool sent, struct error *err)
{
    PGresult *result = NULL;
    bool answered = sent ? collect_results(*link, &result, err) : fail_unreachable(*link, err);
    if (answered && check_result(result, err))
        return result;
    if (!answered || has_state(result, READ_ONLY) || has_state(result, NOT_SUPPORTED))
        g_clear_pointer(link, PQfinish);
    PQclear(result);
    return NULL;
}

static bool is_done(PGresult *result)
{
    bool done = result != NULL;
    PQclear(result);
    return done;
}

PGresult *link_query(PGconn **link, GHashTable *prepared, const char *text,
                     const struct sql_value *values, struct error *err)
{
    if (!check_link(*link, err))
        return NULL;
    struct parameters all;
    fill_parameters(&all, values);
    const char *name = g_hash_table_lookup(prepared, text);
    if (!name) {
        g_autofree char *own = g_strdup_printf("s%u", g_hash_table_size(prepared));
        if (!is_done(take_answer(link, PQsendPrepare(*link, own, text, all.count, all.types), err)))
            return NULL;
        name = own;
        g_hash_table_insert(prepared, g_strdup(text), g_steal_pointer(&own));
    }
    bool sent = PQsendQueryPrepared(*link, name, all.count, all.data, all.sizes, all.binary, true);
    return take_answer(link, sent, err);
}

bool link_execute(PGconn **link, const char *script, struct error *err)
{
    return check_link(*link, err) && is_done(take_answer(link, PQsendQuery(*link, script), err));
}
