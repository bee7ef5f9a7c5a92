#include "store/records.h"

#include <inttypes.h>
#include <string.h>

#include "store/files.h"

#define HEADING "sequence, subject, name, revision, form, action, author, time_ms, changed"
/* Long logs are read a page at a time, and long payloads one by one, so that memory is bounded. */
#define SELECT_RECORDS                                                                  \
    "SELECT " HEADING ", checksum, CASE WHEN length(payload) <= 4096 THEN payload END " \
    "FROM isobake_records r "
#define OF_ZONE "subject = 1 AND name = $2" /* SUBJECT_ZONE */
#define IS_BASE "form <> 1"                 /* not RECORD_DELTA; as the partial index has it */

enum column {
    SEQUENCE,
    SUBJECT,
    NAME,
    REVISION,
    FORM,
    ACTION,
    AUTHOR,
    TIME,
    CHANGED,
    CHECKSUM,
    PAYLOAD,
};

enum {
    PAGE_ROWS = 256,
    ROW_OVERHEAD = 100, /* bytes of a record's other columns and index entries, roughly */
};

static struct sql_value payload_value(const struct record *record)
{
    return record->payload ? sql_blob(record->payload->data, record->payload->size)
                           : sql_blob(NULL, 0);
}

/* Of all that decides what a zone or a biome holds. SQLite keeps no checksums of its own. */
static int64_t checksum_of(const struct record *record)
{
    struct sql_value payload = payload_value(record);
    struct hash hash = hash_of(payload.data, payload.size);
    hash = hash_mix(hash, record->files ? record->files->hash : (struct hash){0, 0});
    hash = hash_mix(hash, hash_of(record->name, strlen(record->name)));
    hash = hash_mix_number(hash, record->subject);
    hash = hash_mix_number(hash, record->revision);
    return (int64_t)hash_mix_number(hash, record->form).low;
}

bool records_head(struct sql *sql, struct log_mark seen, struct log_mark *head,
                  enum mark_fate *fate, struct error *err)
{
    /* The third column is 1 if `seen` is there, -1 if another is in its place, and else NULL. */
    g_autoptr(sql_rows) rows =
        sql_query(sql,
                  "SELECT sequence, time_ms, "
                  "(SELECT CASE WHEN time_ms = $2 THEN 1 ELSE -1 END "
                  "FROM isobake_records WHERE sequence = $1) "
                  "FROM isobake_records ORDER BY sequence DESC LIMIT 1",
                  SQL_VALUES(sql_number(seen.sequence), sql_number(seen.time_ms)), err);
    if (!rows)
        return false;
    const struct sql_cell *row = rows->count > 0 ? sql_row(rows, 0) : NULL;
    *head = row ? (struct log_mark){row[0].number, row[1].number} : (struct log_mark){0, 0};
    if (seen.sequence == 0)
        *fate = MARK_KEPT;
    else if (row && row[2].number)
        *fate = row[2].number > 0 ? MARK_KEPT : MARK_LOST;
    else /* the last record is never dropped, so the highest sequence never falls */
        *fate = head->sequence > seen.sequence ? MARK_DROPPED : MARK_LOST;
    return true;
}

bool records_insert(struct sql *sql, const struct record *record, struct error *err)
{
    g_autofree char *author = g_utf8_make_valid(record->author, -1); /* as PostgreSQL demands */
    return sql_run(sql,
                   "INSERT INTO isobake_records (" HEADING ", checksum, payload) "
                   "VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)",
                   SQL_VALUES(sql_number(record->sequence), sql_number(record->subject),
                              sql_text(record->name), sql_number(record->revision),
                              sql_number(record->form), sql_text(record->action), sql_text(author),
                              sql_number(record->time_ms), sql_number(record->changed),
                              sql_number(checksum_of(record)), payload_value(record)),
                   err) &&
           files_write(sql, record->sequence, record->files, err);
}

/* Sets `*had_files` if some contents may now be unused. */
static bool drop_through(struct sql *sql, const struct record *record, int64_t revision,
                         bool *had_files, struct error *err)
{
#define DROPPED "FROM isobake_records WHERE subject = $1 AND name = $2 AND revision <= $3"
    const struct sql_value *values =
        SQL_VALUES(sql_number(record->subject), sql_text(record->name), sql_number(revision));
    g_autoptr(sql_rows) files = sql_query(
        sql,
        "DELETE FROM isobake_files WHERE sequence IN (SELECT sequence " DROPPED " AND " IS_BASE ")",
        values, err);
    *had_files = files && files->changed > 0;
    return files && sql_run(sql, "DELETE " DROPPED, values, err);
#undef DROPPED
}

bool records_drop_before(struct sql *sql, const struct record *record, struct error *err)
{
    bool had_files;
    return drop_through(sql, record, record->revision - 1, &had_files, err) &&
           (!had_files || files_sweep(sql, err));
}

/* It borrows the row's text. */
static struct record heading_of(const struct sql_cell *row)
{
    return (struct record){.sequence = row[SEQUENCE].number,
                           .subject = (enum subject)row[SUBJECT].number,
                           .name = sql_cell_text(&row[NAME]),
                           .revision = row[REVISION].number,
                           .form = (enum record_form)row[FORM].number,
                           .action = sql_cell_text(&row[ACTION]),
                           .author = sql_cell_text(&row[AUTHOR]),
                           .time_ms = row[TIME].number,
                           .changed = row[CHANGED].number};
}

static sql_rows *find_heading(struct sql *sql, const char *zone, int64_t revision,
                              struct error *err)
{
    return sql_query(sql,
                     "SELECT " HEADING " FROM isobake_records WHERE revision = $1 AND " OF_ZONE,
                     SQL_VALUES(sql_number(revision), sql_text(zone)), err);
}

static bool holds_cells(const sql_rows *heading)
{
    return heading->count > 0 && sql_row(heading, 0)[FORM].number != RECORD_DELETED;
}

bool records_fold(struct sql *sql, const char *zone, int64_t revision, struct bytes *payload,
                  struct bundle *files, struct error *err)
{
    g_autoptr(sql_rows) heading = find_heading(sql, zone, revision, err);
    if (!heading || !holds_cells(heading))
        return heading != NULL;
    struct record state = heading_of(sql_row(heading, 0));
    state.form = RECORD_STATE;
    state.payload = payload;
    state.files = files;
    bool had_files;
    return drop_through(sql, &state, revision, &had_files, err) &&
           records_insert(sql, &state, err) && (!had_files || files_sweep(sql, err));
}

/* Of SELECT_RECORDS. */
static bool visit_row(struct sql *sql, const struct sql_cell *row, struct visitor visitor,
                      struct error *err)
{
    struct record record = heading_of(row);
    record.payload = row[PAYLOAD].bytes;
    g_autoptr(sql_rows) fetched = NULL;
    if (!record.payload) {
        fetched = sql_query(sql, "SELECT payload FROM isobake_records WHERE sequence = $1",
                            SQL_VALUES(sql_number(record.sequence)), err);
        if (!fetched)
            return false;
        record.payload = fetched->count > 0 ? sql_row(fetched, 0)->bytes : NULL;
    }
    if (record.payload && record.payload->size == 0)
        record.payload = NULL;
    if (record.form == RECORD_STATE && !files_read(sql, record.sequence, &record.files, err))
        return false;

    bool visited =
        checksum_of(&record) == row[CHECKSUM].number
            ? visitor.visit(visitor.context, &record, err)
            : sql_fail_damaged(err, "revision %" PRId64 " of %s \"%s\" fails its checksum",
                               record.revision, subject_word(record.subject), record.name);
    bundle_release(record.files);
    return visited;
}

/* The query gives a page of the rows whose `key` is above $1, in that order. */
static bool visit_pages(struct sql *sql, const char *query, struct sql_value *values,
                        enum column key, struct visitor visitor, struct error *err)
{
    g_autofree char *paged = g_strdup_printf("%s LIMIT %d", query, PAGE_ROWS);
    for (;;) {
        g_autoptr(sql_rows) page = sql_query(sql, paged, values, err);
        if (!page)
            return false;
        for (size_t i = 0; i < page->count; i++)
            if (!visit_row(sql, sql_row(page, i), visitor, err))
                return false;
        if (page->count < PAGE_ROWS)
            return true;
        values[0].number = sql_row(page, page->count - 1)[key].number;
    }
}

bool records_read_all(struct sql *sql, struct visitor visitor, struct error *err)
{
    return visit_pages(sql, SELECT_RECORDS "WHERE sequence > $1 ORDER BY sequence",
                       SQL_VALUES(sql_number(0)), SEQUENCE, visitor, err);
}

bool records_read_one(struct sql *sql, enum subject subject, const char *name, int64_t revision,
                      struct visitor visitor, struct error *err)
{
    return visit_pages(sql, SELECT_RECORDS "WHERE revision = $1 AND subject = $2 AND name = $3",
                       SQL_VALUES(sql_number(revision), sql_number(subject), sql_text(name)),
                       REVISION, visitor, err);
}

bool records_read_since(struct sql *sql, int64_t sequence, struct visitor visitor,
                        struct error *err)
{
    /* "+ 0" keeps the planners from walking every record of the subject by its index. */
    const char *query =
        SELECT_RECORDS "WHERE sequence > $1 AND subject + 0 = $2 AND revision >= "
                       "coalesce((SELECT max(revision) FROM isobake_records "
                       "WHERE subject = r.subject AND name = r.name AND " IS_BASE "), 0) "
                       "ORDER BY sequence";
    return visit_pages(sql, query, SQL_VALUES(sql_number(sequence), sql_number(SUBJECT_BIOME)),
                       SEQUENCE, visitor, err) &&
           visit_pages(sql, query, SQL_VALUES(sql_number(sequence), sql_number(SUBJECT_ZONE)),
                       SEQUENCE, visitor, err);
}

bool records_read_revision(struct sql *sql, const char *zone, int64_t revision,
                           struct visitor visitor, struct error *err)
{
    g_autoptr(sql_rows) heading = find_heading(sql, zone, revision, err);
    if (!heading)
        return false;
    if (!holds_cells(heading))
        return fail(err, ERROR_NOT_FOUND, "revision %" PRId64 " of zone \"%s\" is not kept",
                    revision, zone);
    int64_t base;
    return sql_query_number(sql,
                            "SELECT max(revision) FROM isobake_records "
                            "WHERE revision <= $1 AND " OF_ZONE " AND " IS_BASE,
                            SQL_VALUES(sql_number(revision), sql_text(zone)), &base, err) &&
           visit_pages(sql,
                       SELECT_RECORDS "WHERE revision > $1 AND " OF_ZONE
                                      " AND revision <= $3 ORDER BY revision",
                       SQL_VALUES(sql_number(base - 1), sql_text(zone), sql_number(revision)),
                       REVISION, visitor, err);
}

bool records_read_deltas(struct sql *sql, const char *zone, int64_t after, int64_t through,
                         struct visitor visitor, struct error *err)
{
    return visit_pages(sql,
                       SELECT_RECORDS "WHERE revision > $1 AND " OF_ZONE
                                      " AND revision <= $3 AND NOT " IS_BASE " ORDER BY revision",
                       SQL_VALUES(sql_number(after), sql_text(zone), sql_number(through)), REVISION,
                       visitor, err);
}

bool records_read_history(struct sql *sql, const char *zone, int64_t newest, int64_t oldest,
                          struct visitor visitor, struct error *err)
{
    g_autoptr(sql_rows) rows =
        sql_query(sql,
                  "SELECT " HEADING
                  ", checksum, substr(payload, 1, CAST($4 AS INTEGER)) FROM isobake_records "
                  "WHERE revision <= $1 AND " OF_ZONE " AND revision >= $3 ORDER BY revision DESC",
                  SQL_VALUES(sql_number(newest), sql_text(zone), sql_number(oldest),
                             sql_number(PAYLOAD_HEAD)),
                  err);
    for (size_t i = 0; rows && i < rows->count; i++) {
        struct record record = heading_of(sql_row(rows, i));
        struct bytes *head = sql_row(rows, i)[PAYLOAD].bytes;
        record.payload = head && head->size > 0 ? head : NULL;
        if (!visitor.visit(visitor.context, &record, err))
            return false;
    }
    return rows != NULL;
}

bool records_weigh(struct sql *sql, const char *zone, int64_t revision, struct store_weight *weight,
                   struct error *err)
{
    g_autoptr(sql_rows) rows = sql_query(
        sql,
        "SELECT count(*), sum(length(payload)), (SELECT length(payload) FROM isobake_records "
        "WHERE " OF_ZONE " ORDER BY revision LIMIT 1) "
        "FROM isobake_records WHERE revision <= $1 AND " OF_ZONE,
        SQL_VALUES(sql_number(revision), sql_text(zone)), err);
    if (!rows)
        return false;
    const struct sql_cell *row = sql_row(rows, 0);
    int64_t later = row[0].number - 1;
    weight->first_bytes = row[2].number;
    weight->later_bytes = later > 0 ? row[1].number - row[2].number + later * ROW_OVERHEAD : 0;
    return true;
}
