/* A file that a command writes. */
#ifndef ISOBAKE_CLI_OUTPUT_FILE_H
#define ISOBAKE_CLI_OUTPUT_FILE_H

#include <glib.h>
#include <stdio.h>

#include "formats/encoding.h"

/* Fails if `path` is one of the files whose paths are in `inputs`. */
bool output_file_check(const char *path, const GPtrArray *inputs, struct error *err);

/* Of a picture, by its suffix; PNG if that names none. */
struct encoding output_file_encoding(const char *path);

/* `name` is for messages. It leaves the file open. */
typedef bool output_writer(void *context, FILE *file, const char *name, struct error *err);
/* A file is replaced whole or not at all. Links, pipes, devices and "-", which is standard output,
 * are written through. */
bool output_file_save(const char *path, output_writer *write, void *context, struct error *err);
bool output_file_save_bytes(const char *path, const struct bytes *content, struct error *err);

/* Fails with what errno says. */
bool fail_to_write(const char *name, struct error *err);

#endif
