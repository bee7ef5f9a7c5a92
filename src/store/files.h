/* The files of records. Each content is kept once, under its hash. Inside a transaction. */
#ifndef ISOBAKE_STORE_FILES_H
#define ISOBAKE_STORE_FILES_H

#include "base/bundle.h"
#include "store/sql.h"

/* `files` may be NULL. */
bool files_write(struct sql *sql, int64_t sequence, const struct bundle *files, struct error *err);

/* Gives NULL for a record that has none. */
bool files_read(struct sql *sql, int64_t sequence, struct bundle **files, struct error *err);

/* Drops the contents that no record uses. */
bool files_sweep(struct sql *sql, struct error *err);

#endif
