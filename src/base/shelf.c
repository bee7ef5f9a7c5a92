#include "base/shelf.h"

#include <pthread.h>
#include <string.h>

struct shelf {
    gatomicrefcount refs;
    pthread_mutex_t lock; /* guards `shares` */
    GHashTable *shares;   /* by name */
};

struct share *share_new(void *value, size_t bytes, GDestroyNotify free)
{
    struct share *share = g_new(struct share, 1);
    *share = (struct share){value, sizeof *share + bytes, .owners = 1, .free = free};
    return share;
}

static void release_part(void *part)
{
    share_release(part);
}

bool share_is_private(const struct share *share)
{
    return g_atomic_int_get(&share->owners) == 1 && !share->shelf;
}

void share_add_part(struct share *whole, struct share *part)
{
    g_assert(share_is_private(whole));
    if (!whole->parts)
        whole->parts = g_ptr_array_new_with_free_func(release_part);
    g_ptr_array_add(whole->parts, part);
    whole->bytes += sizeof(void *);
}

struct share *share_retain(struct share *share)
{
    if (share)
        g_atomic_int_inc(&share->owners);
    return share;
}

static void take_off_shelf(struct share *share)
{
    struct shelf *shelf = share->shelf;
    pthread_mutex_lock(&shelf->lock);
    /* Since it lost its last owner, an equal one may have taken its place. */
    if (g_hash_table_lookup(shelf->shares, &share->name) == share)
        g_hash_table_remove(shelf->shares, &share->name);
    pthread_mutex_unlock(&shelf->lock);
    shelf_release(shelf);
}

void share_release(struct share *share)
{
    if (!share || !g_atomic_int_dec_and_test(&share->owners))
        return;
    if (share->shelf)
        take_off_shelf(share);
    share->free(share->value);
    g_clear_pointer(&share->parts, g_ptr_array_unref);
    g_free(share);
}

struct shelf *shelf_new(void)
{
    struct shelf *shelf = g_new(struct shelf, 1);
    g_atomic_ref_count_init(&shelf->refs);
    pthread_mutex_init(&shelf->lock, NULL);
    shelf->shares = table_by_hash(NULL, NULL);
    return shelf;
}

struct shelf *shelf_retain(struct shelf *shelf)
{
    if (shelf)
        g_atomic_ref_count_inc(&shelf->refs);
    return shelf;
}

void shelf_release(struct shelf *shelf)
{
    if (!shelf || !g_atomic_ref_count_dec(&shelf->refs))
        return;
    g_assert(g_hash_table_size(shelf->shares) == 0);
    g_hash_table_destroy(shelf->shares);
    pthread_mutex_destroy(&shelf->lock);
    g_free(shelf);
}

/* With the lock held. A share with no owners is being freed, and must not gain one: GLib's
 * reference counts cannot tell that. */
static struct share *retain_if_alive(const struct shelf *shelf, struct hash name)
{
    struct share *share = g_hash_table_lookup(shelf->shares, &name);
    for (int owners; share && (owners = g_atomic_int_get(&share->owners)) > 0;)
        if (g_atomic_int_compare_and_exchange(&share->owners, owners, owners + 1))
            return share;
    return NULL;
}

struct share *shelf_find(struct shelf *shelf, struct hash name)
{
    pthread_mutex_lock(&shelf->lock);
    struct share *share = retain_if_alive(shelf, name);
    pthread_mutex_unlock(&shelf->lock);
    return share;
}

struct share *shelf_put(struct shelf *shelf, struct hash name, struct share *share)
{
    g_assert(share_is_private(share));
    pthread_mutex_lock(&shelf->lock);
    struct share *first = retain_if_alive(shelf, name);
    if (!first) {
        share->shelf = shelf_retain(shelf);
        share->name = name;
        g_hash_table_replace(shelf->shares, &share->name, share);
    }
    pthread_mutex_unlock(&shelf->lock);
    if (first)
        share_release(share);
    return first ? first : share;
}

struct hash shelf_name(const char *kind, struct hash content)
{
    return hash_mix(hash_of(kind, strlen(kind)), content);
}
