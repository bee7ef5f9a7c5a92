#include "service/write.h"

#include <semaphore.h>
#include <string.h>

#include "base/this_thread.h"
#include "service/chunk_list.h"
#include "service/parts.h"
#include "service/writer.h"
#include "world/lineage.h"

const struct write_traits write_traits[] = {
    [WRITE_EDIT] = {.takes_key = true},
    [WRITE_LAYER] = {.takes_key = true},
    [WRITE_RESIZE] = {.takes_key = true},
    [WRITE_UPLOAD] = {.may_create = true, .replaces_whole = true},
    [WRITE_COPY] = {.may_create = true, .replaces_whole = true},
    [WRITE_DRAFT] = {.may_create = true, .replaces_whole = true},
    [WRITE_REVERT] = {.replaces_whole = true, .takes_key = true},
    [WRITE_TAKE_BACK] = {.takes_key = true},
    [WRITE_PUBLISH] = {.takes_key = true},
    [WRITE_BIOME] = {.is_of_biomes = true},
    [WRITE_DELETE_BIOME] = {.is_of_biomes = true},
    [WRITE_CONFIGURE] = {.is_of_biomes = true},
};

static void clear_choice(void *choice)
{
    g_free(((struct choice *)choice)->layer);
}

struct write *write_new(enum write_kind kind, const char *name, const char *author)
{
    struct write *write = g_new0(struct write, 1);
    write->kind = kind;
    g_strlcpy(write->name, name, sizeof write->name);
    write->author = g_strdup(author ? author : "");
    write->guard.revision = write->revision = ANY_REVISION;
    write->prefer = SIDE_NEITHER;
    write->choices = g_array_new(FALSE, FALSE, sizeof(struct choice));
    g_array_set_clear_func(write->choices, clear_choice);
    write->outcome.dirty = chunk_list_new();
    return write;
}

void write_forget_outcome(struct write *write)
{
    struct outcome *outcome = &write->outcome;
    edition_release(outcome->result);
    conflicts_clear(&outcome->conflicts);
    *outcome = (struct outcome){.dirty = g_array_set_size(outcome->dirty, 0)};
}

void write_free(struct write *write)
{
    if (!write)
        return;
    write_forget_outcome(write);
    g_array_unref(write->outcome.dirty);
    g_free(write->author);
    guard_clear(&write->guard);
    g_free(write->key);
    edit_batch_clear(&write->batch);
    zone_release(write->zone);
    g_free(write->layer);
    g_array_unref(write->choices);
    biome_release(write->biome);
    if (write->configured)
        g_ptr_array_unref(write->configured);
    g_free(write);
}

static size_t cost_of_edits(const struct edit_batch *batch)
{
    size_t cost = 0;
    for (size_t i = 0; i < batch->count; i++) {
        struct tile_rect area = batch->edits[i].area;
        cost += (size_t)CLAMP(area.width, 0, MAX_ZONE_SIDE) * CLAMP(area.height, 0, MAX_ZONE_SIDE);
    }
    return cost;
}

static size_t cost_of_redrawing(struct service *service, const struct write *write)
{
    g_autoptr(GPtrArray) zones = zones_list(service->zones);
    size_t cost = 0;
    for (guint i = 0; i < zones->len; i++)
        cost += biome_write_concerns(write, zones->pdata[i]) ? cells_of(zones->pdata[i]) : 0;
    return cost;
}

/* `now` may be NULL. A take-back or a publication is mostly of a few cells. */
static size_t cost_of(struct service *service, const struct write *write, const struct zone *now)
{
    switch (write->kind) {
    case WRITE_EDIT:
        return cost_of_edits(&write->batch);
    case WRITE_TAKE_BACK:
    case WRITE_PUBLISH:
    case WRITE_DELETE:
    case WRITE_DELETE_BIOME:
        return 0;
    case WRITE_BIOME:
    case WRITE_CONFIGURE:
        return cost_of_redrawing(service, write);
    default:
        return cells_of(now) + cells_of(write->zone) +
               (size_t)write->area.width * write->area.height;
    }
}

bool write_submit(struct service *service, struct write *write, struct error *err)
{
    const struct zone *now = zones_acquire(service->zones, write->name);
    bool is_draft = now && now->lineage->base;
    g_strlcpy(write->live, is_draft ? now->lineage->draft_of : write->name, sizeof write->live);
    write->cost = cost_of(service, write, now);
    zone_release(now);
    return writer_submit(service->writer, write, err);
}

static void post(struct write *write)
{
    sem_post(write->context);
}

bool write_perform(struct service *service, struct write *write, struct error *err)
{
    g_assert(this_thread_may_wait());
    sem_t finished;
    sem_init(&finished, 0, 0);
    write->done = post;
    write->context = &finished;
    if (write_submit(service, write, &write->outcome.err))
        while (sem_wait(&finished) != 0)
            continue; /* interrupted */
    write->context = NULL;
    sem_destroy(&finished);
    *err = write->outcome.err;
    return err->kind == ERROR_NONE;
}

const char *write_target(const struct write *write)
{
    return write->kind == WRITE_PUBLISH ? write->live : write->name;
}

bool write_is_of_biomes(const struct write *write)
{
    return write_traits[write->kind].is_of_biomes;
}

bool biome_write_concerns(const struct write *write, const struct zone *zone)
{
    return write->kind == WRITE_CONFIGURE ? *zone->biome : strcmp(zone->biome, write->name) == 0;
}

size_t cells_of(const struct zone *zone)
{
    return zone ? zone_grid_bytes(zone) / sizeof(uint32_t) : 0;
}
