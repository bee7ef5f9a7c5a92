/* Chunks and pictures, through the cache. A function that returns true has its result at once;
 * otherwise `done` is called, from any thread, and maybe before the function returns. */
#ifndef ISOBAKE_SERVICE_IMAGES_H
#define ISOBAKE_SERVICE_IMAGES_H

#include "render/picture.h"
#include "service/parts.h"

bool images_get_chunk(struct service *service, const struct zone *zone, struct chunk_pos chunk,
                      struct cache_waiter *waiter);

/* `version` is picture_version(). */
bool images_get_picture(struct service *service, const struct zone *zone,
                        const struct picture *picture, struct hash version,
                        struct cache_waiter *waiter);

/* One frame of the game: its chunks are baked as needed, and none of them evicts another. The
 * caller sets the first four fields. */
struct frame {
    const struct zone *zone;
    const GArray *chunks;
    void (*done)(struct frame *frame);
    void *context;
    int baked;
    bool refused; /* the bake queue was full; `err` says so */
    struct error err;

    struct service *service;
    struct frame_part *parts;
    atomic_int pending;
};

bool images_get_frame(struct service *service, struct frame *frame);

/* Makes the next request for each chunk bake it again, if it was baked before `revision`. */
void images_mark_dirty(struct service *service, const char *zone, const GArray *chunks,
                       int64_t revision);
void images_forget_chunks(struct service *service, const char *zone, const GArray *chunks);
/* Drops all of a zone's chunks and pictures. */
void images_forget(struct service *service, const char *zone);

#endif
