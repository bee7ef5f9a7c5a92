#include "formats/tiled/import.h"

bool check_tile(const struct tileset *tileset, uint32_t id, const struct flat_layer *layer,
                const char *user, struct error *err)
{
    const struct lack *lack = tileset && !tileset->is_built_in ? tileset_lack(tileset, id) : NULL;
    return !lack || !layer_shows(layer) ||
           fail(err, lack->kind, "%.400s; layer \"%.64s\" needs it%s", lack->message, layer->name,
                user);
}

char *describe_stale_id(uint32_t global_id, const struct tileset *tileset, uint32_t id)
{
    return tileset ? g_strdup_printf("there is no tile %u (%u of tileset \"%.64s\")", global_id, id,
                                     tileset->name)
                   : g_strdup_printf("there is no tile %u in any tileset", global_id);
}

/* A layer's stale cells of one tileset make one warning. */
struct stale {
    const struct tileset *tileset;
    uint32_t global_id, id;
    struct tile_pos at;
    size_t count;
};

static void count_stale(GArray *all, struct stale cell)
{
    enum { MAX_KINDS = 8 };
    guint i = 0;
    while (i < all->len && g_array_index(all, struct stale, i).tileset != cell.tileset)
        i++;
    if (i == all->len && i < MAX_KINDS)
        g_array_append_val(all, cell);
    g_array_index(all, struct stale, MIN(i, MAX_KINDS - 1)).count++;
}

static bool check_cell(const struct import *import, const struct flat_layer *layer,
                       struct stale cell, GArray *stale, struct error *err)
{
    cell.id = cell.global_id;
    cell.tileset = catalogue_split(import->catalogue, &cell.id);
    if (!cell.tileset || !tileset_lack(cell.tileset, cell.id)) {
        count_stale(stale, cell);
        return true;
    }
    if (check_tile(cell.tileset, cell.id, layer, "", err))
        return true;
    g_autofree char *place = g_strdup_printf(" at (%d, %d)", cell.at.x, cell.at.y);
    return check_tile(cell.tileset, cell.id, layer, place, err);
}

bool check_cells(struct import *import, const struct flat_layer *layer, const struct zone *zone,
                 const struct grid *grid, struct error *err)
{
    g_autoptr(GArray) stale = g_array_new(FALSE, FALSE, sizeof(struct stale));
    uint32_t row[MAX_ZONE_SIDE];
    for (int y = 0; y < zone->height; y++) {
        grid_read_row(grid, (struct tile_pos){0, y}, zone->width, row);
        for (int x = 0; x < zone->width; x++) {
            struct stale cell = {.global_id = row[x] & CELL_ID_MASK,
                                 .at = {x + zone->origin.x, y + zone->origin.y}};
            if (!art_has(zone->art, cell.global_id) && !check_cell(import, layer, cell, stale, err))
                return false;
        }
    }
    for (guint i = 0; i < stale->len; i++) {
        const struct stale *first = &g_array_index(stale, struct stale, i);
        g_autofree char *what = describe_stale_id(first->global_id, first->tileset, first->id);
        forgive(&import->remarks, "layer \"%.64s\" at (%d, %d): %s; %zu such %s not drawn",
                layer->name, first->at.x, first->at.y, what, first->count,
                first->count == 1 ? "cell is" : "cells are");
    }
    return true;
}
