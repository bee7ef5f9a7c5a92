/* Waiting for files to be saved. It watches names in folders, not the files themselves, so it sees
 * a save by rename, a file that is still to come and a folder that is replaced. */
#ifndef ISOBAKE_CLI_PUSH_WATCH_H
#define ISOBAKE_CLI_PUSH_WATCH_H

#include <glib.h>

#include "base/error.h"

struct watch *watch_new(struct error *err);
void watch_free(struct watch *watch);

/* Watches these absolute paths as well, in any letter case; they need not exist. One whose last
 * name is WATCH_ANY stands for all names in its folder but the hidden ones. */
#define WATCH_ANY "*"
bool watch_add(struct watch *watch, const GPtrArray *paths, struct error *err);

/* True once a file has changed and its writer has finished; false if none changes within
 * `timeout_ms` (-1 for no limit). A path that is newly watched counts as changed, since it may have
 * been saved just before. */
bool watch_wait(struct watch *watch, int timeout_ms);

#endif
