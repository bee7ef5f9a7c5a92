#include "world/lineage.h"

#include <string.h>

#include "world/zone.h"

static struct lineage *lineage_copy(const struct lineage *model)
{
    struct lineage *copy = g_atomic_rc_box_new0(struct lineage);
    if (model)
        *copy = *model;
    bytes_retain(copy->upload);
    zone_retain(copy->base);
    return copy;
}

struct lineage *lineage_retain(struct lineage *lineage)
{
    return lineage ? g_atomic_rc_box_acquire(lineage) : NULL;
}

static void clear_lineage(void *data)
{
    struct lineage *lineage = data;
    bytes_release(lineage->upload);
    zone_release(lineage->base);
}

void lineage_release(struct lineage *lineage)
{
    if (lineage)
        g_atomic_rc_box_release_full(lineage, clear_lineage);
}

void lineage_set_upload(struct lineage *lineage, struct bytes *upload)
{
    bytes_retain(upload);
    bytes_release(lineage->upload);
    lineage->upload = upload;
}

bool lineage_same_upload(const struct lineage *a, const struct lineage *b)
{
    const struct bytes *first = a ? a->upload : NULL;
    const struct bytes *second = b ? b->upload : NULL;
    return first == second || (first && second && first->size == second->size &&
                               memcmp(first->data, second->data, first->size) == 0);
}

void lineage_set_base(struct lineage *lineage, const struct zone *cells, int64_t revision)
{
    struct zone *base = zone_copy(cells);
    /* Or each draft would keep all the bases before its own alive. */
    g_clear_pointer(&base->lineage, lineage_release);
    g_strlcpy(base->name, lineage->draft_of, sizeof base->name);
    base->revision = revision;
    zone_release(lineage->base);
    lineage->base = base;
    lineage->base_revision = revision;
}

struct lineage *zone_own_lineage(struct zone *zone, const struct lineage *model)
{
    struct lineage *own = lineage_copy(model);
    lineage_release(zone->lineage);
    return zone->lineage = own;
}
