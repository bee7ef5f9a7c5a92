/* Chunks and pictures, through the cache. A function that returns true has its result at once;
 * otherwise `done` is called, from any thread, and maybe before the function returns. */
#ifndef ISOBAKE_SERVICE_IMAGES_H
#define ISOBAKE_SERVICE_IMAGES_H

#include "cache/cache.h"
#include "render/picture.h"
#include "service/service.h"

/* From here on, a small picture is drawn in the painters' second lane. */
enum { MANY_CELLS_IN_SIGHT = 1 << 18 };

bool images_get_chunk(struct service *service, const struct chunks *chunks,
                      struct encoding encoding, struct chunk_pos chunk,
                      struct cache_waiter *waiter);

/* `version` is the encoding_version() of its picture_version(). */
bool images_get_picture(struct service *service, const struct zone *zone,
                        const struct picture *picture, struct encoding encoding,
                        struct hash version, struct cache_waiter *waiter);

/* One frame of the game: its chunks are baked as needed, and none of them evicts another. The
 * caller sets the first six fields. */
struct view_bake {
    const struct chunks *cut;
    struct encoding encoding;
    const GArray *chunks;
    void (*done)(struct view_bake *frame);
    void *context;
    bool (*has_left)(void *context); /* may be NULL */
    int baked;
    bool refused; /* the bake queue was full; `err` says so */
    struct error err;

    struct service *service;
    struct view_part *parts;
    atomic_int pending;
};

bool images_bake_view(struct service *service, struct view_bake *frame);

/* Makes the next request for each chunk, in any encoding, bake it again, if it was baked before
 * `revision`. */
void images_mark_dirty(struct service *service, const char *zone, enum cut_kind cut,
                       const GArray *chunks, int64_t revision);
void images_forget_chunks(struct service *service, const char *zone, enum cut_kind cut,
                          const GArray *chunks);
/* Drops all of a zone's chunks and pictures. */
void images_forget(struct service *service, const char *zone);

#endif
