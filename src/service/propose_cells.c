/* The writes that need nothing but the zone as it is. */
#include <string.h>

#include "formats/resize.h"
#include "service/propose.h"

bool propose_edit(struct proposal *proposal, struct write *write, const struct zone *now,
                  struct error *err)
{
    const char *shape = write->batch.if_shape;
    if (shape && strcmp(shape, hash_text(match_key(now)).digits) != 0)
        return fail(err, ERROR_CONFLICT,
                    "the zone has been resized or replaced since it had that shape");
    g_autoptr(GArray) repainted = g_array_new(FALSE, FALSE, sizeof(struct cell_run));
    struct edit_report report = {.repainted = repainted};
    struct zone *edited = zone_edit(now, &write->batch, &report, err);
    if (!edited)
        return false;
    write->outcome.skipped = report.skipped;
    proposal_revise(proposal, write,
                    (struct revision){write->name, edited, "edit", .repainted = repainted});
    return true;
}

bool propose_layer(struct proposal *proposal, struct write *write, const struct zone *now,
                   struct error *err)
{
    const struct zone *cells = write->zone;
    int layer;
    if (!zone_find_tile_layer(now, write->layer, &layer, err))
        return false;
    if (cells->width != now->width || cells->height != now->height)
        return fail(err, ERROR_INVALID, "the grid has %dx%d tiles, but the zone has %dx%d",
                    cells->width, cells->height, now->width, now->height);
    if (!hash_equal(art_identity(cells->art), art_identity(now->art)))
        return fail(err, ERROR_CONFLICT,
                    "the zone got other art while the grid was being read; send it again");

    struct zone *zone = zone_copy(now);
    for (struct tile_pos at = {0, 0}; at.y < zone->height; at.y++) {
        uint32_t row[MAX_ZONE_SIDE];
        grid_read_row(cells->layers[0].grid, at, zone->width, row);
        grid_write_row(zone_grid_to_write(zone, layer), at, zone->width, row);
    }
    /* A grid may hold codes that its biome has lost, and has all its sprites already. */
    if (zone->source && !zone_prepare(zone, err)) {
        zone_release(zone);
        return false;
    }
    proposal_revise(proposal, write, (struct revision){write->name, zone, .action = "edit"});
    return true;
}

bool propose_resize(struct proposal *proposal, struct write *write, const struct zone *now,
                    struct error *err)
{
    struct tile_rect area = write->area;
    if (area.x == 0 && area.y == 0 && area.width == now->width && area.height == now->height)
        return true;
    struct zone *zone = zone_resize(now, area, err);
    if (zone)
        proposal_revise(
            proposal, write,
            (struct revision){write->name, zone_succeeding(now, zone), .action = "resize"});
    return zone != NULL;
}

bool propose_deletion(struct proposal *proposal, struct write *write, const struct zone *now,
                      struct error *err)
{
    (void)now, (void)err;
    proposal_revise(proposal, write, (struct revision){write->name, .action = "delete"});
    return true;
}
