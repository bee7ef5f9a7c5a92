#include "formats/archive.h"

#include <zip.h>

#include "world/limits.h"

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

struct bytes *archive_pack(const struct bundle *files, struct error *err)
{
    zip_source_t *buffer = zip_source_buffer_create(NULL, 0, 0, NULL);
    struct bytes *zip = write_zip(buffer, files, err) ? read_back(buffer, err) : NULL;
    zip_source_free(buffer);
    return zip;
}

static bool fail_damaged(zip_error_t *problem, struct error *err)
{
    return fail(err, ERROR_MALFORMED, "the zip file cannot be read: %s",
                zip_error_strerror(problem));
}

static bool check_sizes(zip_t *zip, zip_uint64_t count, struct error *err)
{
    if (count > MAX_UPLOAD_FILES)
        return fail(err, ERROR_INVALID, "the zip file passes the limit of %d files",
                    MAX_UPLOAD_FILES);
    size_t room = MAX_UPLOAD_BYTES;
    for (zip_uint64_t i = 0; i < count; i++) {
        zip_stat_t about;
        if (zip_stat_index(zip, i, 0, &about) != 0)
            return fail_damaged(zip_get_error(zip), err);
        if (about.size > room)
            return fail(err, ERROR_TOO_LARGE,
                        "the zip file unpacks to more than the limit of %zu MiB",
                        MAX_UPLOAD_BYTES / MIB);
        room -= about.size;
    }
    return true;
}

static bool unpack_file(zip_t *zip, zip_uint64_t index, struct bundle *files, struct error *err)
{
    zip_stat_t about;
    zip_file_t *file =
        zip_stat_index(zip, index, 0, &about) == 0 ? zip_fopen_index(zip, index, 0) : NULL;
    if (!file)
        return fail_damaged(zip_get_error(zip), err);
    /* Asking for one byte more reaches the end, where the checksum is compared. */
    void *data = g_malloc(about.size + 1);
    bool whole = zip_fread(file, data, about.size + 1) == (zip_int64_t)about.size;
    zip_fclose(file);
    struct bytes *content = bytes_take(data, about.size);
    if (whole && !g_str_has_suffix(about.name, "/"))
        bundle_add(files, about.name, content);
    bytes_release(content);
    return whole || fail(err, ERROR_MALFORMED, "%.150s is damaged in the zip file", about.name);
}

struct bundle *archive_unpack(const struct bytes *archive, struct error *err)
{
    zip_error_t problem;
    zip_error_init(&problem);
    zip_source_t *source = zip_source_buffer_create(archive->data, archive->size, 0, &problem);
    zip_t *zip = source ? zip_open_from_source(source, ZIP_RDONLY, &problem) : NULL;
    if (!zip) {
        fail_damaged(&problem, err);
        zip_error_fini(&problem);
        zip_source_free(source);
        return NULL;
    }
    zip_uint64_t count = (zip_uint64_t)zip_get_num_entries(zip, 0);
    struct bundle *files = check_sizes(zip, count, err) ? bundle_new() : NULL;
    for (zip_uint64_t i = 0; files && i < count; i++)
        if (!unpack_file(zip, i, files, err))
            g_clear_pointer(&files, bundle_release);
    zip_discard(zip);
    return files;
}
