/* Room on an SQLite store's disk, held in a file, so that a full disk can still be emptied: even a
 * deletion must first be written to the log. For the thread that has the connection. */
#ifndef ISOBAKE_STORE_RESERVE_H
#define ISOBAKE_STORE_RESERVE_H

#include "store/sql.h"

#define RESERVE_FILE "isobake.reserve"

/* Touches nothing yet. `sql` must outlive it. */
struct reserve *reserve_new(const char *folder, struct sql *sql);
/* Leaves the file. Accepts NULL. */
void reserve_free(struct reserve *reserve);

/* Outside a transaction. Gives the disk the reserve, and all that the store holds without need.
 * False if a reader keeps the log from being emptied, so that a loan might not come back. */
bool reserve_lend(struct reserve *reserve);
/* Inside a transaction on loan: fails if it would grow the database into the reserve. */
bool reserve_check_growth(struct reserve *reserve, struct error *err);
/* After a deletion or a fold: on a disk that is nearly full, shrinks the store. Accepts NULL. */
void reserve_note_freed(struct reserve *reserve);
/* Outside a transaction. Unless the reserve is whole: drops the records that lie under deletions,
 * shrinks the store, and takes back as much of the reserve as there is room for. Accepts NULL. */
void reserve_restore(struct reserve *reserve);

#endif
