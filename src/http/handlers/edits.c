/* POST tiles. */
#include "formats/edits.h"
#include "http/handlers/handlers.h"
#include "http/handlers/writes.h"

enum { MAX_BODY_ON_LOOP = 8 << 10 };

static bool read_edits(struct request *request, struct error *err)
{
    struct write *write = write_begin(request, WRITE_EDIT);
    json_auto_t *document = body_json(request, err);
    return document && edits_read(document, &write->batch, err);
}

static bool report_edits(struct request *request, struct error *err)
{
    const struct write *write = request->state;
    return request_list_chunks(request, write->dirty->len, reply_with_changes, err);
}

static bool commit_edits(struct request *request, struct error *err)
{
    return write_await(request, report_edits, err);
}

bool post_tiles(struct request *request, struct error *err)
{
    if (request->body.size > MAX_BODY_ON_LOOP)
        return request_offload(request, request->server->scribes, read_edits, commit_edits, err);
    return read_edits(request, err) && commit_edits(request, err);
}
