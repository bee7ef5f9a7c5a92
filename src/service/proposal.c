#include "service/proposal.h"

#include <string.h>

#include "base/this_thread.h"
#include "service/change.h"
#include "service/history.h"
#include "service/parts.h"
#include "service/propose.h"
#include "service/writer.h"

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

    const struct write *write = proposal_first(proposal);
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
    while (proposal_first(proposal)->kind != WRITE_EDIT &&
           g_hash_table_iter_next(&at, NULL, &value)) {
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
    struct write *write = proposal_first(proposal);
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
    const struct write *write = proposal_first(proposal);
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
