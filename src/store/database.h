/* Finds, locks and checks the database that the options name. Errors name it. */
#ifndef ISOBAKE_STORE_DATABASE_H
#define ISOBAKE_STORE_DATABASE_H

#include "store/sql.h"
#include "store/store.h"

/* Makes the folder if it is absent, and keeps other daemons out of it until the descriptor is
 * closed. -1 on failure, and if the folder or the store in it cannot be written. */
int database_lock(const char *folder, struct error *err);
/* Fails if the folder shows that it has held a store, and holds none. */
bool database_check_not_lost(const char *folder, struct error *err);

typedef bool database_filler(void *context, struct sql *sql, struct error *err);
/* An SQLite file with the current tables, and what `fill` (or NULL) commits. `path` appears, or is
 * replaced, only when it is whole and on the disk. */
bool database_create_file(const char *path, database_filler *fill, void *context,
                          struct error *err);

/* To write: created or migrated as needed. Lock a folder first. */
struct sql *database_open(const struct store_options *options, struct error *err);
/* To read, while a daemon may be writing. It must exist and be current. */
struct sql *database_open_reader(const struct store_options *options, struct error *err);
/* To read an SQLite file that nothing vouches for: its structure is checked as well. */
struct sql *database_open_file(const char *path, struct error *err);

#endif
