/* The zones as they are now, each with its latest events. Any thread reads. A zone is published by
 * the writer, or by its line for another daemon, and never by both at once. */
#ifndef ISOBAKE_SERVICE_ZONES_H
#define ISOBAKE_SERVICE_ZONES_H

#include <glib.h>

#include "service/edition.h"

struct zones *zones_new(void);
void zones_free(struct zones *zones);

/* The zone as it is now, or NULL if there is none. Never changes; release it when done. */
const struct zone *zones_acquire(struct zones *zones, const char *name);
/* The same, with its chunks. */
struct edition *zones_acquire_edition(struct zones *zones, const char *name);
/* All of them, by name. The array releases them. */
GPtrArray *zones_list(struct zones *zones);
/* The last revision under that name, which outlives a deletion; 0 if there never was one. */
int64_t zones_revision(struct zones *zones, const char *name);

/* Both of those at one moment. */
struct standing {
    int64_t revision;
    struct edition *edition;
};

struct standing zones_standing(struct zones *zones, const char *name);

/* Fails with ERROR_NOT_FOUND. */
bool fail_no_zone(const char *name, struct error *err);

/* An edit as subscribers get it, in each listing that was asked for. */
struct edit_event {
    struct bytes *data[CUT_KINDS][ENCODING_KINDS];
    struct bytes *cells; /* a JSON object with the changed cells, for those who ask for them */
};

/* Accepts NULL. */
void edit_event_free(struct edit_event *event);

/* Makes `edition` current and retains it, or deletes the name if it is NULL. Takes over `event`,
 * from g_new, which leads to it; without one, subscribers are told to start afresh. */
void zones_publish(struct zones *zones, const char *name, int64_t revision, struct edition *edition,
                   struct edit_event *event);

/* Has `changed` called after each publication, on the publisher's thread. NULL stops it. */
void zones_watch(struct zones *zones, void (*changed)(void *context), void *context);

enum event_kind { EVENT_NONE, EVENT_EDIT, EVENT_RESET, EVENT_DELETE };

struct event {
    enum event_kind kind;
    int64_t revision;
    struct bytes *data, *cells; /* of an edit; the caller's to release */
};

/* What to tell someone who has seen `revision`. */
struct event zones_next_event(struct zones *zones, const char *name, int64_t revision,
                              struct listing listing);

struct zone_totals {
    size_t count, grid_bytes;
    size_t bytes; /* with the art and files that they share counted once */
};

struct zone_totals zones_totals(struct zones *zones);
/* What `bytes` would be if those zones came and those published ones went. Both may list NULL. */
size_t zones_forecast(struct zones *zones, const GPtrArray *coming, const GPtrArray *going);

#endif
