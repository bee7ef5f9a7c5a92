#include "http/handlers/writes.h"

#include "service/chunk_list.h"
#include "service/parts.h"
#include "service/writer.h"

static void free_write(void *write)
{
    write_free(write);
}

struct write *write_begin(struct request *request, enum write_kind kind)
{
    struct write *write = write_new(kind, request->arguments[0], request->author);
    write->listing = request->listing;
    return request_keep(request, write, free_write);
}

static void write_done(struct write *write)
{
    struct request *request = write->context;
    request->failed = write->err.kind != ERROR_NONE;
    request->err = write->err;
    request_wake(request);
}

bool write_await(struct request *request, step *then, struct error *err)
{
    struct write *write = request->state;
    write->done = write_done;
    write->context = request;
    return writer_submit(request->service->writer, write, err) && request_await(request, then);
}

bool reply_with_changes(struct request *request, struct error *err)
{
    (void)err;
    const struct write *write = request->state;
    json_t *head =
        json_pack("{s:I, s:I}", "revision", (json_int_t)edition_zone(write->result)->revision,
                  "changed", (json_int_t)write->changed);
    const struct chunk_list dirty = {"dirty", write->dirty, NULL};
    return reply_bytes(request, MHD_HTTP_OK, TYPE_JSON,
                       chunk_lists_json(head, edition_chunks(write->result, write->listing.cut),
                                        write->listing.encoding, &dirty, 1));
}
