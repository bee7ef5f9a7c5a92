#include "formats/delta.h"

#include "formats/payload.h"
#include "world/edit.h"
#include "world/lineage.h"

enum {
    RUN_BYTES = 11,
    MAX_PLAIN_BYTES = 128, /* too few to be worth compressing */
    MAX_FORWARD_RUNS = 1 << 20,
    MAX_BACKWARD_RUNS = 1 << 16, /* or a fill would take as much room as the cells under it */
};

enum { REVERSIBLE = 1 << 0, REBASES = 1 << 1, PLAIN = 1 << 2, HAS_UPLOAD = 1 << 3 };

static void put_runs(GByteArray *out, const GArray *runs)
{
    put_number(out, runs ? runs->len : 0, 4);
    for (guint i = 0; runs && i < runs->len; i++) {
        const struct cell_run *run = &g_array_index(runs, struct cell_run, i);
        put_number(out,
                   (uint64_t)run->layer | (uint64_t)run->at.x << 8 | (uint64_t)run->at.y << 24 |
                       (uint64_t)run->length << 40,
                   7);
        put_number(out, run->cell, 4);
    }
}

struct bytes *delta_write(const struct diff *diff, const GArray *repainted, int64_t rebased,
                          const json_t *note)
{
    g_assert(zone_same_shape(diff->before, diff->after));
    g_autoptr(GArray) forward = diff_runs(diff, DIFF_AFTER, MAX_FORWARD_RUNS);
    if (!forward)
        return NULL;
    const struct lineage *lineage = diff->after->lineage;
    const struct bytes *upload =
        lineage_same_upload(diff->before->lineage, lineage) ? NULL : lineage->upload;
    /* The lineage before is not in the delta. */
    g_autoptr(GArray) backward =
        rebased || upload ? NULL : diff_runs(diff, DIFF_BEFORE, MAX_BACKWARD_RUNS);
    g_autoptr(GByteArray) lists = g_byte_array_sized_new(MAX_PLAIN_BYTES);
    put_runs(lists, forward);
    put_runs(lists, backward);
    put_runs(lists, repainted);

    bool is_plain = lists->len <= MAX_PLAIN_BYTES;
    GByteArray *out = payload_begin(note);
    put_number(out,
               (backward ? REVERSIBLE : 0) | (rebased ? REBASES : 0) | (is_plain ? PLAIN : 0) |
                   (upload ? HAS_UPLOAD : 0),
               1);
    if (rebased)
        put_number(out, (uint64_t)rebased, 8);
    if (upload)
        put_bytes(out, upload->data, upload->size);
    if (is_plain)
        g_byte_array_append(out, lists->data, lists->len);
    else
        put_frame(out, lists->data, lists->len);
    return bytes_take_array(out);
}

static GArray *take_runs(struct payload_reader *lists, size_t count)
{
    GArray *runs = g_array_new(FALSE, FALSE, sizeof(struct cell_run));
    for (size_t i = 0; i < count && !lists->broken; i++) {
        struct cell_run run;
        run.layer = (int)take_number(lists, 1);
        run.at.x = (int)take_number(lists, 2);
        run.at.y = (int)take_number(lists, 2);
        run.length = (int)take_number(lists, 2);
        run.cell = (uint32_t)take_number(lists, 4);
        g_array_append_val(runs, run);
    }
    return runs;
}

static unsigned take_flags(struct payload_reader *reader)
{
    return reader->format == FIRST_PAYLOAD_FORMAT ? 0 : (unsigned)take_number(reader, 1);
}

bool delta_read(struct delta *delta, const struct bytes *payload, struct error *err)
{
    *delta = (struct delta){0};
    struct payload_reader lists = {0};
    if (!payload) {
        delta->forward = take_runs(&lists, 0);
        delta->backward = take_runs(&lists, 0);
        return true;
    }
    struct payload_reader reader;
    if (!payload_open(&reader, payload, err))
        return false;
    unsigned flags = take_flags(&reader);
    delta->rebased = flags & REBASES ? (int64_t)take_number(&reader, 8) : 0;
    size_t upload_size = flags & HAS_UPLOAD ? take_number(&reader, 4) : 0;
    const void *upload = take(&reader, upload_size);
    delta->upload = upload && upload_size ? bytes_copy(upload, upload_size) : NULL;
    size_t limit = (size_t)MAX_EDIT_AREA * RUN_BYTES;
    g_autofree uint8_t *content = flags & PLAIN ? NULL : take_frame(&reader, limit, &lists.left);
    lists.next = content;
    if (flags & PLAIN)
        lists = reader;
    if (!lists.next)
        return fail_damaged_payload(err);

    if (reader.format == FIRST_PAYLOAD_FORMAT) {
        delta->forward = take_runs(&lists, lists.left / RUN_BYTES);
    } else {
        delta->forward = take_runs(&lists, take_number(&lists, 4));
        delta->backward = take_runs(&lists, take_number(&lists, 4));
        delta->repainted = take_runs(&lists, take_number(&lists, 4));
    }
    if (!(flags & REVERSIBLE))
        g_clear_pointer(&delta->backward, g_array_unref);
    return (!lists.broken && lists.left == 0) || fail_damaged_payload(err);
}

void delta_clear(struct delta *delta)
{
    g_clear_pointer(&delta->forward, g_array_unref);
    g_clear_pointer(&delta->backward, g_array_unref);
    g_clear_pointer(&delta->repainted, g_array_unref);
    g_clear_pointer(&delta->upload, bytes_release);
}

bool delta_is_reversible(const struct bytes *payload)
{
    struct payload_reader reader;
    struct error unreadable;
    return !payload ||
           (payload_open(&reader, payload, &unreadable) && take_flags(&reader) & REVERSIBLE);
}

bool run_fits(const struct cell_run *run, const struct zone *zone)
{
    return run->layer < zone->layer_count && zone->layers[run->layer].grid &&
           run->at.x + run->length <= zone->width && run->at.y < zone->height;
}

bool runs_apply(struct zone *zone, const GArray *runs, struct error *err)
{
    g_autoptr(GHashTable) written = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < runs->len; i++) {
        const struct cell_run *run = &g_array_index(runs, struct cell_run, i);
        if (!run_fits(run, zone))
            return fail_damaged_payload(err);
        uint32_t cells[MAX_ZONE_SIDE];
        for (int x = 0; x < run->length; x++)
            cells[x] = run->cell;
        grid_write_row(zone_grid_to_write(zone, run->layer), run->at, run->length, cells);
        g_hash_table_add(written, GUINT_TO_POINTER(run->cell));
    }
    return zone_prepare_cells(zone, written, err);
}
