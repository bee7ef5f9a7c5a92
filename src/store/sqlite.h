/* The SQLite driver. */
#ifndef ISOBAKE_STORE_SQLITE_H
#define ISOBAKE_STORE_SQLITE_H

#include "store/sql.h"

enum sqlite_mode {
    SQLITE_MODE_READ,
    SQLITE_MODE_LIVE, /* with a write-ahead log, so that readers go on beside a writer */
    SQLITE_MODE_NEW,  /* an empty file that will stand alone, with no log beside it */
};

/* Changes nothing in an existing database until it is written to or trusted.
 * The error names the path. */
struct sql *sqlite_open(const char *path, enum sqlite_mode mode, struct error *err);

/* Reads every page, and fails if the file's structure is damaged. */
bool sqlite_check(struct sql *sql, struct error *err);

/* The database's size, as the transaction under way would leave it. */
bool sqlite_size(struct sql *sql, int64_t *bytes, struct error *err);
/* Outside a transaction: moves the log into the file, and gives the disk back what failed
 * transactions took in either. False if a reader is in the way. */
bool sqlite_empty_log(struct sql *sql);
bool sqlite_fail_full(struct error *err);

/* Whether there is a file at `path`, and it is not empty. */
bool sqlite_has_content(const char *path);

#endif
