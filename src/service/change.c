#include "service/change.h"

#include <string.h>

#include "service/chunk_list.h"
#include "service/images.h"

/* `after` may be NULL. */
static void find_gone(const struct chunks *after, const struct chunks *before, GArray *gone)
{
    struct chunk_range old = before->range;
    struct chunk_range now = after ? after->range : (struct chunk_range){{0, 0}, {-1, -1}};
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

struct change *change_new(const char *name, int64_t revision, struct edition *before,
                          struct edition *after, bool is_edit)
{
    struct change *change = g_new(struct change, 1);
    *change = (struct change){.revision = revision, .edition = after};
    g_strlcpy(change->name, name, sizeof change->name);
    for (int cut = 0; cut < CUT_KINDS; cut++) {
        change->dirty[cut] = chunk_list_new();
        change->gone[cut] = chunk_list_new();
    }
    if (after && before) {
        edition_follow(after, before, is_edit, change->dirty);
        for (int cut = 0; cut < CUT_KINDS; cut++)
            if (edition_peek(before, cut))
                find_gone(edition_peek(after, cut), edition_peek(before, cut), change->gone[cut]);
        /* Clients cull by the extent, which a new biome may move, and only a manifest tells it. */
        change->is_edit = is_edit && same_extent(edition_zone(before), edition_zone(after));
    } else if (after) {
        edition_default_chunks(after);
    }
    for (int cut = 0; cut < CUT_KINDS; cut++)
        change->follows[cut] = after && edition_peek(after, cut);
    return change;
}

void change_free(struct change *change)
{
    edition_release(change->edition);
    for (int cut = 0; cut < CUT_KINDS; cut++) {
        g_array_unref(change->dirty[cut]);
        g_array_unref(change->gone[cut]);
    }
    g_free(change);
}

static struct edit_event *describe_edit(const struct service *service, const struct change *change)
{
    struct edit_event *event = g_new0(struct edit_event, 1);
    for (int cut = 0; cut < CUT_KINDS; cut++)
        for (int kind = 0; kind < ENCODING_KINDS; kind++)
            if (change->follows[cut] && edition_is_asked(change->edition, cut, kind))
                event->data[cut][kind] = chunk_lists_json(
                    json_pack("{sI}", "revision", (json_int_t)change->revision),
                    edition_peek(change->edition, cut), service_encoding(service, kind),
                    &(struct chunk_list){"dirty", change->dirty[cut], NULL}, 1);
    return event;
}

void change_publish(struct service *service, const struct change *change)
{
    zones_publish(service->zones, change->name, change->revision, change->edition,
                  change->is_edit ? describe_edit(service, change) : NULL);

    /* Versions alone keep stale pixels from being served; this keeps the cache's books. */
    if (!change->edition)
        images_forget(service, change->name);
    for (int cut = 0; cut < CUT_KINDS; cut++) {
        images_forget_chunks(service, change->name, cut, change->gone[cut]);
        images_mark_dirty(service, change->name, cut, change->dirty[cut], change->revision);
    }
}

bool zone_follow_biome(struct service *service, struct zone *zone, struct error *err)
{
    if (!*zone->biome)
        return true;
    struct biome *biome = biomes_acquire(service->biomes, zone->biome, err);
    if (!biome)
        return false;
    if (!hash_equal(art_identity(biome->art), art_identity(zone->art)))
        zone_set_biome(zone, biome);
    biome_release(biome);
    return true;
}
