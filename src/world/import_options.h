/* What, beside its files, decides the zone that a map becomes. The store keeps it with them. */
#ifndef ISOBAKE_WORLD_IMPORT_OPTIONS_H
#define ISOBAKE_WORLD_IMPORT_OPTIONS_H

#include "base/shelf.h"
#include "world/geometry.h"

/* A stored zone is imported again at each start, by the rules that it was first imported by. What
 * would give it other layers, cells or pixels therefore needs a new number: see docs/storage.md. */
enum { FIRST_IMPORT_RULES = 1, IMPORT_RULES = 2 };

struct import_options {
    int rules;     /* 0 for the newest */
    bool native;   /* an isometric map keeps its own grid */
    bool strict;   /* a fault that could be forgiven refuses the map */
    char **hidden; /* layers and groups to hide, by name; NULL-ended, or NULL */
    /* The zone in the map's tiles, once it has been resized; else 0x0. */
    struct tile_rect area;
};

void import_options_clear(struct import_options *options);
/* A share of a copy as it is stored: with the number of its rules, and not strict. */
struct share *import_options_share(const struct import_options *options);
/* Whether they make the same zone of a map that both accept. */
bool import_options_equal(const struct import_options *a, const struct import_options *b);

#endif
