#include "service/proposal.h"

#include <string.h>

#include "base/this_thread.h"
#include "formats/delta.h"
#include "formats/diff_json.h"
#include "formats/payload.h"
#include "formats/snapshot.h"
#include "service/change.h"
#include "service/history.h"
#include "service/parts.h"
#include "service/receipts.h"
#include "service/writer.h"
#include "world/lineage.h"

enum {
    MAX_NOTED_LAYERS = 8,
    MAX_NOTED_TEXT = MAX_NOTE_BYTES / 8, /* of their names; JSON may take six bytes for one */
};

struct step {
    struct record record;  /* owns its payload and files */
    struct change *change; /* NULL for a biome's record */
    struct biome *biome;   /* its write's */
};

/* A name as it was published when the proposal first read it, and as the proposal leaves it. */
struct premise {
    struct standing read, left;
};

static void clear_step(void *data)
{
    struct step *step = data;
    bytes_release(step->record.payload);
    bundle_release(step->record.files);
    if (step->change)
        change_free(step->change);
}

static void free_premise(void *data)
{
    struct premise *premise = data;
    edition_release(premise->read.edition);
    g_free(premise);
}

struct proposal *proposal_new(struct service *service)
{
    struct proposal *proposal = g_new0(struct proposal, 1);
    proposal->service = service;
    proposal->writes = g_ptr_array_new();
    proposal->steps = g_array_new(FALSE, FALSE, sizeof(struct step));
    g_array_set_clear_func(proposal->steps, clear_step);
    proposal->premises = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_premise);
    return proposal;
}

void proposal_finish(struct proposal *proposal)
{
    for (guint i = 0; i < proposal->steps->len; i++) {
        const struct change *change = g_array_index(proposal->steps, struct step, i).change;
        if (change)
            change_sweep(proposal->service, change);
    }
    for (guint i = 0; i < proposal->writes->len; i++) {
        struct write *write = proposal->writes->pdata[i];
        write->done(write);
    }
    g_hash_table_destroy(proposal->premises);
    g_array_unref(proposal->steps);
    g_ptr_array_unref(proposal->writes);
    g_free(proposal);
}

static struct premise *premise_of(struct proposal *proposal, const char *name)
{
    struct premise *premise = g_hash_table_lookup(proposal->premises, name);
    if (!premise) {
        premise = g_new(struct premise, 1);
        premise->read = premise->left = zones_standing(proposal->service->zones, name);
        g_hash_table_insert(proposal->premises, g_strdup(name), premise);
    }
    return premise;
}

const struct zone *proposal_zone(struct proposal *proposal, const char *name)
{
    return edition_zone(premise_of(proposal, name)->left.edition);
}

int64_t proposal_next_revision(struct proposal *proposal, const char *name)
{
    return premise_of(proposal, name)->left.revision + 1;
}

struct zone *zone_succeeding(const struct zone *now, struct zone *zone)
{
    struct lineage *former = g_steal_pointer(&zone->lineage);
    zone->lineage = lineage_retain(now->lineage);
    if (former && former != now->lineage && !zone_same_shape(now, zone))
        lineage_set_upload(zone_own_lineage(zone, now->lineage), former->upload);
    lineage_release(former);
    return zone;
}

/* Adds what its row in the history says of a change, as far as the note has room. */
static void note_diff(json_t *note, const struct diff *diff)
{
    json_t *layers = json_array();
    json_object_set_new(note, "layers", layers);
    json_object_set_new(note, "area", area_json(diff->area));
    if (diff->alterations.kinds)
        json_object_set_new(note, "also", bits_json(diff->alterations.kinds, alteration_names));
    size_t room = MAX_NOTED_TEXT;
    for (int i = 0; i < diff->layer_count && json_array_size(layers) < MAX_NOTED_LAYERS; i++) {
        const char *name = diff_layer_name(diff, i);
        if (!diff->layers[i].changed || strlen(name) > room)
            continue;
        json_array_append_new(layers, json_string(name));
        room -= strlen(name);
    }
}

static void count_strip(void *count, struct tile_pos at, unsigned mask)
{
    (void)at;
    *(int64_t *)count += __builtin_popcount(mask);
}

/* Programs address cells by their layer's index and their place. So where a whole zone brings
 * another size or other layers, that is how its cells are counted, and one with no counterpart is
 * new. */
static int64_t count_changes(const struct write *write, const struct zone *zone,
                             const struct diff *diff)
{
    bool replaces = write->kind >= WRITE_UPLOAD && write->kind <= WRITE_REVERT && !write->merges;
    if (diff && !(replaces && diff->alterations.kinds & (ALTERS_SIZE | ALTERS_LAYERS)))
        return diff->changed;
    const struct zone *before = diff ? diff->before : NULL;
    bool same_size = before && before->width == zone->width && before->height == zone->height;
    int64_t count = 0;
    for (int i = 0; i < zone->layer_count; i++) {
        const struct grid *grid = zone->layers[i].grid;
        if (grid && same_size && i < before->layer_count && before->layers[i].grid)
            grid_compare(before->layers[i].grid, grid, count_strip, &count);
        else if (grid)
            count += (int64_t)zone->width * zone->height;
    }
    return count;
}

/* `diff` is NULL unless there is a zone both before and after. */
static void fill_record(struct record *record, const struct revision *revision,
                        const struct diff *diff, json_t *note)
{
    struct zone *zone = revision->zone;
    record->form = zone ? RECORD_DELTA : RECORD_DELETED;
    if (!zone)
        return;
    if (diff)
        note_diff(note, diff);
    if (diff && !revision->is_whole && zone_same_shape(diff->before, zone))
        record->payload = delta_write(diff, revision->repainted, revision->rebased, note);
    if (record->payload)
        return;
    record->form = RECORD_STATE;
    record->payload = snapshot_write(zone, note);
    record->files = snapshot_files(zone);
    if (!zone->source && !zone->lineage->upload)
        lineage_set_upload(zone_own_lineage(zone, zone->lineage), record->payload);
}

static const struct change *add_step(struct proposal *proposal, const struct write *write,
                                     const struct revision *revision, const struct diff *diff,
                                     int64_t changed)
{
    struct standing *left = &premise_of(proposal, revision->name)->left;
    json_auto_t *note = revision->note ? json_incref(revision->note) : json_object();
    if (strcmp(revision->name, write_target(write)) == 0)
        receipt_write(note, write);
    struct record record = {.subject = SUBJECT_ZONE,
                            .revision = left->revision + 1,
                            .action = revision->action,
                            .author = write->author,
                            .changed = changed};
    if (revision->zone) {
        g_strlcpy(revision->zone->name, revision->name, sizeof revision->zone->name);
        revision->zone->revision = record.revision;
    }
    fill_record(&record, revision, diff, note);

    struct change *change =
        change_new(proposal->service, revision->name, record.revision, left->edition,
                   revision->zone, record.form == RECORD_DELTA ? diff : NULL);
    record.name = change->name;
    g_array_append_val(proposal->steps, ((struct step){record, .change = change}));
    *left = (struct standing){record.revision, change->edition};
    return change;
}

static void set_result(struct write *write, struct edition *result)
{
    edition_release(write->outcome.result);
    write->outcome.result = edition_retain(result);
    if (!write->outcome.repeated)
        write->outcome.revision = result ? edition_zone(result)->revision : 0;
    if (result && !cut_suits(write->listing.cut, &edition_zone(result)->projection))
        write->listing.cut = CUT_SQUARES;
}

void proposal_revise(struct proposal *proposal, struct write *write, struct revision revision)
{
    const struct zone *before = proposal_zone(proposal, revision.name);
    const struct zone *after = revision.zone;
    g_autoptr(owned_diff) diff = before && after ? diff_new(before, after) : NULL;
    bool revises = !diff || diff->changed || revision.is_needed || !zone_same_shape(before, after);
    int64_t changed = after ? count_changes(write, after, diff) : 0;
    const struct change *change =
        revises && !write->dry_run ? add_step(proposal, write, &revision, diff, changed) : NULL;
    zone_release(after);
    json_decref(revision.note);
    if (write_is_of_biomes(write) || strcmp(revision.name, write_target(write)) != 0)
        return;

    write->outcome.revised = revises;
    write->outcome.created = !before;
    write->outcome.changed = changed;
    if (!change)
        return;
    set_result(write, change->edition);
    const GArray *dirty = change->dirty[write->listing.cut];
    g_array_append_vals(write->outcome.dirty, dirty->data, dirty->len);
}

void proposal_store_biome(struct proposal *proposal, const struct write *write, struct biome *biome,
                          const char *action)
{
    if (write->dry_run)
        return;
    struct record record = {.subject = SUBJECT_BIOME,
                            .name = write->name,
                            .revision =
                                biomes_last_revision(proposal->service->biomes, write->name) + 1,
                            .form = biome ? RECORD_STATE : RECORD_DELETED,
                            .action = action,
                            .author = write->author,
                            .files = biome ? bundle_retain(biome->source) : NULL};
    g_array_append_val(proposal->steps, ((struct step){record, .biome = biome}));
}

static bool propose(struct proposal *proposal, struct write *write, struct error *err)
{
    static proposer *const proposers[WRITE_KINDS] = {
        [WRITE_EDIT] = propose_edit,
        [WRITE_LAYER] = propose_layer,
        [WRITE_RESIZE] = propose_resize,
        [WRITE_UPLOAD] = propose_upload,
        [WRITE_COPY] = propose_copy,
        [WRITE_DRAFT] = propose_copy,
        [WRITE_REVERT] = propose_revert,
        [WRITE_TAKE_BACK] = propose_take_back,
        [WRITE_PUBLISH] = propose_publication,
        [WRITE_DELETE] = propose_deletion,
        [WRITE_BIOME] = propose_biome,
        [WRITE_DELETE_BIOME] = propose_biome_deletion,
        [WRITE_CONFIGURE] = propose_configuration,
    };
    if (write_is_of_biomes(write))
        return proposers[write->kind](proposal, write, NULL, err);

    const struct zone *now = proposal_zone(proposal, write->name);
    if (!now && (write->kind < WRITE_UPLOAD || write->kind > WRITE_DRAFT))
        return fail_no_zone(write->name, err);
    struct edition *target = premise_of(proposal, write_target(write))->left.edition;
    if (target)
        edition_ask(target, write->listing);
    if (!receipts_recall(proposal->service->receipts, write, err))
        return false;
    set_result(write, target);
    write->outcome.draft_revision = now ? now->revision : 0;
    return write->outcome.repeated ||
           (guard_check(&write->guard, "zone", write->name, now, now ? now->revision : 0, err) &&
            proposers[write->kind](proposal, write, now, err));
}

/* Leaves it resting on what it has read. */
static void drop_steps(struct proposal *proposal)
{
    GHashTableIter at;
    void *value;
    g_hash_table_iter_init(&at, proposal->premises);
    while (g_hash_table_iter_next(&at, NULL, &value))
        ((struct premise *)value)->left = ((struct premise *)value)->read;
    g_array_set_size(proposal->steps, 0);
}

void proposal_prepare(struct proposal *proposal)
{
    g_assert(this_thread_may_wait());
    int64_t started = clock_now_ns();
    g_array_set_size(proposal->steps, 0);
    g_hash_table_remove_all(proposal->premises);
    proposal->biomes_version = biomes_version(proposal->service->biomes);
    for (guint i = 0; i < proposal->writes->len; i++) {
        struct write *write = proposal->writes->pdata[i];
        write_forget_outcome(write);
        struct error err;
        if (propose(proposal, write, &err))
            continue;
        write->outcome.err = err;
        if (write->kind != WRITE_EDIT) /* which fails before it adds a step */
            drop_steps(proposal);
    }
    proposal->took_ns = clock_now_ns() - started;
}

bool proposal_is_quick(const struct proposal *proposal)
{
    return proposal->took_ns <= QUICK_NS;
}

void proposal_fail(struct proposal *proposal, const struct error *err)
{
    drop_steps(proposal);
    for (guint i = 0; i < proposal->writes->len; i++) {
        struct write *write = proposal->writes->pdata[i];
        write_forget_outcome(write);
        write->outcome.err = *err;
    }
}

static struct write *first_write(const struct proposal *proposal)
{
    return proposal->writes->pdata[0];
}

bool proposal_is_current(const struct proposal *proposal)
{
    struct service *service = proposal->service;
    if (proposal->biomes_version != biomes_version(service->biomes))
        return false;
    GHashTableIter at;
    void *name;
    void *premise;
    g_hash_table_iter_init(&at, proposal->premises);
    while (g_hash_table_iter_next(&at, &name, &premise))
        if (((struct premise *)premise)->read.revision != zones_revision(service->zones, name))
            return false;

    const struct write *write = first_write(proposal);
    if (!write_is_of_biomes(write) || write->outcome.err.kind != ERROR_NONE)
        return true;
    g_autoptr(GPtrArray) zones = zones_list(service->zones);
    for (guint i = 0; i < zones->len; i++) {
        const struct zone *zone = zones->pdata[i];
        if (biome_write_concerns(write, zone) &&
            !g_hash_table_contains(proposal->premises, zone->name))
            return false;
    }
    return true;
}

const char **proposal_zones(const struct proposal *proposal)
{
    return (const char **)g_hash_table_get_keys_as_array(proposal->premises, NULL);
}

bool proposal_depends_on(const struct proposal *proposal, const struct proposal *other)
{
    for (guint i = 0; i < other->steps->len; i++)
        if (g_hash_table_contains(proposal->premises,
                                  g_array_index(other->steps, struct step, i).record.name))
            return true;
    return false;
}

size_t proposal_bytes(const struct proposal *proposal)
{
    size_t bytes = 0;
    for (guint i = 0; i < proposal->steps->len; i++) {
        const struct record *record = &g_array_index(proposal->steps, struct step, i).record;
        bytes += (record->payload ? record->payload->size : 0) +
                 (record->files ? record->files->size : 0);
    }
    return bytes;
}

/* The zones that it brings and those that they replace. Edits change no zone's charge. */
static void list_exchange(const struct proposal *proposal, GPtrArray *coming, GPtrArray *going)
{
    GHashTableIter at;
    void *value;
    g_hash_table_iter_init(&at, proposal->premises);
    while (first_write(proposal)->kind != WRITE_EDIT && g_hash_table_iter_next(&at, NULL, &value)) {
        const struct premise *premise = value;
        if (premise->left.revision == premise->read.revision)
            continue;
        g_ptr_array_add(coming, (void *)edition_zone(premise->left.edition));
        g_ptr_array_add(going, (void *)edition_zone(premise->read.edition));
    }
}

void proposal_check_memory(struct proposal *proposal, const GPtrArray *earlier)
{
    struct service *service = proposal->service;
    struct write *write = first_write(proposal);
    if (write->kind == WRITE_EDIT || proposal->steps->len == 0)
        return;
    g_autoptr(GPtrArray) coming = g_ptr_array_new();
    g_autoptr(GPtrArray) going = g_ptr_array_new();
    for (guint i = 0; i < earlier->len; i++)
        list_exchange(earlier->pdata[i], coming, going);
    size_t before = zones_forecast(service->zones, coming, going) + biomes_bytes(service->biomes);
    list_exchange(proposal, coming, going);
    size_t after = zones_forecast(service->zones, coming, going) +
                   biomes_forecast(service->biomes, write->biome);

    size_t limit = service->options.zone_memory;
    if (after <= before || after <= limit)
        return;
    struct error err;
    fail(&err, ERROR_FULL,
         "this needs %zu bytes, which would bring zone memory to %zu; the limit (zone-memory) is "
         "%zu bytes",
         after - before, after, limit);
    proposal_fail(proposal, &err);
}

void proposal_append(struct proposal *proposal, int64_t *sequence)
{
    g_assert(writer_is_this_thread(proposal->service->writer));
    for (guint i = 0; i < proposal->steps->len; i++) {
        struct record *record = &g_array_index(proposal->steps, struct step, i).record;
        record->time_ms = clock_wall_ms();
        store_append(proposal->service->store, record);
        *sequence = record->sequence;
    }
}

void proposal_publish(struct proposal *proposal)
{
    g_assert(writer_is_this_thread(proposal->service->writer));
    struct service *service = proposal->service;
    const struct write *write = first_write(proposal);
    if (write->configured && write->outcome.err.kind == ERROR_NONE)
        biomes_configure(service->biomes, write->configured);
    for (guint i = 0; i < proposal->steps->len; i++) {
        const struct step *step = &g_array_index(proposal->steps, struct step, i);
        if (!step->change) {
            biomes_publish(service->biomes, step->record.name, step->biome, step->record.revision);
            continue;
        }
        change_publish(service, step->change, &step->record);
        history_note_revision(service, step->change->name, step->change->revision);
        if (strcmp(step->record.action, "edit") == 0)
            atomic_fetch_add(&service->counters.edits, 1);
    }
}
