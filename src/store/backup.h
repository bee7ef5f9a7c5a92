/* Everything in a store, history included, to one SQLite file and back. Either kind of store reads
 * and writes the same file, so these two also move a store from one kind to the other. */
#ifndef ISOBAKE_STORE_BACKUP_H
#define ISOBAKE_STORE_BACKUP_H

#include <glib.h>

#include "store/store.h"

struct backup_totals {
    int64_t zones, biomes, revisions;
};

/* As the store was at one moment, while daemons go on writing. `path` appears, or is replaced,
 * only when the backup is whole and on the disk. Damage fails it if `losses` is NULL. Else it saves
 * all that is sound, and adds to `losses` a line for each thing that it leaves out. */
bool backup_write(const struct store_options *from, const char *path, GString *losses,
                  struct backup_totals *totals, struct error *err);

/* All or nothing, into a store that is absent or has never been written to. */
bool backup_restore(const char *path, const struct store_options *into,
                    struct backup_totals *totals, struct error *err);

#endif
