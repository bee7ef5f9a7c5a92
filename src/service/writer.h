/* The one thread that changes zones: it commits writes in groups, follows other daemons, and
 * watches the store's health. Every function is for any thread. */
#ifndef ISOBAKE_SERVICE_WRITER_H
#define ISOBAKE_SERVICE_WRITER_H

#include "service/write.h"

/* `sequence` is how far the log has been read. */
struct writer *writer_start(struct service *service, int64_t sequence);
/* Commits what is queued first. Accepts NULL. */
void writer_stop(struct writer *writer);

/* Queues the write, which must live until its `done` is called. Fails if the queue is full. */
bool writer_submit(struct writer *writer, struct write *write, struct error *err);
/* The same, but it waits for the outcome. */
bool writer_perform(struct writer *writer, struct write *write, struct error *err);

/* Waits until all that other daemons had committed by now is published here, or the deadline has
 * passed. Returns at once if the store is not shared, or is down. */
void writer_catch_up(struct writer *writer, int64_t deadline_ns);

#endif
