#include "world/tally.h"

struct tally {
    GHashTable *holders; /* how many zones and shares hold it, by share */
    size_t bytes;
};

struct tally *tally_new(void)
{
    struct tally *tally = g_new0(struct tally, 1);
    tally->holders = g_hash_table_new(NULL, NULL);
    return tally;
}

void tally_free(struct tally *tally)
{
    g_hash_table_destroy(tally->holders);
    g_free(tally);
}

/* `change` is 1 or -1. */
static void count_share(struct tally *tally, struct share *share, int change)
{
    int before = GPOINTER_TO_INT(g_hash_table_lookup(tally->holders, share));
    int after = before + change;
    g_assert(after >= 0);
    if (after)
        g_hash_table_insert(tally->holders, share, GINT_TO_POINTER(after));
    else
        g_hash_table_remove(tally->holders, share);
    if (before && after)
        return;
    tally->bytes += (size_t)change * share->bytes;
    for (guint i = 0; share->parts && i < share->parts->len; i++)
        count_share(tally, share->parts->pdata[i], change);
}

static void count_zone(struct tally *tally, const struct zone *zone, int change)
{
    if (!zone)
        return;
    tally->bytes += (size_t)change * zone_bytes(zone);
    if (zone->import) {
        count_share(tally, zone->import, change);
        count_share(tally, art_share(zone->art), change);
    }
}

void tally_add(struct tally *tally, const struct zone *zone)
{
    count_zone(tally, zone, 1);
}

void tally_remove(struct tally *tally, const struct zone *zone)
{
    count_zone(tally, zone, -1);
}

size_t tally_bytes(const struct tally *tally)
{
    return tally->bytes;
}
