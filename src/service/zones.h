/* The zones as they are now, each with its latest events. Any thread reads; the writer publishes.
 */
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
/* Fails with ERROR_NOT_FOUND. */
bool fail_no_zone(const char *name, struct error *err);

/* An edit as subscribers get it, in each listing that was asked for. */
struct edit_event {
    struct bytes *data[CUT_KINDS][ENCODING_KINDS];
};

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
    struct bytes *data; /* of an edit; the caller's to release */
};

/* What to tell someone who has seen `revision`. */
struct event zones_next_event(struct zones *zones, const char *name, int64_t revision,
                              struct listing listing);

struct zone_totals {
    size_t count, grid_bytes, bytes;
};

struct zone_totals zones_totals(struct zones *zones);
/* What a zone counts for in `bytes`; 0 for NULL. */
size_t zones_charge(const struct zone *zone);

#endif
