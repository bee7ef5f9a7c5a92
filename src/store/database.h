/* Finds, locks and checks the database that the options name. Errors name it. */
#ifndef ISOBAKE_STORE_DATABASE_H
#define ISOBAKE_STORE_DATABASE_H

#include "store/sql.h"
#include "store/store.h"

/* Makes the folder if it is absent, and keeps other daemons out of it until the descriptor is
 * closed. -1 on failure. */
int database_lock(const char *folder, struct error *err);

/* To write: created or migrated as needed. Lock a folder first. */
struct sql *database_open(const struct store_options *options, struct error *err);
/* To read, while a daemon may be writing. It must exist and be current. */
struct sql *database_open_reader(const struct store_options *options, struct error *err);
/* To read an SQLite file that nothing vouches for: its structure is checked as well. */
struct sql *database_open_file(const char *path, struct error *err);

#endif
