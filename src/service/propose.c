#include "service/propose.h"

#include <string.h>

#include "formats/delta.h"
#include "formats/diff_json.h"
#include "formats/payload.h"
#include "formats/snapshot.h"
#include "service/change.h"
#include "service/parts.h"
#include "service/receipts.h"
#include "world/lineage.h"

enum {
    MAX_NOTED_LAYERS = 8,
    MAX_NOTED_TEXT = MAX_NOTE_BYTES / 8, /* of their names; JSON may take six bytes for one */
};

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
    bool replaces = write_traits[write->kind].replaces_whole && !write->merges;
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

bool propose(struct proposal *proposal, struct write *write, struct error *err)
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
    if (!now && !write_traits[write->kind].may_create)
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
