#include "store/salvage.h"

#include <inttypes.h>

/* The walk through one zone's or biome's revisions. */
struct salvage {
    struct visitor visitor;
    bool visitor_failed;
    enum subject subject;
    const char *name;
    int64_t saved;                 /* the last revision passed on, or 0 */
    int64_t first_lost, last_lost; /* those left out since, or 0 */
};

static bool pass_on(void *context, const struct record *record, struct error *err)
{
    struct salvage *walk = context;
    if (record->form == RECORD_DELTA && (!walk->saved || record->revision != walk->saved + 1))
        return true;
    walk->visitor_failed = !walk->visitor.visit(walk->visitor.context, record, err);
    walk->saved = record->revision;
    return !walk->visitor_failed;
}

static void report_loss(struct salvage *walk, GString *losses)
{
    if (walk->first_lost == walk->last_lost)
        g_string_append_printf(losses, "left out revision %" PRId64, walk->first_lost);
    else
        g_string_append_printf(losses, "left out revisions %" PRId64 " to %" PRId64,
                               walk->first_lost, walk->last_lost);
    g_string_append_printf(losses, " of %s \"%s\"; ", subject_word(walk->subject), walk->name);
    if (walk->saved > walk->last_lost)
        g_string_append_printf(losses, "its history goes on at revision %" PRId64, walk->saved);
    else if (walk->saved)
        g_string_append_printf(losses, "it is saved as it was at revision %" PRId64, walk->saved);
    else if (walk->subject == SUBJECT_ZONE)
        g_string_append(losses, "the zone is not in the backup");
    else
        g_string_append(losses, "its zones need a biome of that name in the biomes folder");
    g_string_append_c(losses, '\n');
    walk->first_lost = walk->last_lost = 0;
}

static bool salvage_subject(struct sql *sql, struct salvage *walk, GString *losses,
                            struct error *err)
{
    g_autoptr(sql_rows) revisions = sql_query(
        sql, "SELECT revision FROM isobake_records WHERE subject = $1 AND name = $2 ORDER BY 1",
        SQL_VALUES(sql_number(walk->subject), sql_text(walk->name)), err);
    for (size_t i = 0; revisions && i < revisions->count; i++) {
        int64_t revision = sql_row(revisions, i)->number;
        if (!records_read_one(sql, walk->subject, walk->name, revision,
                              (struct visitor){pass_on, walk}, err) &&
            (walk->visitor_failed || err->kind != ERROR_SYSTEM))
            return false;
        if (walk->saved != revision) {
            walk->first_lost = walk->first_lost ? walk->first_lost : revision;
            walk->last_lost = revision;
        } else if (walk->first_lost) {
            report_loss(walk, losses);
        }
    }
    if (walk->first_lost)
        report_loss(walk, losses);
    return revisions != NULL;
}

/* Names and revisions come from the index alone, so a ruined page of records hides none of them. */
bool salvage_read(struct sql *sql, struct visitor visitor, GString *losses, struct error *err)
{
    g_autoptr(sql_rows) subjects =
        sql_query(sql, "SELECT DISTINCT subject, name FROM isobake_records ORDER BY subject, name",
                  NULL, err);
    for (size_t i = 0; subjects && i < subjects->count; i++) {
        const struct sql_cell *row = sql_row(subjects, i);
        struct salvage walk = {visitor, .subject = (enum subject)row[0].number,
                               .name = sql_cell_text(&row[1])};
        if (!salvage_subject(sql, &walk, losses, err))
            return false;
    }
    return subjects != NULL;
}
