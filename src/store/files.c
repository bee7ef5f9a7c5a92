#include "store/files.h"

#include <string.h>

static bool write_content(struct sql *sql, const char *hash, const struct bytes *content,
                          struct error *err)
{
    int64_t known; /* asking first saves sending it */
    return sql_query_number(sql, "SELECT count(*) FROM isobake_contents WHERE hash = $1",
                            SQL_VALUES(sql_text(hash)), &known, err) &&
           (known ||
            sql_run(sql, "INSERT INTO isobake_contents (hash, content) VALUES ($1, $2)",
                    SQL_VALUES(sql_text(hash), sql_blob(content->data, content->size)), err));
}

bool files_write(struct sql *sql, int64_t sequence, const struct bundle *files, struct error *err)
{
    for (size_t i = 0; files && i < files->count; i++) {
        const struct bundle_file *file = &files->files[i];
        struct hash_text hash = hash_text(file->hash);
        if (!write_content(sql, hash.digits, file->content, err) ||
            !sql_run(sql,
                     "INSERT INTO isobake_files (sequence, place, path, hash) "
                     "VALUES ($1, $2, $3, $4)",
                     SQL_VALUES(sql_number(sequence), sql_number((int64_t)i),
                                sql_blob(file->path, strlen(file->path)), sql_text(hash.digits)),
                     err))
            return false;
    }
    return true;
}

bool files_read(struct sql *sql, int64_t sequence, struct bundle **files, struct error *err)
{
    g_autoptr(sql_rows) rows =
        sql_query(sql,
                  "SELECT path, content FROM isobake_files JOIN isobake_contents USING (hash) "
                  "WHERE sequence = $1 ORDER BY place",
                  SQL_VALUES(sql_number(sequence)), err);
    if (!rows)
        return false;
    *files = rows->count > 0 ? bundle_new() : NULL;
    for (size_t i = 0; i < rows->count; i++) {
        const struct sql_cell *row = sql_row(rows, i);
        if (row[1].bytes) /* else the record's checksum reports the damage */
            bundle_add(*files, sql_cell_text(&row[0]), row[1].bytes);
    }
    return true;
}

bool files_sweep(struct sql *sql, struct error *err)
{
    return sql_run(sql,
                   "DELETE FROM isobake_contents WHERE NOT EXISTS "
                   "(SELECT 1 FROM isobake_files WHERE isobake_files.hash = isobake_contents.hash)",
                   NULL, err);
}
