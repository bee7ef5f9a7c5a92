/* The ways to divide a scene into chunks. In each, every pixel has one owner. */
#ifndef ISOBAKE_WORLD_CUT_H
#define ISOBAKE_WORLD_CUT_H

#include "base/error.h"
#include "world/projection.h"

enum cut_kind {
    CUT_DIAMONDS, /* of tiles, each in an image that is half transparent */
    CUT_SQUARES,  /* of scene pixels, with (0, 0) at the corner of square (0, 0) */
    CUT_KINDS,
};

enum { SQUARE_SIDE = 512 };

struct cut {
    enum cut_kind kind;
    int chunk_size; /* tiles along a diamond's side */
};

/* By enum cut_kind. */
extern const char *const cut_names[CUT_KINDS];
/* Whether there is one of that name, in any letter case. */
bool cut_named(const char *name, enum cut_kind *kind);

struct chunk_pos {
    int cx, cy;
};

/* Inclusive. */
struct chunk_range {
    struct chunk_pos first, last;
};

/* Diamonds where there are any. Every projection has squares. */
enum cut_kind default_cut(const struct projection *projection);
bool cut_suits(enum cut_kind kind, const struct projection *projection);
/* The same, failing with an error of that kind. */
bool cut_check(enum cut_kind kind, const struct projection *projection, enum error_kind fault,
               struct error *err);

/* The pixels that the chunk owns. */
struct bounds chunk_bounds(struct cut cut, struct chunk_pos chunk);
/* Where its image lies in the scene. */
struct scene_rect chunk_rect(struct cut cut, struct chunk_pos chunk);
/* Holds every chunk that `bounds` meets. */
struct chunk_range chunks_under(struct cut cut, struct bounds bounds);
/* The one that owns the tile's centre. */
struct chunk_pos chunk_of_tile(struct cut cut, const struct projection *projection,
                               struct tile_pos tile);

static inline bool chunk_range_has(struct chunk_range range, struct chunk_pos chunk)
{
    return chunk.cx >= range.first.cx && chunk.cx <= range.last.cx && chunk.cy >= range.first.cy &&
           chunk.cy <= range.last.cy;
}

#endif
