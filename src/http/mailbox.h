/* What other threads leave for the event loop, and the bell that wakes it. */
#ifndef ISOBAKE_HTTP_MAILBOX_H
#define ISOBAKE_HTTP_MAILBOX_H

#include <glib.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

struct mail {
    GQueue woken; /* requests whose wait is over */
    bool zones_changed;
    struct tokens *tokens;
    int64_t stop_by_ns; /* 0 unless asked to stop */
};

struct mailbox {
    int bell;             /* an eventfd; -1, with errno set, if none could be had */
    pthread_mutex_t lock; /* guards the rest */
    struct mail mail;
    bool has_rung; /* for this mail: a group of writes wakes the loop once */
};

void mailbox_init(struct mailbox *mailbox);
void mailbox_clear(struct mailbox *mailbox);

/* Any thread: open it, add to the mail, and close it. */
struct mail *mailbox_open(struct mailbox *mailbox);
void mailbox_close(struct mailbox *mailbox);

/* For the loop, once the bell is readable. */
struct mail mailbox_take(struct mailbox *mailbox);

#endif
