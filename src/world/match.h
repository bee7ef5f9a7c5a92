/* Which place, layer and tile of one zone is which of another. Places go by the map's own
 * coordinates, and layers and tilesets by their names, so that a map that has grown or been put in
 * another order still has the same cells. */
#ifndef ISOBAKE_WORLD_MATCH_H
#define ISOBAKE_WORLD_MATCH_H

#include <glib.h>

#include "world/zone.h"

enum { UNMATCHED = -1 };

#define UNMATCHED_CELL UINT32_MAX

struct match {
    const struct zone *from, *to; /* borrowed */
    struct tile_pos shift;        /* from a place in one to the same place in the other */
    int16_t layers[MAX_LAYERS];   /* by index in `from`: the index in `to`, or UNMATCHED */
    int *tilesets;                /* likewise; NULL unless they are two imports */
    bool same_ids;                /* a tile has one id in both */
};

void match_init(struct match *match, const struct zone *from, const struct zone *to);
void match_clear(struct match *match);

static inline struct tile_pos match_place(const struct match *match, struct tile_pos at)
{
    return (struct tile_pos){at.x + match->shift.x, at.y + match->shift.y};
}

/* The same for a pixel of the scene: what to add to it. */
struct scene_pos match_scene_shift(const struct match *match);
/* What `to` calls that cell of `from`; UNMATCHED_CELL if it has no such tileset. */
uint32_t match_cell(const struct match *match, uint32_t cell);
/* Whether the two cover the same tiles. */
bool match_same_area(const struct match *match);

/* Of a stored zone: the same for as long as a place, a layer's index and a cell's value keep their
 * meanings, so that an edit which was made for one snapshot suits the other. */
struct hash match_key(const struct zone *zone);

#endif
