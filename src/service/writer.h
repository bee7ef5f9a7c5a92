/* The writer holds the log. It checks that proposals still rest on what is there, commits them in
 * groups and publishes them; it passes other daemons' records on to their zones' lines; and it
 * watches the store's health. One thread at a time has that turn: the writer's own, or a preparer
 * that finds it free. Every function is for any thread. */
#ifndef ISOBAKE_SERVICE_WRITER_H
#define ISOBAKE_SERVICE_WRITER_H

#include "service/write.h"

/* `sequence` is how far the log has been read. */
struct writer *writer_start(struct service *service, int64_t sequence);
/* Commits what is queued first. Accepts NULL. */
void writer_stop(struct writer *writer);

/* As write_submit(). */
bool writer_submit(struct writer *writer, struct write *write, struct error *err);
/* Whether the caller has the turn. */
bool writer_is_this_thread(struct writer *writer);
/* Proposals that are prepared, and wait for their commit. */
size_t writer_backlog(struct writer *writer);

/* Waits until what other daemons had committed by now is published here, or the deadline has
 * passed: the biomes, and that zone unless it is NULL. Returns at once if the store is not shared,
 * or is down. */
void writer_catch_up(struct writer *writer, const char *zone, int64_t deadline_ns);

#endif
