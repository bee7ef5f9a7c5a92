#include "service/write.h"

#include "formats/snapshot.h"
#include "service/chunk_list.h"

struct write *write_new(enum write_kind kind, const char *name, const char *author)
{
    struct write *write = g_new0(struct write, 1);
    write->kind = kind;
    g_strlcpy(write->name, name, sizeof write->name);
    write->author = g_strdup(author ? author : "");
    write->batch.if_revision = -1;
    write->dirty = chunk_list_new();
    return write;
}

void write_free(struct write *write)
{
    if (!write)
        return;
    g_free(write->author);
    edit_batch_clear(&write->batch);
    zone_release(write->zone);
    bytes_release(write->payload);
    biome_release(write->biome);
    if (write->configured)
        g_ptr_array_unref(write->configured);
    edition_release(write->edition);
    edition_release(write->result);
    g_array_unref(write->dirty);
    g_free(write);
}

void write_set_zone(struct write *write, const struct service *service, struct zone *zone)
{
    write->edition = edition_new(zone, service->options.chunk_size);
    edition_default_chunks(write->edition);
    write->zone = zone;
    write->payload = snapshot_write(zone);
}
