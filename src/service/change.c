#include "service/change.h"

#include <string.h>

#include "service/chunk_list.h"
#include "service/images.h"
#include "service/parts.h"
#include "service/past.h"
#include "service/receipts.h"
#include "world/atlas.h"

enum { MAX_EVENT_RUNS = 4096 };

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

static struct bytes *describe_cells(const struct diff *edit)
{
    g_autoptr(GArray) runs = diff_runs(edit, DIFF_AFTER, MAX_EVENT_RUNS);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "{\"art\":\"%s\",\"cells\":%s",
                    hash_text(atlas_art_version(edit->after)).digits, runs ? "[" : "null");
    for (guint i = 0; runs && i < runs->len; i++) {
        const struct cell_run *run = &g_array_index(runs, struct cell_run, i);
        g_string_append_printf(text, "%s[%d,%d,%d,%d,%u]", i ? "," : "", run->layer, run->at.x,
                               run->at.y, run->length, run->cell);
    }
    return bytes_take_string(g_string_append(text, runs ? "]}" : "}"));
}

static struct edit_event *describe_edit(const struct service *service, const struct change *change,
                                        const struct diff *edit)
{
    struct edit_event *event = g_new0(struct edit_event, 1);
    for (int cut = 0; cut < CUT_KINDS; cut++) {
        const struct chunks *chunks = edition_peek(change->edition, cut);
        for (int kind = 0; chunks && kind < ENCODING_KINDS; kind++)
            if (edition_is_asked(change->edition, cut, kind))
                event->data[cut][kind] = chunk_lists_json(
                    json_pack("{sI}", "revision", (json_int_t)change->revision), chunks,
                    service_encoding(service, kind),
                    &(struct chunk_list){"dirty", .chunks = change->dirty[cut]}, 1);
    }
    event->cells = describe_cells(edit);
    return event;
}

struct change *change_new(const struct service *service, const char *name, int64_t revision,
                          struct edition *before, const struct zone *after, const struct diff *edit)
{
    struct change *change = g_new0(struct change, 1);
    g_strlcpy(change->name, name, sizeof change->name);
    change->revision = revision;
    for (int cut = 0; cut < CUT_KINDS; cut++) {
        change->dirty[cut] = chunk_list_new();
        change->gone[cut] = chunk_list_new();
    }
    if (!after)
        return change;
    change->edition = edition_new(after, service->options.chunk_size);
    if (!before) {
        edition_default_chunks(change->edition);
        return change;
    }

    edition_follow(change->edition, before, edit, change->dirty);
    for (int cut = 0; cut < CUT_KINDS; cut++)
        if (edition_peek(before, cut))
            find_gone(edition_peek(change->edition, cut), edition_peek(before, cut),
                      change->gone[cut]);
    /* Clients cull by the extent, which a new biome may move, and only a manifest tells it. */
    if (edit && same_extent(edition_zone(before), after))
        change->event = describe_edit(service, change, edit);
    return change;
}

void change_free(struct change *change)
{
    edition_release(change->edition);
    for (int cut = 0; cut < CUT_KINDS; cut++) {
        g_array_unref(change->dirty[cut]);
        g_array_unref(change->gone[cut]);
    }
    edit_event_free(change->event);
    g_free(change);
}

void change_publish(struct service *service, struct change *change, const struct record *record)
{
    receipts_note(service->receipts, record);
    zones_publish(service->zones, change->name, change->revision, change->edition,
                  g_steal_pointer(&change->event));
}

void change_sweep(struct service *service, const struct change *change)
{
    if (!change->edition) {
        past_forget(service->past, change->name);
        images_forget(service, change->name);
    }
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
