#include "http/mailbox.h"

#include <sys/eventfd.h>
#include <unistd.h>

#include "http/tokens.h"

void mailbox_init(struct mailbox *mailbox)
{
    *mailbox =
        (struct mailbox){eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC), .lock = PTHREAD_MUTEX_INITIALIZER};
}

void mailbox_clear(struct mailbox *mailbox)
{
    tokens_free(mailbox->mail.tokens);
    pthread_mutex_destroy(&mailbox->lock);
    close(mailbox->bell);
}

struct mail *mailbox_open(struct mailbox *mailbox)
{
    pthread_mutex_lock(&mailbox->lock);
    return &mailbox->mail;
}

/* It rings under the lock: once the loop has the last request, the mailbox may be freed. */
void mailbox_close(struct mailbox *mailbox)
{
    if (!mailbox->has_rung)
        eventfd_write(mailbox->bell, 1);
    mailbox->has_rung = true;
    pthread_mutex_unlock(&mailbox->lock);
}

struct mail mailbox_take(struct mailbox *mailbox)
{
    eventfd_t rings;
    eventfd_read(mailbox->bell, &rings);
    pthread_mutex_lock(&mailbox->lock);
    struct mail mail = mailbox->mail;
    mailbox->mail = (struct mail){0};
    mailbox->has_rung = false;
    pthread_mutex_unlock(&mailbox->lock);
    return mail;
}
