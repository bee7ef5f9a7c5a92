#include "service/write.h"

#include <semaphore.h>

#include "base/this_thread.h"
#include "service/chunk_list.h"
#include "service/parts.h"
#include "service/writer.h"
#include "world/lineage.h"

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

bool write_submit(struct service *service, struct write *write, struct error *err)
{
    if (write->kind == WRITE_PUBLISH) {
        const struct zone *draft = zones_acquire(service->zones, write->name);
        const char *live = draft ? draft->lineage->draft_of : "";
        g_strlcpy(write->live, *live ? live : write->name, sizeof write->live);
        zone_release(draft);
    }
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
    return write->kind >= WRITE_BIOME;
}
