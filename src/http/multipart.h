/* multipart/form-data bodies (RFC 7578). */
#ifndef ISOBAKE_HTTP_MULTIPART_H
#define ISOBAKE_HTTP_MULTIPART_H

#include "base/bundle.h"

/* Adds each part to `files`, under its filename or else its field's name. Any thread. */
bool multipart_read(const char *content_type, const struct bytes *body, struct bundle *files,
                    struct error *err);

#endif
