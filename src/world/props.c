#include "world/props.h"

#include <glib.h>

/* Drawing order mostly runs down the scene, so neighbours in the list lie close together, and one
 * test passes over a whole group. */
enum { GROUP = 32 };

struct props {
    gatomicrefcount refs;
    struct prop *list;
    size_t count;
    struct bounds *groups;
    struct bounds bounds;
};

static struct bounds prop_bounds(const struct prop *prop)
{
    return bounds_moved(prop->sprite->bounds, prop->at);
}

struct props *props_new(const struct prop *list, size_t count)
{
    struct props *props = g_new0(struct props, 1);
    g_atomic_ref_count_init(&props->refs);
    props->list = g_memdup2(list, sizeof *list * count);
    props->count = count;
    props->groups = g_new(struct bounds, count / GROUP + 1);
    props->bounds = bounds_empty();
    for (size_t i = 0; i < count; i++) {
        struct bounds own = prop_bounds(&list[i]);
        props->groups[i / GROUP] = i % GROUP ? bounds_union(props->groups[i / GROUP], own) : own;
        props->bounds = bounds_union(props->bounds, own);
    }
    return props;
}

struct props *props_retain(struct props *props)
{
    if (props)
        g_atomic_ref_count_inc(&props->refs);
    return props;
}

void props_release(struct props *props)
{
    if (!props || !g_atomic_ref_count_dec(&props->refs))
        return;
    g_free(props->list);
    g_free(props->groups);
    g_free(props);
}

struct bounds props_bounds(const struct props *props)
{
    return props->bounds;
}

size_t props_bytes(const struct props *props)
{
    return props->count * (sizeof(struct prop) + sizeof(struct bounds) / GROUP);
}

void props_visit(const struct props *props, struct bounds region, prop_visitor *visit,
                 void *context)
{
    for (size_t first = 0; first < props->count; first += GROUP) {
        if (!bounds_meet(props->groups[first / GROUP], region))
            continue;
        for (size_t i = first; i < MIN(first + GROUP, props->count); i++)
            if (bounds_meet(prop_bounds(&props->list[i]), region))
                visit(context, &props->list[i]);
    }
}
