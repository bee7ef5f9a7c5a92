/* The files that the binary serves from itself: the designers' page, the client and the API's
 * description. */
#ifndef ISOBAKE_HTTP_ASSETS_H
#define ISOBAKE_HTTP_ASSETS_H

#include "base/bytes.h"

/* The client's files as one script, in a scope of its own. */
struct bytes *assets_client_script(void);

struct assets *assets_new(void);
void assets_free(struct assets *assets);

#endif
