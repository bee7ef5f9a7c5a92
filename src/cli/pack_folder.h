/* The folder that `isobake pack` writes. docs/pack.md describes its files. */
#ifndef ISOBAKE_CLI_PACK_FOLDER_H
#define ISOBAKE_CLI_PACK_FOLDER_H

#include <jansson.h>

#include "base/bytes.h"

bool is_pack_folder(const char *path);

/* Makes the folder if need be. It may hold an earlier pack, and files of the user's own. */
struct pack_folder *pack_folder_open(const char *path, struct error *err);

/* Takes over `content` and writes it under a name made of its hash. Returns the URL that leads
 * there from any JSON file of the pack; the folder owns that. NULL `content` fails with `err` as it
 * is. Any thread. */
const char *pack_folder_store(struct pack_folder *folder, struct bytes *content, const char *suffix,
                              struct error *err);

/* The same for a JSON file, which it then lists among the manifest's `files`. */
bool pack_folder_link(struct pack_folder *folder, json_t *manifest, const char *key,
                      struct bytes *content, struct error *err);

/* Retains the manifest, by which the client finds all of the zone's files. */
void pack_folder_add_zone(struct pack_folder *folder, const char *name, json_t *manifest);

struct pack_totals {
    size_t files, bytes;
};

/* Writes the manifests, the client and the page, and removes what only an earlier pack needed.
 * Until then that pack is whole, and stays so if this is never called. */
bool pack_folder_finish(struct pack_folder *folder, struct pack_totals *totals, struct error *err);

/* Takes back what an unfinished pack has written. Accepts NULL. */
void pack_folder_close(struct pack_folder *folder);

#endif
