/* PUT and DELETE of a zone. */
#include "formats/json.h"
#include "http/handlers/handlers.h"
#include "http/handlers/upload.h"
#include "http/handlers/writes.h"
#include "service/listings.h"
#include "service/parts.h"
#include "service/writer.h"

/* It waits for the commit here, so that unpacked uploads cannot pile up in the writer's queue. */
static bool import_zone(struct request *request, struct error *err)
{
    request_wait_for_peers(request);
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    struct zone *zone = upload_read_zone(request, warnings, err);
    if (!zone)
        return false;
    struct write *write = write_begin(request, WRITE_ZONE);
    write->only_create = g_strcmp0(request_header(request, "If-None-Match"), "*") == 0;
    write_set_zone(write, request->service, zone);
    if (!writer_perform(request->service->writer, write, err))
        return false;

    json_t *texts = json_array();
    for (guint i = 0; i < warnings->len; i++)
        json_array_append_new(texts, json_text(warnings->pdata[i]));
    json_t *extra = json_pack("{s:o}", "warnings", texts);
    return reply_bytes(request, write->created ? MHD_HTTP_CREATED : MHD_HTTP_OK, TYPE_JSON,
                       manifest_json(write->result, write->listing, extra, write->dirty));
}

bool put_zone(struct request *request, struct error *err)
{
    return request_offload(request, request->server->importers, import_zone, NULL, err);
}

static bool report_deletion(struct request *request, struct error *err)
{
    (void)err;
    return reply_empty(request, MHD_HTTP_NO_CONTENT);
}

bool delete_zone(struct request *request, struct error *err)
{
    write_begin(request, WRITE_DELETE);
    return write_await(request, report_deletion, err);
}
