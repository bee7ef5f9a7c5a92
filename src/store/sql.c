#include "store/sql.h"

#include <string.h>

struct sql_value sql_number(int64_t number)
{
    return (struct sql_value){SQL_NUMBER, .number = number};
}

struct sql_value sql_text(const char *text)
{
    return (struct sql_value){SQL_TEXT, .data = text, .size = strlen(text)};
}

struct sql_value sql_blob(const void *data, size_t size)
{
    /* Both libraries take a null pointer for SQL's NULL. */
    return (struct sql_value){SQL_BLOB, .data = data ? data : "", .size = size};
}

const struct sql_cell *sql_row(const sql_rows *rows, size_t index)
{
    return &g_array_index(rows->cells, struct sql_cell, index * rows->width);
}

const char *sql_cell_text(const struct sql_cell *cell)
{
    return cell->bytes ? (const char *)cell->bytes->data : "";
}

void sql_rows_free(sql_rows *rows)
{
    for (guint i = 0; i < rows->cells->len; i++)
        bytes_release(g_array_index(rows->cells, struct sql_cell, i).bytes);
    g_array_unref(rows->cells);
    g_free(rows);
}

void sql_rows_add_number(sql_rows *rows, int64_t number)
{
    struct sql_cell cell = {.number = number};
    g_array_append_val(rows->cells, cell);
}

void sql_rows_add_bytes(sql_rows *rows, const void *data, size_t size)
{
    char *copy = g_malloc(size + 1);
    if (size > 0)
        memcpy(copy, data, size);
    copy[size] = '\0';
    struct sql_cell cell = {.bytes = bytes_take(copy, size)};
    g_array_append_val(rows->cells, cell);
}

bool sql_begin(struct sql *sql, enum sql_access access, struct error *err)
{
    return sql->driver->begin(sql, access, err);
}

sql_rows *sql_query(struct sql *sql, const char *statement, const struct sql_value *values,
                    struct error *err)
{
    static const struct sql_value none = {.type = SQL_END};
    g_autoptr(sql_rows) rows = g_new0(sql_rows, 1);
    rows->cells = g_array_new(FALSE, FALSE, sizeof(struct sql_cell));
    if (!sql->driver->run(sql, statement, values ? values : &none, rows, err))
        return NULL;
    return g_steal_pointer(&rows);
}

bool sql_run(struct sql *sql, const char *statement, const struct sql_value *values,
             struct error *err)
{
    g_autoptr(sql_rows) rows = sql_query(sql, statement, values, err);
    return rows != NULL;
}

bool sql_query_number(struct sql *sql, const char *statement, const struct sql_value *values,
                      int64_t *number, struct error *err)
{
    g_autoptr(sql_rows) rows = sql_query(sql, statement, values, err);
    *number = rows && rows->count > 0 ? sql_row(rows, 0)->number : 0;
    return rows != NULL;
}

bool sql_commit(struct sql *sql, struct error *err)
{
    return sql->driver->commit(sql, err);
}

void sql_rollback(struct sql *sql)
{
    sql->driver->rollback(sql);
}

void sql_close(struct sql *sql)
{
    if (!sql)
        return;
    g_free(sql->name);
    sql->driver->close(sql);
}

bool sql_fail_damaged(struct error *err, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *sign = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return fail(err, ERROR_SYSTEM,
                "the database is damaged (%s); isobake backup --skip-damaged saves what is sound",
                sign);
}
