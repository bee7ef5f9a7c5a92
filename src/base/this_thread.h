/* For asserting which thread calls what. Threads are named for their jobs. */
#ifndef ISOBAKE_BASE_THIS_THREAD_H
#define ISOBAKE_BASE_THIS_THREAD_H

#include <stdbool.h>

/* Borrows the name, for as long as the thread lives. */
void this_thread_name(const char *name);
bool this_thread_is(const char *name);
/* True of any but the event loop. */
bool this_thread_may_wait(void);

#endif
