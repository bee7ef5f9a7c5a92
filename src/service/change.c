#include "service/change.h"

#include <string.h>

#include "base/decimal.h"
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

/* Of two zones of one shape. */
static bool same_extent(const struct zone *a, const struct zone *b)
{
    if (a->art == b->art)
        return true;
    struct bounds first = zone_extent(a);
    struct bounds second = zone_extent(b);
    return memcmp(&first, &second, sizeof first) == 0;
}

static struct bytes *describe_cells(const struct diff *edit)
{
    g_autoptr(GArray) runs = diff_runs(edit, DIFF_AFTER, MAX_EVENT_RUNS);
    GString *text = members_new();
    members_add_key(text, "art");
    g_string_append_c(text, '"');
    g_string_append(text, hash_text(atlas_art_version(edit->after)).digits);
    g_string_append_c(text, '"');
    members_add_key(text, "cells");
    g_string_append(text, runs ? "[" : "null");
    for (guint i = 0; runs && i < runs->len; i++) {
        const struct cell_run *run = &g_array_index(runs, struct cell_run, i);
        const int64_t rest[] = {run->at.x, run->at.y, run->length, run->cell};
        char item[6 * MAX_DECIMAL];
        char *end = put_decimal(item, i ? ",[" : "[", run->layer);
        for (size_t n = 0; n < G_N_ELEMENTS(rest); n++)
            end = put_decimal(end, ",", rest[n]);
        *end++ = ']';
        g_string_append_len(text, item, end - item);
    }
    return members_end(g_string_append(text, runs ? "]" : ""));
}

static struct bytes *describe_dirty(const struct change *change, const struct chunks *chunks,
                                    struct encoding encoding)
{
    GString *text = members_new();
    members_add_number(text, "revision", change->revision);
    const struct chunk_list dirty = {"dirty", .chunks = change->dirty[chunks->cut.kind]};
    return chunk_lists_json(text, chunks, encoding, &dirty, 1);
}

static struct edit_event *describe_edit(const struct service *service, const struct change *change,
                                        const struct diff *edit)
{
    struct edit_event *event = g_new0(struct edit_event, 1);
    for (int cut = 0; cut < CUT_KINDS; cut++) {
        const struct chunks *chunks = edition_peek(change->edition, cut);
        for (int kind = 0; chunks && kind < ENCODING_KINDS; kind++)
            if (edition_is_asked(change->edition, cut, kind))
                event->data[cut][kind] =
                    describe_dirty(change, chunks, service_encoding(service, kind));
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
