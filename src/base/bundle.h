/* Named files that belong together: a Tiled map with its tilesets, or a biome with its sprites.
 * Fill it, then share it; it does not change afterwards. */
#ifndef ISOBAKE_BASE_BUNDLE_H
#define ISOBAKE_BASE_BUNDLE_H

#include "base/bytes.h"
#include "base/hash.h"

struct bundle_file {
    char *path; /* as the user named it; never opened */
    struct bytes *content;
    struct hash hash; /* of the content */
};

struct bundle {
    gatomicrefcount refs;
    struct bundle_file *files;
    size_t count;
    size_t size;      /* of all contents */
    struct hash hash; /* of all paths and contents, in order */
};

struct bundle *bundle_new(void);
/* Copies the path and retains the content. */
void bundle_add(struct bundle *bundle, const char *path, struct bytes *content);

/* Both accept NULL. */
struct bundle *bundle_retain(struct bundle *bundle);
void bundle_release(struct bundle *bundle);

#endif
