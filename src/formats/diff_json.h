/* A diff, and a merge's conflicts, as the API gives them. */
#ifndef ISOBAKE_FORMATS_DIFF_JSON_H
#define ISOBAKE_FORMATS_DIFF_JSON_H

#include <jansson.h>

#include "world/merge.h"

/* With at most `limit` of its cells and as many of its objects, each from `offset` on. */
json_t *diff_json(const struct diff *diff, int64_t offset, int64_t limit);

/* Sets `conflict_count` and `conflicts`. `names` are the keys of the sides' cells. */
void conflicts_json(json_t *object, const struct conflicts *conflicts,
                    const char *const names[SIDES]);

/* {x, y, w, h}, or null for 0x0. */
json_t *area_json(struct tile_rect area);
/* The list of those bits' names. */
json_t *bits_json(unsigned bits, const char *const *names);
/* {NAME: {from, to}} for each that differs between two JSON objects. One that is absent is null. */
json_t *property_changes_json(const char *before, const char *after);

/* "added", "removed", "moved" or "changed". */
const char *object_change_name(const struct object_change *change);
/* The first, second or last of those; NULL if only its cells differ, or nothing. */
const char *layer_change_name(const struct diff *diff, int layer);

#endif
