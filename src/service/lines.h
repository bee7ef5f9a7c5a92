/* A line for each zone, in which its work takes turns on the preparers: first the records that
 * other daemons have committed, then its own writes, one proposal at a time. So each zone keeps its
 * order, and none waits for another. Any thread. */
#ifndef ISOBAKE_SERVICE_LINES_H
#define ISOBAKE_SERVICE_LINES_H

#include "service/proposal.h"

/* `ready` gets each proposal once it is prepared. Its line has no other until it is given back. */
struct lines *lines_new(struct service *service,
                        void (*ready)(void *context, struct proposal *proposal), void *context);
/* Waits until every write has been finished. */
void lines_drain(struct lines *lines);
/* Drops the records that still wait. */
void lines_free(struct lines *lines);

/* Fails if too many wait. */
bool lines_add_write(struct lines *lines, struct write *write, struct error *err);
/* Has an outdated proposal prepared again. */
void lines_retry(struct lines *lines, struct proposal *proposal);
/* Lets its line move on, and has it finished: here if it is quick, and else on a preparer. */
void lines_finish(struct lines *lines, struct proposal *proposal);

/* Has a copy of another daemon's record of a zone published, after those added before. */
void lines_add_record(struct lines *lines, const struct record *record);
/* Waits until those added so far are published: of that zone, or of all for NULL. False if the
 * deadline passes first. */
bool lines_await_records(struct lines *lines, const char *name, int64_t deadline_ns);
/* Fails while a record cannot be published, and has it tried again. */
bool lines_check(struct lines *lines, struct error *err);

#endif
