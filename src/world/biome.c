#include "world/biome.h"

#include <glib.h>

struct biome *biome_new(const char *name, struct art *art, struct bundle *source)
{
    struct biome *biome = g_new0(struct biome, 1);
    g_atomic_ref_count_init(&biome->refs);
    g_strlcpy(biome->name, name, sizeof biome->name);
    biome->art = art_retain(art);
    biome->source = bundle_retain(source);
    return biome;
}

struct biome *biome_retain(struct biome *biome)
{
    if (biome)
        g_atomic_ref_count_inc(&biome->refs);
    return biome;
}

void biome_release(struct biome *biome)
{
    if (!biome || !g_atomic_ref_count_dec(&biome->refs))
        return;
    art_release(biome->art);
    bundle_release(biome->source);
    g_free(biome);
}
