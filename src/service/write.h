/* Something that a user wants changed, and what came of it. */
#ifndef ISOBAKE_SERVICE_WRITE_H
#define ISOBAKE_SERVICE_WRITE_H

#include "service/guard.h"
#include "service/service.h"
#include "world/edit.h"
#include "world/merge.h"

/* With the fields that each reads. */
enum write_kind {
    WRITE_EDIT,      /* `batch` */
    WRITE_LAYER,     /* the cells of `zone`, into `layer` */
    WRITE_RESIZE,    /* `area` */
    WRITE_UPLOAD,    /* `zone`, `merges`, `prefer`; ours is the upload */
    WRITE_COPY,      /* of `zone`, a served one */
    WRITE_DRAFT,     /* likewise */
    WRITE_REVERT,    /* to `revision` */
    WRITE_TAKE_BACK, /* `revision`, `spares_repainted`; ours is the zone now */
    WRITE_PUBLISH,   /* `prefer`, `choices`, its zone's `revision`; ours is the draft */
    WRITE_DELETE,
    WRITE_BIOME, /* `biome` */
    WRITE_DELETE_BIOME,
    WRITE_CONFIGURE, /* `configured` */
    WRITE_KINDS,
};

struct write_traits {
    bool is_of_biomes;
    bool may_create;     /* its zone need not exist */
    bool replaces_whole; /* unless it merges */
    bool takes_key;      /* the others have the same effect however often they are sent */
};

/* By enum write_kind. */
extern const struct write_traits write_traits[WRITE_KINDS];

/* The side that is to win a conflict, as a user says it. */
struct choice {
    char *layer; /* a name; NULL to go by the settlement's index */
    struct settlement settlement;
};

struct outcome {
    struct error err;       /* ERROR_NONE on success */
    struct edition *result; /* the zone afterwards; NULL if there is none */
    int64_t revision;       /* its revision, or for a repeat the one that the first made */
    GArray *dirty;
    int64_t changed, skipped;
    bool created;
    bool revised;  /* it made a revision, or would have */
    bool repeated; /* its key was known, so nothing was done */

    struct conflicts conflicts; /* on failure, those that are in the way */
    int64_t kept, discarded;    /* of the cells painted since the last upload */
    int64_t replaced;           /* the revision that held them */
    int64_t draft_revision;
};

struct write {
    enum write_kind kind;
    char name[MAX_NAME + 1];
    char *author;
    struct guard guard;
    char *key;           /* the caller's name for it, so that it is done once; may be NULL */
    struct hash request; /* tells another write with that key from this one */
    bool dry_run;
    struct listing listing; /* of `dirty`; diamonds give way to squares where there are none */

    struct edit_batch batch;
    const struct zone *zone;
    char *layer;
    struct tile_rect area;
    int64_t revision; /* or ANY_REVISION */
    bool merges, spares_repainted;
    enum side prefer;
    GArray *choices;
    struct biome *biome;
    GPtrArray *configured;

    /* Set as it is queued. */
    char live[MAX_NAME + 1]; /* a draft's zone */
    size_t cost;             /* the cells that it will go over, as far as that can be told */

    /* Called on another thread, once it is durable and published, or has failed. */
    void (*done)(struct write *write);
    void *context;
    struct outcome outcome;
};

/* `author` may be NULL. */
struct write *write_new(enum write_kind kind, const char *name, const char *author);
/* Frees all that it points to but `context`. Accepts NULL. */
void write_free(struct write *write);
/* Makes it as if the write had not been tried. */
void write_forget_outcome(struct write *write);

/* Queues the write, which must live until its `done` is called. Fails if the queue is full. */
bool write_submit(struct service *service, struct write *write, struct error *err);
/* The same, but it waits for the outcome. */
bool write_perform(struct service *service, struct write *write, struct error *err);

/* The zone whose revision it makes, or the biome's name. */
const char *write_target(const struct write *write);
bool write_is_of_biomes(const struct write *write);
/* Whether a write of biomes bears on that zone. */
bool biome_write_concerns(const struct write *write, const struct zone *zone);
/* As a measure of work; 0 for NULL. */
size_t cells_of(const struct zone *zone);

#endif
