/* multipart/form-data bodies. */
#ifndef ISOBAKE_HTTP_MULTIPART_H
#define ISOBAKE_HTTP_MULTIPART_H

#include <microhttpd.h>

#include "base/bundle.h"

/* Adds each part to `files`, under its filename or else its field's name. Only reads the
 * connection's headers, so any thread may call it while the request is parked. */
bool multipart_read(struct MHD_Connection *mhd, const struct bytes *body, struct bundle *files,
                    struct error *err);

#endif
