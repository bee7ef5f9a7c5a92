/* A zone's past revisions, and going back to one. */
#include "service/history.h"

#include "formats/edits.h"
#include "formats/json.h"
#include "http/handlers/handlers.h"
#include "http/handlers/writes.h"
#include "http/query.h"
#include "service/parts.h"
#include "service/writer.h"
#include "service/zones.h"

enum { DEFAULT_PAGE = 50, MAX_PAGE = 1000 };

struct page {
    json_t *entries;
    size_t limit;
    int64_t last; /* the revision of the last entry */
    bool has_more;
};

static char *format_time(int64_t time_ms)
{
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(time_ms / 1000);
    g_autofree char *seconds = g_date_time_format(time, "%FT%T");
    return g_strdup_printf("%s.%03dZ", seconds, (int)(time_ms % 1000));
}

static bool add_entry(void *context, const struct record *record, struct error *err)
{
    (void)err;
    struct page *page = context;
    if (record->form == RECORD_DELETED)
        return true;
    page->has_more = json_array_size(page->entries) == page->limit;
    if (page->has_more)
        return true;
    g_autofree char *time = format_time(record->time_ms);
    json_array_append_new(
        page->entries,
        json_pack("{s:I, s:s, s:o, s:s, s:I}", "revision", (json_int_t)record->revision, "time",
                  time, "author", *record->author ? json_text(record->author) : json_null(),
                  "action", record->action, "changed", (json_int_t)record->changed));
    page->last = record->revision;
    return true;
}

static bool read_history(struct request *request, struct error *err)
{
    const struct zone *zone = request->zone;
    int64_t limit = DEFAULT_PAGE;
    int64_t before = INT64_MAX;
    if (!query_integer(request, "limit", 1, MAX_PAGE, &limit, err) ||
        !query_integer(request, "before", 1, INT64_MAX, &before, err))
        return false;

    /* One more than the page, to learn whether there is a next. */
    int64_t newest = MIN(zone->revision, before - 1);
    int64_t oldest = MAX(history_oldest(request->service, zone), newest - limit);
    json_auto_t *entries = json_array();
    struct page page = {entries, .limit = (size_t)limit};
    return store_read_history(request->service->store, zone->name, newest, oldest, add_entry, &page,
                              err) &&
           reply_json(request, MHD_HTTP_OK,
                      json_pack("{s:O, s:o}", "revisions", entries, "next",
                                page.has_more ? json_integer(page.last) : json_null()));
}

bool get_history(struct request *request, struct error *err)
{
    return request_offload(request, request->server->historian, read_history, NULL, err);
}

static bool revert(struct request *request, struct error *err)
{
    static const char *const keys[] = {"revision", "if_revision", NULL};
    struct service *service = request->service;
    struct write *write = write_begin(request, WRITE_REVERT);
    json_auto_t *document = body_json(request, err);
    int64_t revision;
    if (!document || !json_expect_object(document, "the body", keys, err) ||
        !json_expect_integer(json_object_get(document, "revision"), "revision", 1, INT64_MAX,
                             &revision, err) ||
        !edits_read_condition(document, &write->batch.if_revision, err))
        return false;

    request_wait_for_peers(request);
    request_set_edition(request, zones_acquire_edition(service->zones, write->name));
    if (!request->zone)
        return fail_no_zone(write->name, err);
    struct zone *past = history_restore(service, request->zone, revision, err);
    if (!past)
        return false;
    write_set_zone(write, service, past);
    return writer_perform(service->writer, write, err) && reply_with_changes(request, err);
}

bool post_revert(struct request *request, struct error *err)
{
    return request_offload(request, request->server->importers, revert, NULL, err);
}
