#include "http/large_replies.h"

#include "http/connections.h"

enum { LARGE_REPLY = 1 << 20, STALLED_MS = 1000 };

struct large_replies {
    GQueue requests;     /* oldest first */
    GHashTable *senders; /* of each struct bytes, which counts once however many send it */
    size_t bytes, byte_limit;
};

struct large_replies *large_replies_new(size_t byte_limit)
{
    struct large_replies *replies = g_new(struct large_replies, 1);
    *replies =
        (struct large_replies){.senders = g_hash_table_new(NULL, NULL), .byte_limit = byte_limit};
    return replies;
}

void large_replies_free(struct large_replies *replies)
{
    g_assert(replies->bytes == 0);
    g_hash_table_destroy(replies->senders);
    g_free(replies);
}

static void add_senders(struct large_replies *replies, struct bytes *content, int change)
{
    guint before = GPOINTER_TO_UINT(g_hash_table_lookup(replies->senders, content));
    guint after = before + (guint)change;
    if (after > 0)
        g_hash_table_insert(replies->senders, content, GUINT_TO_POINTER(after));
    else
        g_hash_table_remove(replies->senders, content);
    if (before == 0)
        replies->bytes += content->size;
    if (after == 0)
        replies->bytes -= content->size;
}

void large_replies_remove(struct large_replies *replies, struct request *request)
{
    struct reply *reply = &request->reply;
    if (!reply->large.data)
        return;
    g_queue_unlink(&replies->requests, &reply->large);
    reply->large.data = NULL;
    add_senders(replies, reply->content, -1);
}

/* One reply may be larger than the limit, if it is alone. */
static bool has_room(const struct large_replies *replies, const struct bytes *content)
{
    return replies->bytes == 0 || replies->bytes + content->size <= replies->byte_limit ||
           g_hash_table_contains(replies->senders, content);
}

static void drop_stalled(struct large_replies *replies, const struct bytes *content)
{
    for (GList *link = replies->requests.head; link && !has_room(replies, content);) {
        struct request *request = link->data;
        link = link->next;
        if (connection_silence_ms(request->connection) >= STALLED_MS) {
            connection_cut(request->connection);
            large_replies_remove(replies, request);
        }
    }
}

bool large_replies_admit(struct large_replies *replies, struct request *request, struct error *err)
{
    struct reply *reply = &request->reply;
    if (!reply->content || reply->content->size < LARGE_REPLY || request_is(request, "HEAD"))
        return true;
    drop_stalled(replies, reply->content);
    if (!has_room(replies, reply->content) && request_is(request, "GET"))
        return fail(err, ERROR_BUSY,
                    "too many large replies are being sent; the limit (body-memory) is %zu bytes",
                    replies->byte_limit);
    reply->large.data = request;
    g_queue_push_tail_link(&replies->requests, &reply->large);
    add_senders(replies, reply->content, 1);
    return true;
}
