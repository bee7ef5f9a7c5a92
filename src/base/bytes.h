/* Immutable, reference-counted bytes. Any thread. */
#ifndef ISOBAKE_BASE_BYTES_H
#define ISOBAKE_BASE_BYTES_H

#include <glib.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

struct bytes {
    gatomicrefcount refs;
    const uint8_t *data; /* not NUL-terminated */
    size_t size;
    void *allocation; /* freed with the last reference */
};

/* Takes over `data`, which came from malloc or g_malloc. */
struct bytes *bytes_take(void *data, size_t size);
/* These take over what was built, and give back its spare room. */
struct bytes *bytes_take_string(GString *text);
struct bytes *bytes_take_array(GByteArray *array);
struct bytes *bytes_copy(const void *data, size_t size);
/* Borrows data that lives as long as the program. */
struct bytes *bytes_static(const void *data, size_t size);
/* A whole file of at most `limit` bytes. The error names the path. */
struct bytes *bytes_read_file(const char *path, size_t limit, struct error *err);

/* The length of the UTF-8 byte-order mark that `text` starts with, or 0. */
size_t byte_order_mark_size(const void *text, size_t size);
/* Where the text starts, past that and blanks. */
size_t bytes_text_start(const struct bytes *content);

/* Both accept NULL. */
struct bytes *bytes_retain(struct bytes *bytes);
void bytes_release(struct bytes *bytes);

#endif
