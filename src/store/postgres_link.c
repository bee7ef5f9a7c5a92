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

static bool send_statement(PGconn *link, const char *text, const struct sql_value *values)
{
    uint64_t numbers[MAX_PARAMETERS];
    Oid types[MAX_PARAMETERS];
    const char *data[MAX_PARAMETERS];
    int sizes[MAX_PARAMETERS], binary[MAX_PARAMETERS];
    int count = 0;
    for (; values[count].type != SQL_END; count++) {
        g_assert(count < MAX_PARAMETERS);
        struct sql_value value = values[count];
        bool is_number = value.type == SQL_NUMBER;
        numbers[count] = GUINT64_TO_BE((uint64_t)value.number);
        types[count] = is_number ? INT8_OID : value.type == SQL_TEXT ? TEXT_OID : BYTEA_OID;
        data[count] = is_number ? (const char *)&numbers[count] : value.data;
        sizes[count] = (int)(is_number ? sizeof *numbers : value.size);
        binary[count] = true;
    }
    return PQsendQueryParams(link, text, count, types, data, sizes, binary, true);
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

PGresult *link_query(PGconn **link, const char *text, const struct sql_value *values,
                     struct error *err)
{
    if (!*link) {
        fail(err, ERROR_UNAVAILABLE, "the connection to PostgreSQL was lost");
        return NULL;
    }
    bool sent = values ? send_statement(*link, text, values) : PQsendQuery(*link, text);
    PGresult *result = NULL;
    bool answered = sent ? collect_results(*link, &result, err) : fail_unreachable(*link, err);
    if (answered && check_result(result, err))
        return result;
    if (!answered || has_state(result, READ_ONLY) || has_state(result, NOT_SUPPORTED))
        g_clear_pointer(link, PQfinish);
    PQclear(result);
    return NULL;
}

bool link_execute(PGconn **link, const char *script, struct error *err)
{
    PGresult *result = link_query(link, script, NULL, err);
    bool done = result != NULL;
    PQclear(result);
    return done;
}
