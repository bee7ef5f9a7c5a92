#include "service/receipts.h"

#include <pthread.h>
#include <string.h>

#include "formats/payload.h"

enum { MAX_RECEIPTS = 256, REQUEST_DIGITS = 8 };

struct receipt {
    struct hash key; /* and author */
    char request[REQUEST_DIGITS + 1];
    int64_t revision, changed;
};

struct receipts {
    pthread_mutex_t lock;
    GHashTable *zones; /* an array of receipts, oldest first, by name */
};

struct receipts *receipts_new(void)
{
    struct receipts *receipts = g_new(struct receipts, 1);
    pthread_mutex_init(&receipts->lock, NULL);
    receipts->zones =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    return receipts;
}

void receipts_free(struct receipts *receipts)
{
    g_hash_table_destroy(receipts->zones);
    pthread_mutex_destroy(&receipts->lock);
    g_free(receipts);
}

static struct receipt receipt_for(const char *key, const char *author, const char *request)
{
    struct receipt receipt = {
        .key = hash_mix(hash_of(key, strlen(key)), hash_of(author, strlen(author)))};
    g_strlcpy(receipt.request, request, sizeof receipt.request);
    return receipt;
}

static struct receipt receipt_of_write(const struct write *write)
{
    return receipt_for(write->key, write->author, hash_text(write->request).digits);
}

void receipt_write(json_t *note, const struct write *write)
{
    if (!write->key)
        return;
    json_object_set_new(note, "key", json_string(write->key));
    json_object_set_new(note, "request", json_string(receipt_of_write(write).request));
}

static void add_receipt(struct receipts *receipts, const char *zone, struct receipt receipt)
{
    GArray *list = g_hash_table_lookup(receipts->zones, zone);
    if (!list) {
        list = g_array_new(FALSE, FALSE, sizeof receipt);
        g_hash_table_insert(receipts->zones, g_strdup(zone), list);
    }
    if (list->len == MAX_RECEIPTS)
        g_array_remove_index(list, 0);
    g_array_append_val(list, receipt);
}

void receipts_note(struct receipts *receipts, const struct record *record)
{
    const struct bytes *payload = record->payload;
    bool may_have_key =
        payload && memmem(payload->data, MIN(payload->size, PAYLOAD_HEAD), "\"key\"", 5);
    json_auto_t *note = may_have_key ? payload_note(payload) : NULL; /* which is slow */
    const char *key = json_string_value(json_object_get(note, "key"));
    const char *request = json_string_value(json_object_get(note, "request"));
    pthread_mutex_lock(&receipts->lock);
    if (record->form == RECORD_DELETED)
        g_hash_table_remove(receipts->zones, record->name);
    if (key && request) {
        struct receipt receipt = receipt_for(key, record->author, request);
        receipt.revision = record->revision;
        receipt.changed = record->changed;
        add_receipt(receipts, record->name, receipt);
    }
    pthread_mutex_unlock(&receipts->lock);
}

bool receipts_recall(struct receipts *receipts, struct write *write, struct error *err)
{
    if (!write->key || write->dry_run)
        return true;
    struct receipt wanted = receipt_of_write(write);
    struct receipt found = {0};
    pthread_mutex_lock(&receipts->lock);
    const GArray *list = g_hash_table_lookup(receipts->zones, write_target(write));
    for (guint i = 0; list && i < list->len; i++)
        if (hash_equal(g_array_index(list, struct receipt, i).key, wanted.key))
            found = g_array_index(list, struct receipt, i);
    pthread_mutex_unlock(&receipts->lock);

    if (found.revision && strcmp(found.request, wanted.request) != 0)
        return fail(err, ERROR_INVALID,
                    "the key \"%s\" was used for another request; each needs its own", write->key);
    write->outcome.repeated = found.revision != 0;
    write->outcome.revision = found.revision;
    write->outcome.changed = found.changed;
    return true;
}
