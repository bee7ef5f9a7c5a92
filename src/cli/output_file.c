#include "cli/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool output_file_check(const char *path, const GPtrArray *inputs, struct error *err)
{
    struct stat target, source;
    if (stat(path, &target) != 0)
        return true;
    for (guint i = 0; i < inputs->len; i++)
        if (stat(inputs->pdata[i], &source) == 0 && source.st_dev == target.st_dev &&
            source.st_ino == target.st_ino)
            return fail(err, ERROR_INVALID, "%s is one of the map's own files; give another -o",
                        path);
    return true;
}

struct encoding output_file_encoding(const char *path)
{
    const char *dot = strrchr(path, '.');
    enum encoding_kind kind;
    return (struct encoding){dot && encoding_named(dot + 1, &kind) ? kind : ENCODING_PNG,
                             DEFAULT_WEBP_QUALITY};
}

bool fail_to_write(const char *name, struct error *err)
{
    return fail(err, ERROR_SYSTEM, "cannot write %s: %s", name, g_strerror(errno));
}

/* Closes the file, which is NULL if it could not be opened. */
static bool fill(FILE *file, const char *name, output_writer *write, void *context,
                 struct error *err)
{
    if (!file)
        return fail_to_write(name, err);
    bool written = write(context, file, name, err);
    bool closed = fclose(file) == 0;
    return written && (closed || fail_to_write(name, err));
}

bool output_file_save(const char *path, output_writer *write, void *context, struct error *err)
{
    struct stat existing;
    if (strcmp(path, "-") == 0)
        return fill(stdout, "standard output", write, context, err);
    if (lstat(path, &existing) == 0 && !S_ISREG(existing.st_mode))
        return fill(fopen(path, "wb"), path, write, context, err);

    g_autofree char *temporary = g_strconcat(path, ".XXXXXX", NULL);
    int descriptor = g_mkstemp_full(temporary, O_WRONLY, 0666);
    if (descriptor < 0)
        return fail_to_write(path, err);
    bool saved = fill(fdopen(descriptor, "wb"), path, write, context, err) &&
                 (rename(temporary, path) == 0 || fail_to_write(path, err));
    if (!saved)
        unlink(temporary);
    return saved;
}

static bool write_bytes(void *context, FILE *file, const char *name, struct error *err)
{
    const struct bytes *content = context;
    return fwrite(content->data, 1, content->size, file) == content->size ||
           fail_to_write(name, err);
}

bool output_file_save_bytes(const char *path, const struct bytes *content, struct error *err)
{
    return output_file_save(path, write_bytes, (void *)content, err);
}
