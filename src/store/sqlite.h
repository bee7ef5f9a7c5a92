/* The SQLite driver. */
#ifndef ISOBAKE_STORE_SQLITE_H
#define ISOBAKE_STORE_SQLITE_H

#include "store/sql.h"

enum sqlite_mode {
    SQLITE_MODE_READ,
    SQLITE_MODE_LIVE,   /* made if absent; write-ahead log, so that readers go on beside a writer */
    SQLITE_MODE_BACKUP, /* a new, empty file that will stand alone, with no log beside it */
};

/* Changes nothing in an existing database until it is written to or trusted.
 * The error names the path. */
struct sql *sqlite_open(const char *path, enum sqlite_mode mode, struct error *err);

/* Reads every page, and fails if the file's structure is damaged. */
bool sqlite_check(struct sql *sql, struct error *err);

#endif
