/* A map, tileset or template file, in either syntax. */
#ifndef ISOBAKE_FORMATS_TILED_DOCUMENT_H
#define ISOBAKE_FORMATS_TILED_DOCUMENT_H

#include "base/bytes.h"
#include "formats/tiled/element.h"

enum document_use { TO_READ, TO_WRITE_BACK };

bool document_is_json(const struct bytes *content);
/* The error names the path. */
struct element *document_parse(const char *path, const struct bytes *content, enum document_use use,
                               size_t *budget, struct error *err);
/* In the syntax of the file that it was parsed from, `original`. */
struct bytes *document_write(const struct element *root, const struct bytes *original);

/* Visits each attribute that names a tileset, template or image, until a visit fails. */
typedef bool reference_visitor(void *context, struct element *element, const char *key,
                               struct error *err);
bool document_visit_references(struct element *root, reference_visitor *visit, void *context,
                               struct error *err);

#endif
