#include "store/schema.h"

#include <inttypes.h>

/* Both databases take these as they stand. BYTEA is PostgreSQL's name for a blob; SQLite keeps a
 * blob as it is in a column of any type. */
static const char *const to_version_1[] = {
    "CREATE TABLE isobake_records ("
    "sequence BIGINT PRIMARY KEY, subject BIGINT NOT NULL, name TEXT NOT NULL, "
    "revision BIGINT NOT NULL, form BIGINT NOT NULL, action TEXT NOT NULL, author TEXT NOT NULL, "
    "time_ms BIGINT NOT NULL, changed BIGINT NOT NULL, checksum BIGINT NOT NULL, "
    "payload BYTEA NOT NULL)",
    "CREATE UNIQUE INDEX isobake_revisions ON isobake_records (subject, name, revision)",
    "CREATE INDEX isobake_states ON isobake_records (subject, name, revision) WHERE form <> 1",

    "CREATE TABLE isobake_files ("
    "sequence BIGINT NOT NULL, place BIGINT NOT NULL, path BYTEA NOT NULL, hash TEXT NOT NULL, "
    "PRIMARY KEY (sequence, place))",
    "CREATE INDEX isobake_uses ON isobake_files (hash)",

    "CREATE TABLE isobake_contents (hash TEXT PRIMARY KEY, content BYTEA NOT NULL)",
    NULL,
};

/* Step N leads from version N to N + 1. A released step never changes: add one, and add a database
 * of the new version to tests/e2e/fixtures. */
static const char *const *const steps[] = {to_version_1};

enum { SCHEMA_VERSION = G_N_ELEMENTS(steps) };

static bool get_known_version(struct sql *sql, int64_t *version, struct error *err)
{
    if (!sql->driver->get_version(sql, version, err))
        return false;
    return (*version >= 0 && *version <= SCHEMA_VERSION) ||
           fail(err, ERROR_SYSTEM,
                "its schema is version %" PRId64 ", from a newer isobake; this one reads up to "
                "version %d",
                *version, SCHEMA_VERSION);
}

static bool peek_at_version(struct sql *sql, int64_t *version, struct error *err)
{
    bool known = sql_begin(sql, SQL_READ, err) && get_known_version(sql, version, err);
    sql_rollback(sql);
    return known;
}

static bool take_steps(struct sql *sql, struct error *err)
{
    int64_t version; /* another daemon may have been first */
    if (!get_known_version(sql, &version, err))
        return false;
    for (; version < SCHEMA_VERSION; version++)
        for (const char *const *statement = steps[version]; *statement; statement++)
            if (!sql_run(sql, *statement, NULL, err))
                return false;
    return sql->driver->set_version(sql, version, err);
}

bool schema_migrate(struct sql *sql, struct error *err)
{
    int64_t version;
    if (!peek_at_version(sql, &version, err))
        return false;
    if (version == SCHEMA_VERSION)
        return true;
    bool migrated = sql_begin(sql, SQL_WRITE, err) && take_steps(sql, err) && sql_commit(sql, err);
    sql_rollback(sql);
    return migrated;
}

bool schema_require(struct sql *sql, struct error *err)
{
    int64_t version;
    if (!peek_at_version(sql, &version, err))
        return false;
    if (version == 0)
        return fail(err, ERROR_NOT_FOUND, "it holds no isobake store");
    return version == SCHEMA_VERSION ||
           fail(err, ERROR_SYSTEM,
                "its schema is version %" PRId64 "; run isobake serve on it once to bring it to "
                "version %d",
                version, SCHEMA_VERSION);
}
