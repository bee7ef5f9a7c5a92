/* The files that the binary serves from itself: the designers' page, the client and the API's
 * description. */
#ifndef ISOBAKE_HTTP_ASSETS_H
#define ISOBAKE_HTTP_ASSETS_H

struct assets *assets_new(void);
void assets_free(struct assets *assets);

#endif
