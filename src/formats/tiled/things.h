/* What stands free of the grid, from when it is read until it is a layer's props. */
#ifndef ISOBAKE_FORMATS_TILED_THINGS_H
#define ISOBAKE_FORMATS_TILED_THINGS_H

#include "formats/tiled/remarks.h"
#include "formats/tiled/stamp.h"
#include "world/zone.h"

enum { MAX_THINGS = 1 << 17 };

struct timed_stamp {
    struct stamp stamp;
    int milliseconds;
};

struct thing {
    struct look *look; /* things_add() sets it */
    struct point at;   /* of its anchor, in whole scene pixels */
    double depth;      /* for its reader to sort by */
    int foot;
    bool is_backdrop;
};

/* Of one map. All those that look alike share their sprites. */
struct things *things_new(void);
void things_free(struct things *things);

/* Appends it to `placed`, a layer's list. It has one frame if it is still. */
bool things_add(struct things *things, GArray *placed, struct thing thing,
                const struct timed_stamp *frames, int frame_count, struct error *err);
/* Whether sprites that differ only by a fraction of a pixel can still be afforded. */
bool things_have_room(const struct things *things);

/* Makes all their sprites, which `art` adopts. */
bool things_make(struct things *things, struct art *art, struct remarks *remarks,
                 struct error *err);
/* After that: gives the zone's layer the props of those `placed` that are near enough to it. */
bool things_give(struct things *things, const GArray *placed, const struct zone *zone,
                 struct layer *layer, struct remarks *remarks, struct error *err);

#endif
