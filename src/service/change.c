#include "service/change.h"

#include <string.h>

#include "service/chunk_list.h"
#include "service/images.h"
#include "world/chunks.h"

static void find_dirty(struct zone *after, const struct zone *before, bool is_edit, int chunk_size,
                       GArray *dirty)
{
    if (is_edit && after->art == before->art) {
        zone_reindex_chunks(after, before, dirty);
        return;
    }
    if (!after->chunks)
        zone_index_chunks(after, chunk_size);
    if (before)
        zone_compare_chunks(after, before, dirty);
}

static void find_gone(const struct zone *after, const struct zone *before, GArray *gone)
{
    struct chunk_range old = zone_chunk_range(before);
    struct chunk_range now = zone_chunk_range(after);
    if (chunk_range_has(now, old.first) && chunk_range_has(now, old.last))
        return;
    for (int cy = old.first.cy; cy <= old.last.cy; cy++) {
        for (int cx = old.first.cx; cx <= old.last.cx; cx++) {
            struct chunk_pos chunk = {cx, cy};
            if (!chunk_range_has(now, chunk))
                g_array_append_val(gone, chunk);
        }
    }
}

static bool same_extent(const struct zone *a, const struct zone *b)
{
    struct bounds first = zone_extent(a);
    struct bounds second = zone_extent(b);
    return memcmp(&first, &second, sizeof first) == 0;
}

struct change *change_new(const struct service *service, const char *name, int64_t revision,
                          const struct zone *before, struct zone *after, bool is_edit)
{
    struct change *change = g_new(struct change, 1);
    *change = (struct change){"", revision, after, chunk_list_new(), chunk_list_new(), is_edit};
    g_strlcpy(change->name, name, sizeof change->name);
    if (after) {
        g_strlcpy(after->name, name, sizeof after->name);
        after->revision = revision;
        find_dirty(after, before, is_edit, service->options.chunk_size, change->dirty);
        if (before)
            find_gone(after, before, change->gone);
        /* Clients cull by the extent, which a new biome may move, and only a manifest tells it. */
        change->is_edit = is_edit && same_extent(before, after);
    }
    return change;
}

void change_free(struct change *change)
{
    zone_release(change->zone);
    g_array_unref(change->dirty);
    g_array_unref(change->gone);
    g_free(change);
}

void change_publish(struct service *service, const struct change *change)
{
    struct bytes *event = NULL;
    if (change->is_edit)
        event =
            chunk_lists_json(json_pack("{sI}", "revision", (json_int_t)change->revision),
                             change->zone, &(struct chunk_list){"dirty", change->dirty, NULL}, 1);
    zones_publish(service->zones, change->name, change->revision, change->zone, event);
    bytes_release(event);

    /* Versions alone keep stale pixels from being served; this keeps the cache's books. */
    images_forget_chunks(service, change->name, change->gone);
    if (change->zone)
        images_mark_dirty(service, change->name, change->dirty, change->revision);
    else
        images_forget(service, change->name);
}

bool zone_follow_biome(struct service *service, struct zone *zone, struct error *err)
{
    if (!*zone->biome)
        return true;
    struct biome *biome = biomes_acquire(service->biomes, zone->biome, err);
    if (!biome)
        return false;
    if (!hash_equal(art_identity(biome->art), art_identity(zone->art))) {
        zone_set_biome(zone, biome);
        chunk_index_free(g_steal_pointer(&zone->chunks));
    }
    biome_release(biome);
    return true;
}
