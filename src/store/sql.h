/* One connection to either database, so that the store's queries are written once. Parameters are
 * $1, $2 and so on. For one thread at a time. Failures are of the kinds that store.h names. */
#ifndef ISOBAKE_STORE_SQL_H
#define ISOBAKE_STORE_SQL_H

#include <glib.h>
#include <stdatomic.h>

#include "base/bytes.h"

/* A parameter. It borrows its data. */
struct sql_value {
    enum { SQL_END, SQL_NUMBER, SQL_TEXT, SQL_BLOB } type;
    int64_t number;
    const void *data;
    size_t size;
};

struct sql_value sql_number(int64_t number);
struct sql_value sql_text(const char *text);
struct sql_value sql_blob(const void *data, size_t size);

#define SQL_VALUES(...) ((struct sql_value[]){__VA_ARGS__, {.type = SQL_END}})

/* A value of a result. SQL's NULL is 0 and no bytes. */
struct sql_cell {
    int64_t number;
    struct bytes *bytes; /* of text or a blob; a NUL follows them */
};

typedef struct sql_rows {
    size_t count, width;
    int64_t changed; /* rows that a DELETE, INSERT or UPDATE touched */
    GArray *cells;
} sql_rows;

const struct sql_cell *sql_row(const sql_rows *rows, size_t index);
/* "" for NULL. */
const char *sql_cell_text(const struct sql_cell *cell);
void sql_rows_free(sql_rows *rows);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sql_rows, sql_rows_free)

/* For drivers, which add a result's cells row by row. */
void sql_rows_add_number(sql_rows *rows, int64_t number);
void sql_rows_add_bytes(sql_rows *rows, const void *data, size_t size);

enum sql_access {
    SQL_READ,  /* sees one state of the database throughout */
    SQL_WRITE, /* excludes every other writer */
};

/* The head of each driver's own struct. */
struct sql {
    const struct sql_driver *driver;
    char *name;                /* for messages; holds no password */
    atomic_uint reconnections; /* each may have been to another server */
};

struct sql_driver {
    bool (*begin)(struct sql *sql, enum sql_access access, struct error *err);
    bool (*run)(struct sql *sql, const char *statement, const struct sql_value *values,
                sql_rows *rows, struct error *err);
    /* Ends the transaction either way. */
    bool (*commit)(struct sql *sql, struct error *err);
    /* Harmless outside a transaction. */
    void (*rollback)(struct sql *sql);
    /* The schema's version, 0 in a new database. Inside a transaction. */
    bool (*get_version)(struct sql *sql, int64_t *version, struct error *err);
    bool (*set_version)(struct sql *sql, int64_t version, struct error *err);
    void (*close)(struct sql *sql);
    /* Says that the log has been read without fault, so closing may tidy its files. May be NULL. */
    void (*trust)(struct sql *sql);
    /* A number that changes when another connection commits, or 0 if it cannot tell. Inside a
     * transaction. NULL if asking is no quicker than reading the log. */
    int64_t (*stamp)(struct sql *sql);
    /* Has the next transaction connect again. NULL if there is no server. */
    void (*hang_up)(struct sql *sql);
    /* As store_watch(), for the commits of other connections. NULL if nobody shares the database.
     */
    void (*watch)(struct sql *sql, void (*notify)(void *context), void *context);
};

bool sql_begin(struct sql *sql, enum sql_access access, struct error *err);
/* One statement, inside a transaction. `values` is from SQL_VALUES(), or NULL. */
sql_rows *sql_query(struct sql *sql, const char *statement, const struct sql_value *values,
                    struct error *err);
bool sql_run(struct sql *sql, const char *statement, const struct sql_value *values,
             struct error *err);
/* The first cell of the result; 0 if there is no row. */
bool sql_query_number(struct sql *sql, const char *statement, const struct sql_value *values,
                      int64_t *number, struct error *err);
bool sql_commit(struct sql *sql, struct error *err);
void sql_rollback(struct sql *sql);
/* Accepts NULL. */
void sql_close(struct sql *sql);

/* ERROR_SYSTEM, with that sign of the damage and what to do about it. */
bool sql_fail_damaged(struct error *err, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
