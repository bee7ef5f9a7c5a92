/* Something that a user wants changed, and what came of it. */
#ifndef ISOBAKE_SERVICE_WRITE_H
#define ISOBAKE_SERVICE_WRITE_H

#include "service/parts.h"
#include "world/edit.h"

enum write_kind {
    WRITE_EDIT,   /* `batch` */
    WRITE_ZONE,   /* `zone`, `only_create` */
    WRITE_REVERT, /* `zone`, `batch.if_revision` */
    WRITE_DELETE,
    WRITE_BIOME,     /* `biome` */
    WRITE_CONFIGURE, /* `configured` */
};

struct write {
    enum write_kind kind;
    char name[MAX_NAME + 1];
    char *author;
    struct edit_batch batch;
    struct zone *zone;
    struct edition *edition; /* of `zone` */
    struct bytes *payload;   /* likewise */
    struct listing listing;  /* of `dirty`; diamonds give way to squares where there are none */
    bool only_create;
    struct biome *biome;
    GPtrArray *configured;

    /* Called on the writer's thread, once it is durable and published, or has failed. */
    void (*done)(struct write *write);
    void *context;

    struct error err;       /* ERROR_NONE on success */
    struct edition *result; /* the zone afterwards */
    GArray *dirty;
    int64_t changed;
    bool created;
};

/* `author` may be NULL. */
struct write *write_new(enum write_kind kind, const char *name, const char *author);
/* Frees all that it points to but `context`. Accepts NULL. */
void write_free(struct write *write);

/* Takes over `zone`, and does the slow part of storing it, so that the writer need not. */
void write_set_zone(struct write *write, const struct service *service, struct zone *zone);

#endif
