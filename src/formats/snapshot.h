/* Zones as the store keeps them: a whole state, or the difference between two. Users' databases
 * hold these bytes, so a change needs a new format number. docs/storage.md gives the layout. */
#ifndef ISOBAKE_FORMATS_SNAPSHOT_H
#define ISOBAKE_FORMATS_SNAPSHOT_H

#include "formats/grids.h"

/* An imported zone's art and layers are not in it: they come from its source files. */
struct bytes *snapshot_write(const struct zone *zone);

/* `source` is the zone's files, if it was imported. `similar`, if not NULL, saves importing them
 * again when it has the same ones. A code that the biome no longer has is kept, and draws nothing.
 */
struct zone *snapshot_read(const struct bytes *payload, const struct bundle *source,
                           const struct zone *similar, struct biome_lookup biomes,
                           struct error *err);

/* Between two zones of the same shape that differ in at most MAX_EDIT_AREA cells. */
struct bytes *delta_write(const struct zone *before, const struct zone *after);
/* `payload` may be NULL, for no difference. */
bool delta_apply(struct zone *zone, const struct bytes *payload, struct error *err);

#endif
