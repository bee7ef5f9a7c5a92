#include "formats/tiled/export.h"

#include <zip.h>

#include "formats/tiled/tiled.h"

static bool add_file(zip_t *zip, const struct bundle_file *file)
{
    enum { FAST = 2 };
    zip_source_t *source = zip_source_buffer(zip, file->content->data, file->content->size, 0);
    zip_int64_t index = source ? zip_file_add(zip, file->path, source, ZIP_FL_ENC_UTF_8) : -1;
    if (index < 0) {
        zip_source_free(source);
        return false;
    }
    bool packed = g_str_has_suffix(file->path, ".png");
    return zip_set_file_compression(zip, (zip_uint64_t)index,
                                    packed ? ZIP_CM_STORE : ZIP_CM_DEFLATE, packed ? 0 : FAST) == 0;
}

static bool write_zip(zip_source_t *buffer, const struct bundle *files, struct error *err)
{
    zip_t *zip = zip_open_from_source(buffer, ZIP_TRUNCATE, NULL);
    if (!zip)
        return fail(err, ERROR_SYSTEM, "cannot start a zip file");
    zip_source_keep(buffer);
    bool done = true;
    for (size_t i = 0; done && i < files->count; i++)
        done = add_file(zip, &files->files[i]);
    if (done && zip_close(zip) == 0)
        return true;
    fail(err, ERROR_SYSTEM, "cannot write the zip file: %s", zip_strerror(zip));
    zip_discard(zip);
    return false;
}

static struct bytes *read_back(zip_source_t *buffer, struct error *err)
{
    zip_stat_t about;
    if (zip_source_stat(buffer, &about) == 0 && zip_source_open(buffer) == 0) {
        g_autofree void *data = g_malloc(about.size);
        zip_int64_t size = zip_source_read(buffer, data, about.size);
        zip_source_close(buffer);
        if (size == (zip_int64_t)about.size)
            return bytes_take(g_steal_pointer(&data), about.size);
    }
    fail(err, ERROR_SYSTEM, "cannot read the zip file back");
    return NULL;
}

struct bytes *tiled_export(const struct zone *zone, struct error *err)
{
    struct bundle *files = zone->source ? export_source(zone, err) : export_biome(zone);
    if (!files)
        return NULL;
    zip_source_t *buffer = zip_source_buffer_create(NULL, 0, 0, NULL);
    bool written = write_zip(buffer, files, err);
    bundle_release(files);
    struct bytes *zip = written ? read_back(buffer, err) : NULL;
    zip_source_free(buffer);
    return zip;
}
