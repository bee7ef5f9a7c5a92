/* Immutable values that several owners hold, and a shelf on which to find them by their content.
 * The shelf keeps nothing alive: a value goes with its last owner. Any thread. */
#ifndef ISOBAKE_BASE_SHELF_H
#define ISOBAKE_BASE_SHELF_H

#include <glib.h>

#include "base/hash.h"

/* Its maker may change it until a second owner has it. */
struct share {
    void *value;
    size_t bytes;     /* without its parts' */
    GPtrArray *parts; /* the shares that it holds; NULL for none */

    int owners;
    GDestroyNotify free;
    struct shelf *shelf; /* NULL unless it is on one */
    struct hash name;
};

/* Takes over `value`. */
struct share *share_new(void *value, size_t bytes, GDestroyNotify free);
/* Takes over the caller's reference to `part`, which then lives as long as `whole`. */
void share_add_part(struct share *whole, struct share *part);
/* Whether nobody but the caller has it or can find it. */
bool share_is_private(const struct share *share);
/* Both accept NULL. */
struct share *share_retain(struct share *share);
void share_release(struct share *share);

struct shelf *shelf_new(void);
/* It lasts as long as anything is on it. Both accept NULL. */
struct shelf *shelf_retain(struct shelf *shelf);
void shelf_release(struct shelf *shelf);

/* Retained, or NULL. */
struct share *shelf_find(struct shelf *shelf, struct hash name);
/* Takes over `share`, and gives it back, or else the one that has that name already. */
struct share *shelf_put(struct shelf *shelf, struct hash name, struct share *share);

/* A name for content of some kind, which no other kind has. */
struct hash shelf_name(const char *kind, struct hash content);

#endif
